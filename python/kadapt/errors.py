"""What kadapt raises. Each is a ValueError."""


class UsageError(ValueError):
    """An unknown name, a value out of range, or arguments that do not fit together."""


class DataError(ValueError):
    """Data or a model file that cannot be used."""


class RowError(DataError):
    """A failure at one `row`, counted from 0 among those of the call."""

    def __init__(self, message: str, row: int) -> None:
        super().__init__(message, row)
        self.row = row

    def __str__(self) -> str:
        return str(self.args[0])


class SampleError(RowError):
    """A sample was refused, and nothing was learned from the call."""


class DivergenceError(RowError):
    """The filter's output has grown without bound."""
