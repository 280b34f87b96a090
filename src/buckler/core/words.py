"""Words as people type them, and numbers as people read them."""

import difflib
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from fractions import Fraction

from buckler.errors import BadInput

# Control codes, lone surrogates and the marks that reorder a line: none may reach a terminal.
UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# Marks that come unseen with pasted or right-to-left text. They never make two words differ.
INVISIBLE = re.compile("[\xad\u061c\u200b-\u200f\u202a-\u202c\u2060\u2066-\u2069\ufeff]")
DASHES = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\u2015\ufe63\uff0d", "-"))
NONE = "There are none."
_NO_RANGE = 0.5  # an error so large says nothing


def keyword(text: str) -> str:
    """The one spelling of a word, whatever its case, spacing, accents or side of the Atlantic."""
    if not text.isascii():
        seen = INVISIBLE.sub("", text)
        text = unicodedata.normalize("NFKC", seen).translate(DASHES).replace("’", "'")
    joined = "_".join(text.casefold().replace("-", " ").replace("_", " ").split())
    return joined.replace("armour", "armor").replace("defence", "defense")


def printable(text: str) -> str:
    """`text` with anything that a terminal would obey spelled out."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def quote(value: object) -> str:
    """A user's value, short and safe enough to stand in a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    if isinstance(value, int) and abs(value) >= 10**60:
        return "a huge number"
    text = str(value)
    return "'" + printable(text if len(text) <= 60 else text[:57] + "...") + "'"


def hint(word: str, choices: Iterable[str]) -> str:
    """The nearest valid word, and the others where they are few."""
    known = {keyword(choice): choice for choice in choices}
    if not known:
        return NONE
    matcher = difflib.SequenceMatcher(b=keyword(word[:100]))

    def likeness(choice: str) -> float:
        matcher.set_seq1(choice)
        return matcher.ratio()

    near = max(known, key=likeness)  # the first, where several are as near
    guess = f"Did you mean {quote(known[near])}? " if likeness(near) >= 0.5 else ""
    names = list(known.values())
    return f"{guess}Choose from: {', '.join(names[:36])}{', ...' if len(names) > 36 else '.'}"


def choose(word: object, choices: Iterable[str], what: str) -> str:
    """The choice that `word` means. `what` names the kind of thing, for the error."""
    known = list(choices)
    if isinstance(word, str):
        if word in known:
            return word
        wanted = keyword(word)
        for choice in known:
            if keyword(choice) == wanted:
                return choice
    typed = word if isinstance(word, str) else ""
    raise BadInput(f"Unknown {what}: {quote(word)}. {hint(typed, known)}")


def plain(name: str) -> str:
    """A keyword as prose: `main_arm` is "main arm"."""
    return name.replace("_", " ")


def shown(value: object) -> str:
    """Plain data on one line."""
    if isinstance(value, dict):
        return ", ".join(f"{key} {shown(entry)}" for key, entry in value.items())
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return ("no", "yes")[value] if isinstance(value, bool) else str(value)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str]) -> str:
    """As in "Oda, Ives and Mara"."""
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def spoken(name: str, nothing: str = "no defense") -> str:
    """A defense as prose. The weapon in `active:WEAPON` keeps its own spelling."""
    kind, _, weapon = name.partition(":")
    if weapon:
        return f"{kind} {weapon}"
    return nothing if kind == "none" else plain(kind)


def percent(chance: float | Fraction, places: int = 1) -> str:
    """A chance in percent. Only the impossible is 0% and only the certain is 100%."""
    if chance in (0, 1):
        return f"{int(chance) * 100}%"
    step = 10.0**-places
    shown = f"{float(chance) * 100:.{places}f}"
    if float(shown) <= 0:
        return f"<{step:.{places}f}%"
    if float(shown) >= 100:
        return f">{100 - step:.{places}f}%"
    return f"{shown}%"


def basis(error: float) -> str:
    """How far a score that may be so far off can be trusted."""
    if error >= _NO_RANGE:
        return "a first guess"
    return f"estimate, ±{math.ceil(100 * error)}" if error else "exact"


def score(chance: float, error: float, places: int = 0) -> str:
    """An estimate is shown to these decimal places, and never as a certainty."""
    return percent(min(max(chance, 1e-9), 1 - 1e-9), places) if error else percent(chance)


def costs(losses: Mapping[str, int]) -> str:
    """What was lost, by a game's `loss_names`, as in "1 wound, 2 stamina"."""
    return ", ".join(
        f"{lost} {plain(name.removesuffix('_taken')).removesuffix('s' * (lost == 1))}"
        for name, lost in losses.items()
        if lost
    )


def amount(value: float | Fraction) -> str:
    """An expected cost. Only nothing at all is 0."""
    if value == 0:
        return "0"
    return "<0.01" if 0 < value < 0.005 else f"{float(value):.2f}"
