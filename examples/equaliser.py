"""Recovers binary symbols from a nonlinear channel, averaged over 20 trials."""

import numpy as np
from matplotlib import pyplot

import kadapt

trials = [kadapt.generate("channel", 3000, seed=seed) for seed in range(20)]
received, symbols = (np.array(signals) for signals in zip(*trials, strict=True))

predictions, wrong = {}, {}
for name in ("nlms", "klms", "nys-klms", "hybrid"):
    equaliser = kadapt.Pipeline(name, lags=range(5))
    predictions[name] = kadapt.bank(equaliser, received, symbols).predictions
    wrong[name] = np.mean(np.sign(predictions[name][:, -1000:]) != symbols[:, -1000:])
    print(f"{name:9}{wrong[name]:.2%} of the last 1000 symbols are wrong")
assert wrong["klms"] < wrong["nlms"] / 10

figure, ax = pyplot.subplots(figsize=(8, 3), layout="constrained")
kadapt.plot.learning_curve(symbols, predictions, window=30, ax=ax)
figure.savefig("equaliser.png", dpi=100)
