"""Between Python's keyword arguments and the library's settings, which are text."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def to_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, np.ndarray):
        return to_text(value.tolist())
    return ",".join(map(to_text, value)) if isinstance(value, Iterable) else repr(value)


def from_text(text: str) -> Any:
    if "," in text:
        return [from_text(item) for item in text.split(",")]
    for read in (int, float):
        try:
            return read(text)
        except ValueError:
            pass
    return {"true": True, "false": False}.get(text, text)


def to_settings(options: Mapping[str, Any]) -> dict[str, str]:
    """An option that is None keeps its default."""
    return {
        key.replace("_", "-"): to_text(value) for key, value in options.items() if value is not None
    }


def from_settings(settings: Mapping[str, str]) -> dict[str, Any]:
    return {key.replace("-", "_"): from_text(text) for key, text in settings.items()}


def call_text(name: str, *args: Any, **options: Any) -> str:
    """As `name('a', b=1)`, without the options that are None."""
    given = [f"{key}={value!r}" for key, value in options.items() if value is not None]
    return f"{name}({', '.join([*map(repr, args), *given])})"
