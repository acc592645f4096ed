"""Smoothing, GLM and SVM beside their peers."""

import importlib.util
from collections.abc import Iterator
from functools import partial
from typing import Any

import fastlowess
import glum
import numpy as np
import statsmodels.api as sm
from measure import Ratio, best_time, duration, problem, race, ratios, table
from sklearn import kernel_ridge, linear_model, svm

import kadapt


def _curve(count: int) -> tuple[Any, Any]:
    rng = np.random.default_rng(1)
    x = np.sort(rng.uniform(0, 10, count))
    return x, np.sin(x) + 0.3 * rng.normal(size=count)


def _lowess(count: int, span: float) -> Iterator[Ratio]:
    x, y = _curve(count)
    work = f"lowess, {count} points, span {span}, 3 robust passes"
    ours = partial(kadapt.smooth, y, x, span=span, robust_iterations=3)
    theirs = partial(sm.nonparametric.lowess, y, x, span, 3, return_sorted=False)
    yield race(work, "statsmodels", 20 if count >= 10_000 else 2, ours, theirs, 1e-6)
    exact = fastlowess.Lowess(
        fraction=span,
        iterations=3,
        delta=0.0,
        boundary_policy="noboundary",
        scaling_method="mar",
        parallel=False,
    )
    yield race(work, "fastlowess, exact", 2, ours, lambda: exact.fit(x, y).y, 1e-5)


def smoothing() -> str:
    sizes = (10_000, 100_000, 1_000_000)
    times = [best_time(partial(kadapt.smooth, *_curve(n)[::-1], span=0.2)) for n in sizes]
    growth = [[n, duration(t), duration(t / n)] for n, t in zip(sizes, times, strict=True)]
    return "\n\n".join(
        [
            ratios([*_lowess(10_000, 0.2), *_lowess(500, 0.1)]),
            table(["Points, at span 0.2", "Time", "Time a point"], growth),
        ]
    )


def _glm(family: str, rows: int, inputs: int) -> Iterator[Ratio]:
    rng = np.random.default_rng(1)
    X = rng.normal(size=(rows, inputs))
    mean = np.exp(X @ rng.normal(size=inputs) * 0.5 / np.sqrt(inputs))
    counts = family == "poisson"
    y = (rng.poisson(mean) if counts else rng.random(rows) < mean / (1 + mean)).astype(float)
    work = f"{family}, {rows} × {inputs}"
    newton = {"solver": "newton-cholesky", "tol": 1e-8}
    in_sklearn = (
        linear_model.PoissonRegressor(alpha=0, **newton)
        if counts
        else linear_model.LogisticRegression(C=np.inf, **newton)
    )
    in_glum = glum.GeneralizedLinearRegressor(
        family="poisson" if counts else "binomial", alpha=0, gradient_tol=1e-8
    )
    design = sm.add_constant(X)
    law = sm.families.Poisson() if counts else sm.families.Binomial()
    for peer, target, theirs in (
        ("statsmodels", 10, lambda: sm.GLM(y, design, law).fit().params[1:]),
        ("glum", 2, lambda: in_glum.fit(X, y).coef_),
        ("scikit-learn newton-cholesky", 2, lambda: in_sklearn.fit(X, y).coef_.ravel()),
    ):
        yield race(work, peer, target, lambda: kadapt.GLM(family).fit(X, y).coef_, theirs, 1e-5)


def glm() -> str:
    shapes = (("poisson", 150_000, 25), ("bernoulli", 150_000, 25), ("poisson", 20_000, 100))
    return ratios(result for shape in shapes for result in _glm(*shape))


def _machine(name: str, rows: int, inputs: int) -> Iterator[Ratio]:
    X, y = problem(rows, inputs)
    noisy = y + 0.3 * np.random.default_rng(2).normal(size=rows)
    y = noisy > 0 if name == "SVC" else y
    ours = getattr(kadapt, name)()
    answer = "decision_function" if name == "SVC" else "predict"
    large = rows >= 10_000
    peers = [("scikit-learn", svm, 5 if large else 2, 10 if large else 2)]
    if importlib.util.find_spec("sklearnex"):
        peers.append(("scikit-learn-intelex", importlib.import_module("sklearnex.svm"), None, None))
    for peer, module, fit_target, predict_target in peers:
        theirs = getattr(module, name)(**({} if module is svm else {"n_jobs": 1}))
        work = f"{name} {{}}, {rows} × {inputs}"
        fits = (partial(model.fit, X, y) for model in (ours, theirs))
        yield race(work.format("fit"), peer, fit_target, *fits, None)
        answers = (partial(getattr(model, answer), X) for model in (ours, theirs))
        yield race(work.format("predict"), peer, predict_target, *answers, 0.05)


def machines() -> str:
    shapes = (("SVC", 10_000, 20), ("SVR", 10_000, 20), ("SVC", 10_000, 3), ("SVC", 1000, 100))
    X, y = problem(3000, 20)
    ridge = race(
        "KernelRidge fit and predict, 3000 × 20",
        "scikit-learn",
        2,
        lambda: kadapt.KernelRidge(kernel="rbf").fit(X, y).predict(X),
        lambda: kernel_ridge.KernelRidge(kernel="rbf").fit(X, y).predict(X),
        1e-8,
    )
    return ratios([*(result for shape in shapes for result in _machine(*shape)), ridge])
