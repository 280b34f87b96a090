"""What each part of the report hands in, and the words that they share."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from buckler.core.words import plain, shown, spoken
from buckler.lab.figures import Figure

NOTABLE = 0.001
"""A smaller change in a chance isn't worth telling, even where it is exact."""


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    basis: str
    """The question that it rests on, after "Exact" or "Sampled"."""
    flag: str = ""
    """A word or two that marks it out: a warning, or a verdict."""

    def as_json(self) -> dict[str, object]:
        return vars(self) | {"exact": "Sampled" not in self.basis}


@dataclass(frozen=True)
class Topic:
    """A heading of its own within a section."""

    title: str
    text: list[str]
    figures: list[Figure] = field(default_factory=list)
    flag: str = ""


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    text: list[str] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    topics: list[Topic] = field(default_factory=list)
    finding: Finding | None = None
    """This and its picture open the report, and the rest folds away."""
    picture: Figure | None = None


def listed(words: Iterable[str], last: str = "and", most: int = 6) -> str:
    """`a, b and c`, with any past `most` counted."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} others"]
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def either(bases: Iterable[str]) -> str:
    """The basis of several figures at once."""
    return "; for some figures, ".join(dict.fromkeys(bases))


def label(defense: str) -> str:
    """A defense as prose. In quotes or on a chart, "none" is plainer than "no defense"."""
    return defense if defense == "none" else spoken(defense)


def in_words(name: str, value: object) -> str:
    """A house rule as people read it. A file takes this spelling too."""
    return plain(f"{name}: {shown(value)}")


def setting(name: str, value: object) -> str:
    """A house rule as `--rule` takes it."""
    return f"{name}={shown(value).replace(', ', ',')}"
