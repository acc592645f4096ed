"""Forecasts the yearly sunspot numbers (NOAA, public domain) that statsmodels ships."""

import numpy as np
from matplotlib import pyplot
from statsmodels.datasets import sunspots

import kadapt

table = sunspots.load_pandas().data
years, counts = table["YEAR"].to_numpy(), table["SUNACTIVITY"].to_numpy()

model = kadapt.Auto()
prediction, variance = model.run(counts, return_variance=True)
ahead = model.forecast(15)

recent = slice(-120, None)
error = np.sqrt(np.mean((counts - prediction)[recent] ** 2))
naive = np.sqrt(np.mean(np.diff(counts)[recent] ** 2))
print(f"RMS error {error:.1f}, against {naive:.1f} for repeating last year: {model.flags}")
assert error < naive

figure, ax = pyplot.subplots(figsize=(8, 3), layout="constrained")
band = 2 * np.sqrt(variance)
ax.plot(years[recent], counts[recent], ".", color="0.4", label="observed")
ax.plot(years[recent], prediction[recent], label="a year ahead, ±2σ")
ax.fill_between(years[recent], (prediction - band)[recent], (prediction + band)[recent], alpha=0.2)
ax.plot(years[-1] + np.arange(1, 16), ahead, label="forecast")
ax.set(xlabel="year", ylabel="sunspot number")
ax.legend(loc="upper left")
figure.savefig("forecast.png", dpi=100)
