"""The log of formats 1 and 2 kept the players' wording as text. This finds the names in it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from buckler.core.words import keyword
from buckler.table.players.mentions import found_in

Data = dict[str, Any]
_ATTACKS = ("hit", "miss", "declared", "rolled")


def in_words(entry: Data, cast: Sequence[Data], masked: Collection[int]) -> Data:
    """`cast` has the members just before and after it. The `masked` wear a mask at some time."""
    if not (told := entry.get("told")):
        return entry
    ids, who = {member["sheet"]["name"]: member["id"] for member in cast}, entry.get("who", ())
    named = {name: id for name, id in ids.items() if id in who or id in masked}
    words = _parted(told, named)
    if who and (armed := _with_weapon(told, entry.get("kind") in _ATTACKS, named)):
        before, lead, weapon, after = armed
        kept = {"weapon": weapon, "of": who[0], "lead": lead}
        words = [*_parted(before, named), kept, *_parted(after, named)]
    if entry.get("kind") == "note" or any(mark in told for mark in (" gains ", " ends for ")):
        words = [_said(word, cast) if isinstance(word, str) else word for word in words]
    lines = []
    for line in entry.get("lines", ()):
        about = {name: id for name, id in ids.items() if id in line.get("about", ())}
        parts = _parted(line["text"], about)
        lines.append(line if parts == [line["text"]] else line | {"words": parts})
    return entry | {"words": words, "lines": lines}


def _parted(text: str, ids: Mapping[str, int]) -> list[Any]:
    if not ids:
        return [text]
    parts = re.split(rf"(?<!\w)({_any_of(ids)})(?!\w)", text)
    return [{"who": ids[part]} if n % 2 else part for n, part in enumerate(parts) if part]


def _with_weapon(text: str, attack: bool, names: Collection[str]) -> tuple[str, ...] | None:
    """What comes before a weapon, the words that lead to it, its name, and what follows."""
    name = _any_of(names)
    if attack:
        pattern = rf"({name} attacks {name})( with )(.+?)((?:: (?:hit|miss)\..*)?)"
    else:
        pattern = rf"({name} swaps to )()(.+)()"
    found = re.fullmatch(pattern, text)
    return found.groups() if found else None


def _any_of(names: Collection[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(names, key=len, reverse=True)))})"


def _said(text: str, cast: Sequence[Data]) -> Data:
    bearers = defaultdict[str, set[int]](set)
    for member in cast:
        for name in (member["sheet"]["name"], member.get("copy_of"), member["sheet"]["side"]):
            if name and keyword(name) != "foes":
                bearers[keyword(name)].add(member["id"])
    return {"said": text, "names": [sorted(bearers[name]) for name in found_in(text, bearers)]}
