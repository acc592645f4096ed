"""Kernel adaptive filtering: learns a nonlinear system from a stream, one sample at a time.

>>> import kadapt
>>> u, d = kadapt.generate("wiener")
>>> prediction = kadapt.Auto().run(u, d)
"""

import importlib
from typing import TYPE_CHECKING, Any

from kadapt import _core, filters
from kadapt._core import instruction_set, set_thread_count, thread_count
from kadapt._filter import Filter, make, names
from kadapt.banks import Bank, Search, bank, search
from kadapt.convolution import convolve, kernel_bank
from kadapt.errors import DataError, DivergenceError, SampleError, UsageError
from kadapt.features import FeatureMap, fit_shards
from kadapt.files import load
from kadapt.filters import *  # noqa: F403
from kadapt.pipeline import Auto, Pipeline, estimate_krls_t, tune
from kadapt.signals import generate, smooth
from kadapt.spikeprop import SpikeProp, population_code
from kadapt.spikes import Spikes, recover_spikes
from kadapt.theory import LMSTheory

__version__ = _core.version

__all__ = [
    "GLM",
    "SVC",
    "SVR",
    "Auto",
    "Bank",
    "DataError",
    "DivergenceError",
    "FeatureMap",
    "Filter",
    "KernelRidge",
    "LMSTheory",
    "LocalRegression",
    "Pipeline",
    "SampleError",
    "Search",
    "SpikeProp",
    "Spikes",
    "UsageError",
    "bank",
    "convolve",
    "estimate_krls_t",
    "fit_shards",
    "generate",
    "instruction_set",
    "kernel_bank",
    "load",
    "make",
    "names",
    "population_code",
    "recover_spikes",
    "search",
    "set_thread_count",
    "smooth",
    "thread_count",
    "tune",
]
__all__ += filters.__all__

if TYPE_CHECKING:
    from kadapt.estimators import GLM, SVC, SVR, KernelRidge, LocalRegression
else:

    def __getattr__(name: str) -> Any:
        # These wait until they are used, because the libraries behind them are slow to import.
        if name in ("plot", "river", "sklearn"):
            return importlib.import_module(f"kadapt.{name}")
        if name in __all__:
            return getattr(importlib.import_module("kadapt.estimators"), name)
        raise AttributeError(f"module 'kadapt' has no attribute {name!r}")
