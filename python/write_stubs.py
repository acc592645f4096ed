"""Writes filters.pyi, the type stubs of the catalogue's classes, into a built package."""

import importlib
import inspect
import sys
import textwrap
from pathlib import Path

HEADER = """\
from collections.abc import Sequence
from typing import Any, Literal

from numpy.typing import DTypeLike

from kadapt._filter import Filter

"""


def stub(cls: type) -> str:
    # The annotations are text, which a signature would print in quotes.
    parameters = [
        f"**{p.name}: Any"
        if p.kind is p.VAR_KEYWORD
        else f"{p.name}: {p.annotation} = {p.default!r}"
        for p in inspect.signature(cls).parameters.values()
    ]
    lines = [f'"""{cls.__doc__}"""', f"def __init__(self, *, {', '.join(parameters)}) -> None: ..."]
    for name, member in vars(cls).items():
        if isinstance(member, property):
            lines += ["@property", f"def {name}(self) -> Any: ..."]
    return f"class {cls.__name__}(Filter):\n" + textwrap.indent("\n".join(lines), "    ")


def main(package: Path) -> None:
    sys.path.insert(0, str(package.parent))
    filters = importlib.import_module("kadapt.filters")
    classes = "\n\n".join(stub(getattr(filters, name)) for name in filters.__all__)
    text = f"{HEADER}__all__ = {filters.__all__!r}\n\n{classes}\n"
    (package / "filters.pyi").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
