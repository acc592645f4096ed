"""Detects a faint blob in noisy volumes, with a bank of convolutions in front of a GLM."""

import numpy as np
from matplotlib import pyplot

import kadapt

rng = np.random.default_rng(1)
shape, voxels = (12, 12, 12), np.indices((12, 12, 12)).reshape(3, -1).T
present = np.arange(800) % 2
squares = ((voxels - rng.uniform(3, 8, (800, 1, 3))) ** 2).sum(axis=-1)
volumes = 2.5 * present[:, None] * np.exp(-squares / 2) + rng.normal(size=squares.shape)

detector = kadapt.GLM("bernoulli", alpha=1, map="convolution", volume=shape, kernels=16)
detector.fit(volumes[:400], present[:400])
right = np.mean((detector.predict(volumes[400:]) > 0.5) == present[400:])
print(f"{right:.0%} of new volumes are judged rightly")
assert right > 0.85

volume, bank = volumes[1].reshape(shape), kadapt.kernel_bank(2, (3, 3, 3))
centred, normal = kadapt.convolve(volume, bank, "same")
plane = voxels[squares[1].argmin(), 0]
figure, axes = pyplot.subplots(1, 3, figsize=(8, 2.9), layout="constrained")
views = {"the blob's plane": volume, "centre-weighted kernel": centred, "normal kernel": normal}
for ax, (title, values) in zip(axes, views.items(), strict=True):
    ax.imshow(values[plane], cmap="gray")
    ax.set(title=title, xticks=[], yticks=[])
figure.savefig("convolution.png", dpi=100)
