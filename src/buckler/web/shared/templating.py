"""Jinja, set up so that whatever a user typed stays text."""

from collections.abc import Callable, Hashable
from functools import cache, lru_cache
from hashlib import sha256
from importlib.resources import files
from typing import Any

import segno
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from buckler.core.dice import show
from buckler.core.exchange import rating
from buckler.core.fields import joined
from buckler.core.fight_rules import INITIATIVE
from buckler.core.rules import SOURCES
from buckler.core.words import amount, basis, counted, percent, plain, score, shown, spoken
from buckler.engine.review import wording
from buckler.games import find_game
from buckler.manual import glossary, pages
from buckler.table.advice import chances
from buckler.table.scene import Scene
from buckler.web import ROOMS

_ESCAPES = str.maketrans({"%": "%25", ".": "%2E", "#": "%23"})


def segment(name: str) -> str:
    """A user's word as one part of a field's dotted name. static/forms.js reads it back."""
    return name.translate(_ESCAPES)


@lru_cache(maxsize=4_096)
def drawn_by(value: Hashable, macro: Callable[..., str], *others: Hashable) -> str:
    """An action changes one or two combatants, so the others needn't be drawn again."""
    return macro(value, *others)


def typed(value: Any) -> object:
    """A value as it is typed into one box."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return joined(map(str, value)) if isinstance(value, list) else value


@lru_cache(maxsize=256)
def qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link, error="m").svg_inline(omitsize=True, light="#fff"))


def digest(scene: Scene) -> str:
    """It changes with whatever a forecast rests on."""
    everyone = [[m.stored[part] for part in ("sheet", "state", "fled")] for m in scene.members]
    now = scene.encounter
    fight = now.rules, scene.home_side, everyone, now.places, now.teams
    return sha256(repr(fight).encode()).hexdigest()[:16]


@cache
def game_macros(system: str) -> object:
    """The macros in the `table.html` beside a game's `TableSupport`, if it has one."""
    package = find_game(system).table.partition(":")[0].rpartition(".")[0]
    file = files(package) / "table.html" if package else None
    return _TEMPLATES.from_string(file.read_text("utf-8") if file and file.is_file() else "").module


_TEMPLATES = Environment(
    loader=PrefixLoader({room: PackageLoader(f"buckler.web.{room}") for room in ROOMS}),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters.update(
    amount=amount,
    basis=basis,
    chance_path=chances.path,
    counted=counted,
    defense=spoken,
    digest=digest,
    drawn_by=drawn_by,
    percent=percent,
    plain=plain,
    points=wording.points,
    pool=show,
    qr_code=qr_code,
    rating=rating,
    score=score,
    segment=segment,
    shown=shown,
    source=SOURCES.__getitem__,
    typed=typed,
    zip=zip,
    usual_first=lambda words, usual: sorted(words, key=lambda word: word != usual),
)
_TEMPLATES.globals.update(
    review_words=wording, game_macros=game_macros, INITIATIVE_DICE=INITIATIVE.rolls[0].dice
)
_TEMPLATES.globals.update(glossary_word=glossary.word, manual_rules=pages.rules)
_TEMPLATES.globals["help"] = _TEMPLATES.get_template("help/macros.html").module
for _macros in ("parts", "figures", "forms", "strip"):
    _TEMPLATES.globals[_macros] = _TEMPLATES.get_template(f"shared/{_macros}.html").module


def render(template: str, /, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def page(template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(render(template, **values), status)
