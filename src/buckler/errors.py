"""Everything that Buckler raises on purpose."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, Self

FieldPath = tuple[str | int, ...]


class BucklerError(Exception):
    """A refusal whose message is written for the user."""


class Problem(NamedTuple):
    """One thing wrong with the input, and where it is."""

    message: str
    path: FieldPath = ()
    file: str | None = None
    line: int | None = None

    @property
    def field(self) -> str:
        """The path as people read it, counting from 1: `combatants[2].armor`."""
        parts = (f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in self.path)
        return "".join(parts).removeprefix(".")

    def __str__(self) -> str:
        line = f"line {self.line}" if self.line else None
        where = ", ".join(part for part in (self.file, line, self.field) if part)
        return f"{where}: {self.message}" if where else self.message


class BadInput(BucklerError, ValueError):
    """Input that is malformed, ambiguous or outside its range."""

    def __init__(
        self, message: str, *path: str | int, file: str | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.problems: tuple[Problem, ...] = (Problem(message, path, file, line),)

    @classmethod
    def of(cls, problems: Iterable[Problem]) -> Self:
        error = cls("")
        error.problems = tuple(problems)
        return error

    def under(self, *path: str | int) -> Self:
        """The same problems, seen from the document that holds the faulty part at `path`."""
        return self.of(p._replace(path=path + p.path) for p in self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@contextmanager
def under(*path: str | int) -> Iterator[None]:
    """Bad input met inside this is in the part at `path`."""
    try:
        yield
    except BadInput as error:
        raise error.under(*path) from None


class Problems(list[Problem]):
    """What is wrong with several parts of an input, to be told in one message."""

    @contextmanager
    def noting(self, *path: str | int) -> Iterator[None]:
        """As `under`, but bad input is noted, and the work goes on after the block."""
        try:
            yield
        except BadInput as error:
            self.extend(error.under(*path).problems)

    def refuse(self) -> None:
        """Raise them all, if there are any."""
        if self:
            raise BadInput.of(self) from None


class ReadingWarning(UserWarning):
    """Something in a file was guessed at or left out."""


class IllegalMove(BucklerError):
    """Well-formed input that the rules forbid, such as an attack on total cover."""


class TooLarge(BucklerError):
    """A question whose answer would pass one of the limits on work."""
