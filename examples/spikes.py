"""Locates overlapping spots in a noisy image, to a fraction of a pixel."""

import numpy as np
from matplotlib import pyplot

import kadapt

rng = np.random.default_rng(4)
truth = rng.uniform(4, [28, 76], (25, 2))
pixels = np.moveaxis(np.indices((32, 80)), 0, -1)
image = sum(np.exp(-((pixels - spot) ** 2).sum(axis=-1) / (2 * 1.5**2)) for spot in truth)
image += 0.03 * rng.normal(size=(32, 80))

found = kadapt.recover_spikes(image, sigma=1.5, positive=True)
misses = np.linalg.norm(truth[:, None] - found.positions, axis=-1).min(axis=1)
print(f"{len(found.positions)} spikes; the median error is {np.median(misses):.2f} pixels")
assert np.median(misses) < 0.1

figure, ax = pyplot.subplots(figsize=(8, 3.6), layout="constrained")
kadapt.plot.spikes(image, found, ax=ax)
ax.plot(truth[:, 1], truth[:, 0], "o", color="tab:cyan", fillstyle="none", markersize=9)
ax.set_title("true (circles) and recovered (crosses)")
figure.savefig("spikes.png", dpi=100)
