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
        self._unseen = {m.id: m.name for m in scene.members if m.id in hidden}
        masked = {real: mask.name for mask in scene.masks.values() for real in mask.over}
        # The others are listed so that a masked Wolf leaves a Wolf 2 as it is.
        in_view = (self.of(member) for member in scene.members if member.id not in hidden)
        self._known = masked | {name: name for name in in_view}

    def of(self, member: Member) -> str:
        if member.id in self._unseen:
            return UNSEEN
        mask = self._masks.get(member.id)
        return mask.name if mask else member.name

    def told(self, text: str, about: Collection[int] = ()) -> str:
        """Words for the players, that name those with these ids.

        Any other hidden one's name stays as it is: a change in Ghoul fever would betray a Ghoul.
        """
        unseen = {self._unseen[id]: UNSEEN for id in about if id in self._unseen}
        if not self._masks and not unseen:
            return text
        masks = (self._masks[id] for id in about if id in self._masks)
        theirs = {real: mask.name for mask in masks for real in mask.over}
        return _swapped(text, tuple((self._known | theirs | unseen).items()))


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
