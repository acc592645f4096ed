"""A class for each filter of the catalogue, with its options as signature and docstring."""

import inspect
from typing import Any

from kadapt import _core
from kadapt._adaptive import CLASSES
from kadapt._filter import Filter
from kadapt._options import from_text

_ANNOTATIONS = {
    "number": "float",
    "integer": "int",
    "numbers": "float | Sequence[float]",
    "text": "str",
}


def _parameter(field: _core.Field) -> inspect.Parameter:
    annotation = _ANNOTATIONS.get(field.kind, "str")
    default = None if field.default is None else from_text(field.default)
    if isinstance(default, bool):
        annotation = "bool"
    return inspect.Parameter(
        field.name.replace("-", "_"),
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=annotation if default is not None else f"{annotation} | None",
    )


def _docstring(about: _core.About, fields: list[_core.Field]) -> str:
    lines = [f"{about.title}.", "", f"{about.source}.", "", "Parameters", "----------"]
    for field in fields:
        default = field.rule if field.default is None else field.default
        lines += [
            f"{field.name.replace('-', '_')} : {field.allowed}",
            f"    {field.help}. Default: {default}.",
        ]
    lines += [
        "dtype : float32, float64, complex64 or complex128",
        "    Default: that of the first data.",
    ]
    return "\n".join(lines) + "\n"


def _option(parameter: inspect.Parameter, doc: str) -> property:
    return property(lambda self: self.settings.get(parameter.name, parameter.default), doc=doc)


def _make_class(about: _core.About) -> type[Filter]:
    fields = _core.filter_fields(about.name, {})
    parameters = [_parameter(field) for field in fields]
    members: dict[str, Any] = {
        parameter.name: _option(parameter, field.help)
        for parameter, field in zip(parameters, fields, strict=True)
        if not hasattr(Filter, parameter.name)
    }
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters.append(
        inspect.Parameter("dtype", keyword, default=None, annotation="DTypeLike | None")
    )
    if "map" in members:
        parameters.append(inspect.Parameter("map_options", inspect.Parameter.VAR_KEYWORD))
    members |= {
        "_name": about.name,
        "__doc__": _docstring(about, fields),
        "__module__": __name__,
        "__signature__": inspect.Signature(parameters),
    }
    return type(about.class_name, (Filter,), members)


__all__: list[str] = []
for _about in _core.catalogue():
    CLASSES[_about.name] = globals()[_about.class_name] = _make_class(_about)
    __all__ += [_about.class_name]  # noqa: PLE0604
