"""Cards to print: each combatant's numbers, with boxes to tick as it is hurt.

`card.py` works out what is on a card, from what any game gives the table. A game may draw its own
numbers, with a macro `numbers` in a `card.html` beside its `TableSupport`.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from buckler.core.encounter import Encounter
from buckler.core.game import Game
from buckler.core.words import plain, printable, shown, spoken
from buckler.table.cards.card import cards_of
from buckler.table.support import label, said

_TEMPLATES = Environment(
    loader=PackageLoader(__name__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(defense=spoken, label=label, plain=plain, said=said, shown=shown)


def cards(encounter: Encounter, who: Iterable[str] = (), *, title: str = "The encounter") -> str:
    """A card for each combatant, as one HTML page to print, with no scripts and no links out.

    `who` names combatants, counted kinds such as "Wolf", or sides. The default is everyone.
    """
    return page(encounter, who, title, served=False)


def page(encounter: Encounter, who: Iterable[str], title: str, served: bool) -> str:
    """The table allows no styles inside a page, so a `served` one links to them."""
    changed = [rule for rule in encounter.rules.in_force() if rule.value != rule.default]
    return _TEMPLATES.get_template("cards.html").render(
        title=printable(title),
        game=encounter.game,
        house_rules=changed,
        cards=cards_of(encounter, who),
        own=_own_macros(encounter.game),
        styles=None if served else (files(__name__) / "static" / "cards.css").read_text("utf-8"),
    )


@cache
def _own_macros(game: Game) -> object:
    package = game.table.partition(":")[0].rpartition(".")[0]
    file = files(package) / "card.html" if package else None
    return _TEMPLATES.from_string(file.read_text("utf-8") if file and file.is_file() else "").module
