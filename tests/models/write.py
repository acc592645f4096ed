"""Usage: write.py FOLDER. Saves each kind of state that the folder lacks, having learned y = x
near ±1. A folder is named after its format version, and a file in it is never written again."""

import sys
from pathlib import Path

import numpy as np

import kadapt

rng = np.random.default_rng(1)
x = rng.choice([-1, 1], 600) + 0.05 * rng.normal(size=600)


def learned(model, signal=x):
    model.run(signal, signal)
    return model


def models():
    for name in kadapt.names():
        budget = {"budget": 12} if hasattr(type(kadapt.make(name)), "budget") else {}
        yield name, learned(kadapt.make(name, **budget))
    for name in ("nystrom", "fourier+taps", "volterra"):
        yield f"map-{name}", learned(kadapt.RLS(map=name))
    for dtype in ("float32", "complex64", "complex128"):
        yield f"nys-klms-{dtype}", learned(kadapt.make("nys-klms", dtype=dtype, budget=12))
    yield "taps", learned(kadapt.NLMS(taps=4))
    yield "warming-up", learned(kadapt.KLMS(), x[:100])
    yield "pipeline", learned(kadapt.Pipeline("hybrid", lags=range(3), kernel_lags=[0], budget=12))
    yield "auto", learned(kadapt.Auto())
    yield "auto-early", learned(kadapt.Auto(), x[:40])
    yield "auto-complex", learned(kadapt.Auto(dtype=complex), x[:200])
    yield "compressed", learned(kadapt.KLMS()).compress(2)
    few = x[:60]
    for name in ("GLM", "LocalRegression", "SVR", "KernelRidge"):
        yield f"batch-{name}", getattr(kadapt, name)().fit(few[:, None], few)
    yield "batch-GLM-map", kadapt.GLM(map="nystrom", alpha=1e-3, budget=12).fit(few[:, None], few)
    yield "batch-SVC", kadapt.SVC().fit(few[:, None], np.sign(few))
    yield "spikeprop", kadapt.SpikeProp([2, 3, 1]).fit([[0, 0], [0, 6]], [[10], [16]], goal=0.1)


folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
for name, model in models():
    if not (folder / f"{name}.model").exists():
        model.save(folder / f"{name}.model")
