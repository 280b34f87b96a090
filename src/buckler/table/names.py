"""Names as the players know them: a mask for the masked, and none for the hidden."""

import re
from collections.abc import Collection
from functools import lru_cache

from buckler.table.scene import Member, Scene

UNSEEN = "someone unseen"
Swaps = tuple[tuple[str, str], ...]


class Names:
    def __init__(self, scene: Scene, hidden: Collection[int]) -> None:
        self._masks = scene.masks
        self._unseen = {m.name: UNSEEN for m in scene.members if m.id in hidden}
        masked = {real: mask.name for mask in scene.masks.values() for real in mask.over}
        # The others are listed so that a masked Wolf leaves a Wolf 2 as it is.
        in_view = (self.of(member) for member in scene.members if member.id not in hidden)
        self._known = masked | {name: name for name in in_view} if masked or self._unseen else {}

    def of(self, member: Member) -> str:
        mask = self._masks.get(member.id)
        return mask.name if mask else member.name

    def told(self, text: str, about: Collection[int] = ()) -> str:
        """Words that were meant for the players, and that name those with these ids."""
        if not self._masks:
            return text
        masks = (self._masks[id] for id in about if id in self._masks)
        theirs = {real: mask.name for mask in masks for real in mask.over}
        return _swapped(text, tuple((self._known | theirs).items()))

    def detail(self, text: str) -> str:
        """The rules' own words, which may name even the hidden, as one's holder."""
        return _swapped(text, tuple((self._known | self._unseen).items())) if self._known else text


@lru_cache(maxsize=64)
def _finder(swaps: Swaps) -> tuple[re.Pattern[str], list[tuple[str, str]]]:
    ordered = sorted(swaps, key=lambda swap: -len(swap[0]))
    names = "|".join(f"({re.escape(name)})" for name, _ in ordered)
    # Chinese and Japanese put no space around a name, so only these letters can go on with one.
    letter = r"[0-9a-z\u00c0-\u052f]"
    return re.compile(f"(?<!{letter})(?:{names})(?!{letter})", re.IGNORECASE), ordered


@lru_cache(maxsize=4_096)
def _swapped(text: str, swaps: Swaps) -> str:
    pattern, ordered = _finder(swaps)

    def swap(found: re.Match[str]) -> str:
        name, other = ordered[(found.lastindex or 1) - 1]
        return found[0] if name == other else other

    return pattern.sub(swap, text)
