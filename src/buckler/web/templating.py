"""Jinja, set up so that whatever a user typed stays text."""

from collections.abc import Callable, Hashable
from functools import lru_cache

from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from buckler.core.dice import show
from buckler.core.exchange import rating
from buckler.core.sheet import SOURCES
from buckler.core.words import amount, counted, percent, plain, shown

_ESCAPES = str.maketrans({"%": "%25", ".": "%2E", "#": "%23"})


def segment(name: str) -> str:
    """A user's word as one part of a field's dotted name. static/forms.js reads it back."""
    return name.translate(_ESCAPES)


def defense(name: str) -> str:
    """A defense as prose. The weapon in `active:WEAPON` keeps its own spelling."""
    kind, _, weapon = name.partition(":")
    if weapon:
        return f"{kind} {weapon}"
    return "no defense" if kind == "none" else plain(kind)


@lru_cache(maxsize=4_096)
def drawn_by(value: Hashable, macro: Callable[[Hashable], str]) -> str:
    """An action changes one or two combatants, so the others needn't be drawn again."""
    return macro(value)


_TEMPLATES = Environment(
    loader=PackageLoader("buckler.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    amount=amount,
    counted=counted,
    defense=defense,
    drawn_by=drawn_by,
    percent=percent,
    plain=plain,
    pool=show,
    rating=rating,
    segment=segment,
    shown=shown,
    source=SOURCES.__getitem__,
    usual_first=lambda words, usual: sorted(words, key=lambda word: word != usual),
    verbatim=lambda name: (name, name),
)


def render(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)
