"""Opens model files, whichever interface wrote them."""

import os
from typing import Any

from kadapt import _core
from kadapt._adaptive import Adaptive, Path
from kadapt.errors import DataError
from kadapt.spikeprop import SpikeProp


def load(path: Path) -> Any:
    """The filter, pipeline, batch estimator or SpikeProp network in a model file."""
    os.stat(path)  # so that a missing file is a FileNotFoundError
    file = _core.ModelFile.read(os.fspath(path))
    if file.kind in ("filter", "model"):
        return Adaptive._from_file(file)
    if file.kind == "spikeprop":
        return SpikeProp._from_network(_core.Network.from_file(file))
    if file.kind == "batch":
        from kadapt.estimators import from_file  # noqa: PLC0415 - scikit-learn is slow to import

        return from_file(file)
    raise DataError(f"{path} holds a {file.kind}, which is only part of a model")
