"""Teaches XOR to a spiking network: it fires early if its inputs differ, and late if they agree."""

import numpy as np
from matplotlib import pyplot

import kadapt

times = [[0, 0, 0], [0, 6, 0], [6, 0, 0], [6, 6, 0]]  # the last input is a reference
targets = [[16], [10], [10], [16]]
network = kadapt.SpikeProp([3, 5, 1]).fit(times, targets, goal=0.05)
fired = network.predict(times)
print(fired.ravel())
assert np.abs(fired - targets).max() < 0.5

figure, (left, right) = pyplot.subplots(1, 2, figsize=(8, 3), layout="constrained")
left.semilogy(network.errors)
left.set(xlabel="epoch", ylabel="summed squared error (ms²)")
labels = [f"{a}, {b}" for a, b, _ in times]
right.plot(np.ravel(targets), labels, "o", fillstyle="none", markersize=11, label="target")
right.plot(fired.ravel(), labels, "+", markersize=11, label="fired")
right.set(xlabel="output time (ms)", ylabel="input times (ms)")
right.legend(loc="center")
figure.savefig("spikeprop.png", dpi=100)
