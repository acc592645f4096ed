"""Identifies a stiffening spring, then simulates it from its input alone."""

import numpy as np
from matplotlib import pyplot

import kadapt

rng = np.random.default_rng(1)
force, position = rng.uniform(-0.3, 0.3, 6000), np.zeros(6000)
for n in range(2, 6000):
    last = position[n - 1]
    position[n] = 1.4 * last - 0.7 * position[n - 2] - 0.5 * last**3 + force[n - 1]
position += 0.001 * rng.normal(size=6000)

figure, ax = pyplot.subplots(figsize=(8, 3), layout="constrained")
ax.plot(position[-120:], "o", color="0.6", markersize=4, label="measured")
errors = {}
for name in ("auto", "rls"):
    model = kadapt.Pipeline(name, lags=range(3), target_lags=range(1, 4))
    model.run(force[:5000], position[:5000])
    simulated = model.free_run(force[5000:])
    errors[name] = np.std(position[5000:] - simulated)
    ax.plot(simulated[-120:], label=f"{name}, RMS error {errors[name]:.4f}")
print(errors)
assert errors["auto"] < errors["rls"] / 10

ax.set(xlabel="sample, after 880 of free run", ylabel="position")
figure.legend(loc="outside upper center", ncols=3)
figure.savefig("free_run.png", dpi=100)
