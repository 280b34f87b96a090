"""Whether a text mentions a name, in any of the ways that people usually write one."""

import re
import unicodedata
from collections.abc import Iterable

from buckler.core.words import keyword

# Chinese and Japanese put no space around a name, so only these letters can go on with one.
_LETTER = r"[0-9a-z\u00c0-\u052f]"
_WORD = re.compile(r"[^\W\d_]{3,}")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_ENDINGS = (
    ("", "s"),
    ("", "es"),
    ("f", "ves"),
    ("fe", "ves"),
    ("y", "ies"),
    ("man", "men"),
    ("us", "i"),
    ("ouse", "ice"),
    ("goose", "geese"),
    ("tooth", "teeth"),
    ("foot", "feet"),
    ("ox", "oxen"),
    ("child", "children"),
)
"""Those of English nouns, in the singular and in the plural."""


def with_short_forms(name: str) -> list[str]:
    """Count Orlok may be called just Orlok, and a Dire wolf just a wolf."""
    words = _WORD.findall(name)
    telling = [*(word for word in words if word[0].isupper()), *words[-1:]]
    return [name, *(word for word in telling if word.casefold() != "the")]


def with_singulars(side: str) -> list[str]:
    """A side called vampires is given away by one vampire."""
    forms = _with_ending(side, ((many, one) for one, many in _ENDINGS))
    return [side, *(form for form in forms if _WORD.search(form))]


def found_in(text: str, names: Iterable[str]) -> list[str]:
    """Those that stand in it as whole words, in the plural too."""
    plain = _plain(text)

    def stands(name: str) -> bool:
        forms = (form for form in (name, *_with_ending(name, _ENDINGS)) if form in plain)
        return any(re.search(f"(?<!{_LETTER}){re.escape(f)}(?!{_LETTER})", plain) for f in forms)

    return [name for name in names if stands(_plain(name))]


def _with_ending(word: str, changes: Iterable[tuple[str, str]]) -> list[str]:
    return [word.removesuffix(old) + new for old, new in changes if word.endswith(old)]


def _plain(text: str) -> str:
    return keyword(_ACCENT.sub("", unicodedata.normalize("NFD", text)))
