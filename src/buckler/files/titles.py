"""What a column's title means, where it isn't spelled as a field is.

It may plainly stand for a field, be a slip for one, or be a word of the user's own.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from buckler.core.fields import Model
from buckler.core.sheet import SheetState
from buckler.core.words import keyword

LONGEST = 200
FOR_AT = {"place", "location", "position", "where"}
"""These say where a combatant is, but only beside a column of places."""
_FOR_NAME = {"character", "monster", "npc", "adversary", "combatant", "enemy", "foe"}
_SAYS_NOTHING_MORE = {"skill", "rank", "dice", "max", "maximum", "optional", "required"}
_SYNONYMS = {
    "team": "side", "faction": "side", "qty": "count", "quantity": "count", "how_many": "count",
    "hit_points": "hp", "armor_type": "armor", "armor_worn": "armor",
}  # fmt: skip
_BONUS, _ROLLED = {"bonus", "mod", "modifier"}, {"roll", "rolled", "total", "result"}
_MAY_BE_COUNT = {"#", "no", "number", "num", "amount", "number_appearing"}
_ONLY_AS_SPELLED = {
    "rules",
    "state",
    "tactics",
    "body",
    "attacks",
    "at",
    "places",
    "allies",
    "bystanders",
}
# These are much like a field, and lists of creatures do use them.
_REAL_WORDS = {
    "attack", "bode", "coven", "county", "court", "creator", "estate", "fame", "feature", "flee",
    "game", "hide", "hover", "in_hand", "lover", "mark", "masks", "mass", "mast", "mount", "musk",
    "nodes", "range", "ranger", "ride", "roles", "rule", "runes", "same", "site", "size", "stage",
    "stat", "states", "stats", "tame", "task", "tide", "timer", "trails", "trials", "votes", "wide",
}  # fmt: skip


def head(title: str) -> str:
    """The field that a title starts with, in its one spelling."""
    if initiative_is(unabridged := keyword(title[:LONGEST].replace(".", " "))) and "." in title:
        return unabridged  # The periods of "Init. mod." start no part of a field.
    return keyword(title[:LONGEST].partition(".")[0].rstrip(" :*?"))


def heads(titles: Sequence[str]) -> list[str]:
    """Each title's `head`. Failing a column of names, one such as "Adversary Name" is that."""
    found = list(map(head, titles))
    if "name" in found or "creature" in found or sum(map(bool, found)) < 2:
        return found
    named = [word for word in found if re.fullmatch(r"[\w']+_names?|names|name_\(.*", word)]
    own = [word for word in named if not word.startswith("player")]
    if chosen := own or [word for word in found if word in _FOR_NAME] or named:
        found[found.index(chosen[0])] = "name"
    return found


def _words(typed: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", typed)


def initiative_is(typed: str) -> str | None:
    """Whether a title such as "Init mod" is the field `initiative` or `initiative_total`."""
    words = set(_words(typed))
    rest = words - {"init", "initiative"}
    if rest == words or not (rest <= _BONUS or rest <= _ROLLED):
        return None
    return "initiative" if rest <= _BONUS else "initiative_total"


def is_bonus(typed: str) -> bool:
    return initiative_is(typed) == "initiative" and not _BONUS.isdisjoint(_words(typed))


def _parts(fields: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, kind in fields.items():
        if isinstance(kind, type) and issubclass(kind, Model):
            yield from ((name, part) for part in kind.model_fields)


def stands_for(typed: str, fields: Mapping[str, Any]) -> str | None:
    """The column that a title can only mean: "Weapon", "Melee skill", "Body core"."""
    if typed in _REAL_WORDS:
        return None
    if _SYNONYMS.get(typed) in fields:
        return _SYNONYMS[typed]
    if entry := re.fullmatch(r"weapons?_?([1-9][0-9]?)", typed):
        return f"weapons.{entry[1]}" if "weapons" in fields else None
    # A number may tell two columns apart, unless it is in brackets, as in "Melee (0-6)".
    if not re.search(r"\d", typed.partition("(")[0]):
        bare = "_".join(word for word in _words(typed) if word not in _SAYS_NOTHING_MORE)
        for name in (bare, f"{bare}s", bare.removesuffix("s")):
            if name in fields and name not in _ONLY_AS_SPELLED:
                return name
    for group, part in _parts(fields):
        plain = "_" in part or part in (*SheetState.model_fields, "conditions")
        if typed == f"{group}_{part}" or (plain and part in (typed, f"{typed}s")):
            return f"{group}.{part}"
    return initiative_is(typed)


def is_reworded(typed: str) -> bool:
    """Whether a title stands for its field only by a guess at other words, as "Qty" does."""
    return typed in _SYNONYMS or typed.startswith("max")


def slip_for(typed: str, names: Collection[str]) -> str | None:
    """The name that a title misspells, or follows with a remark that may change its meaning."""
    for name in names if len(typed) > 3 and typed not in _REAL_WORDS else ():
        changes = SequenceMatcher(None, typed, name).get_opcodes()
        wrong = sum(max(b - a, d - c) for kind, a, b, c, d in changes if kind != "equal")
        jumbled = typed[0] == name[0] and sorted(typed) == sorted(name)
        if jumbled or wrong <= 1 + (len(name) > 7) or typed.startswith((f"{name}_(", f"{name}(")):
            return name
    return None


def akin_to(typed: str, fields: Mapping[str, Any], absent: Collection[str]) -> str | None:
    """The column that a title of the user's own might yet be meant for."""
    if typed in _MAY_BE_COUNT and "count" in absent:
        return "count"
    if typed.startswith("current_") and ("state", left := typed.partition("_")[2]) in _parts(
        fields
    ):
        return f"state.{left}"
    words = set(_words(typed)) - {"at"}
    named = (name for name in absent if name in words or name in (f"{typed}s", f"{typed}d"))
    parts = (f"{group}.{name}" for group, name in _parts(fields) if name == typed)
    return next(named, None) or next(parts, None)
