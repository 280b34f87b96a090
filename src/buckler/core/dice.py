"""Dice notation. Whatever is left over, or means different things to other rollers, is refused."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from buckler import limits
from buckler.core.words import DASHES, quote
from buckler.errors import BadInput

Pool = tuple[int, ...]
"""The number of faces on each die, largest die first."""

_LONGEST = 400
_TERM = re.compile(
    r"(?P<sign>\+ ?-|[+-]|) ?(?:(?P<count>[0-9]+|t)? ?d ?(?P<faces>[0-9]+)|(?P<flat>[0-9]+)) ?"
)
_HINTS = (
    (r"[0-9]+ ?d|t? ?d ?[0-9]", "Put + between the dice, as in 2d12+1d10."),
    (r"[0-9]", "Put + or - before a bonus, as in 2d10+4."),
    (r"k|d[hl]", "Leave out keeping and dropping: the game's rules say which dice count."),
    (r"c[sf]|[<>=≥≤]", "Leave out the target number: the game's rules say what succeeds."),
    (r"[!xr]", "These games' dice don't explode, multiply or reroll."),
    (r",", "Join dice with +, or list them in braces, as in {d8, d8, d6}."),
    (r"", "Write dice like 2d12+1d10, Td8 or {d8, d8, d6}."),
)


def pool(dice: Iterable[int]) -> Pool:
    return tuple(sorted(dice, reverse=True))


def show(dice: Iterable[int]) -> str:
    """A pool in notation, such as `2d12+1d10`."""
    return "+".join(f"{count}d{faces}" for faces, count in Counter(pool(dice)).items())


class Dice(NamedTuple):
    """Dice as written: some outright, some once per tier (`Td8`), and a flat bonus."""

    fixed: Pool = ()
    """The number of faces on each die that is written outright."""
    per_tier: Pool = ()
    """The same for each die that is written with T."""
    bonus: int = 0
    """The number that is added."""

    def at_tier(self, tier: int) -> Pool:
        return pool(self.fixed + self.per_tier * tier)

    def __str__(self) -> str:
        terms = [f"Td{faces}" for faces in self.per_tier] + [show(self.fixed)]
        return "+".join(filter(None, terms)) + (f"{self.bonus:+}" if self.bonus else "")


def parse(text: str) -> Dice:
    """Read dice such as `d12`, `2D12 + 1d10`, `1d8−2`, `Td8` or `{d8, d8, d6}`."""
    try:
        return _parse(text)
    except BadInput as error:
        raise BadInput(f"Can't read the dice {quote(text)}. {error}") from None


def _parse(text: str) -> Dice:
    if len(text) > _LONGEST:
        raise BadInput(f"The limit is {_LONGEST} characters.")
    tidy = " ".join(text.translate(DASHES).lower().split())
    listed = tidy.startswith("{") and tidy.endswith("}")
    parts = [part.strip() for part in tidy[1:-1].split(",")] if listed else [tidy]
    fixed: list[int] = []
    per_tier: list[int] = []
    bonus = 0
    for part in parts:
        terms = _terms(part)
        if listed and (len(terms) > 1 or terms[0]["flat"]):
            raise BadInput("A list holds dice alone, with commas between: {d8, d8, d6}.")
        for term in terms:
            negative = "-" in term["sign"]
            if term["flat"]:
                bonus += -int(term["flat"]) if negative else int(term["flat"])
            elif negative:
                raise BadInput("Dice can be added but not subtracted.")
            else:
                _add(term, per_tier if term["count"] == "t" else fixed)
    if not fixed and not per_tier:
        raise BadInput(f"It has no dice. {_HINTS[-1][1]}")
    if len(fixed) + len(per_tier) > limits.DICE:
        raise BadInput(f"The limit is {limits.DICE} dice.")
    if abs(bonus) > limits.NUMBER:
        raise BadInput(f"The limit on a bonus is {limits.NUMBER}.")
    return Dice(pool(fixed), pool(per_tier), bonus)


def _terms(text: str) -> list[re.Match[str]]:
    terms: list[re.Match[str]] = []
    at = 0
    while at < len(text) or not terms:
        term = _TERM.match(text, at)
        if not term or (terms and not term["sign"]):
            rest = text[at:]
            advice = next(advice for pattern, advice in _HINTS if re.match(pattern, rest))
            raise BadInput(f"{quote(rest)} is left over. {advice}" if terms else advice)
        terms.append(term)
        at = term.end()
    return terms


def _add(term: re.Match[str], dice: list[int]) -> None:
    count = 1 if term["count"] in (None, "t") else int(term["count"])
    faces = int(term["faces"])
    if count < 1:
        raise BadInput("Roll at least one die.")
    if count > limits.DICE:
        raise BadInput(f"The limit is {limits.DICE} dice.")
    if not 2 <= faces <= limits.FACES:
        raise BadInput(f"A die has from 2 faces to the limit of {limits.FACES}.")
    dice += [faces] * count
