"""Who a combatant is, whatever it is called; and the numbers that tell those of a kind apart."""

import re
import secrets
from collections.abc import Iterable
from hashlib import sha256

from buckler import limits
from buckler.core.words import keyword

# The letter keeps a spreadsheet from taking one for a number.
_IDENTITY = re.compile("c[0-9a-f]{15}")


def is_identity(text: str) -> bool:
    return bool(_IDENTITY.fullmatch(text))


def identity_from(text: str) -> str:
    """The identity that a file's `table_id` stands for, even if a person made that up."""
    return text if is_identity(text) else f"c{sha256(text.encode()).hexdigest()[:15]}"


def new_identity() -> str:
    return identity_from(secrets.token_hex())


def with_number(kind: str, number: int) -> str:
    """`Wolf 2`. The number 0 stands for none."""
    ending = f" {number}" if number else ""
    return kind[: limits.NAME_LENGTH - len(ending)] + ending


def number_in(name: str, kind: str) -> int:
    """2 for `Wolf 2` as a Wolf, and 0 for a name that is not that kind and a number."""
    last = name.rpartition(" ")[2]
    number = int(last) if re.fullmatch("[0-9]+", last) else 0
    return number if keyword(with_number(kind, number)) == keyword(name) else 0


def next_of(kind: str, taken: Iterable[str]) -> str:
    """`Wolf 3` after `Wolf 2`, `Wolf 2` after a plain `Wolf`, and else `Wolf 1`."""
    numbers = (number_in(name, kind) or keyword(name) == keyword(kind) for name in taken)
    return with_number(kind, max(numbers, default=0) + 1)
