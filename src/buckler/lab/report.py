"""The balance report: one page that needs nothing else."""

from collections import Counter
from concurrent.futures import Executor
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

import buckler
from buckler.core.encounter import Encounter
from buckler.core.words import printable
from buckler.engine.transitions.store import Progress
from buckler.lab.balance.notes import Rules
from buckler.lab.balance.section import listed
from buckler.lab.balance.study import Study, study
from buckler.lab.charts import inline_svg
from buckler.lab.figures import TableFigure

_LONG_WORD = 20  # a table breaks longer ones, and would sooner scroll than break the others


def report(
    encounter: Encounter,
    *,
    title: str = "The encounter",
    against: Rules | None = None,
    defender: str | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> str:
    """An encounter's balance report, as HTML with no scripts and no links out.

    `against` has house rules to set beside those in force. `defender` is the one whose side,
    defenses and upgrades it is about (default: the first of the players' side).
    With no `executor`, the work is done in this process.
    """
    found = study(
        encounter,
        against=against,
        defender=defender,
        executor=executor,
        progress=progress,
    )
    return page(found, title)


def page(found: Study, title: str) -> str:
    pages = Environment(
        loader=PackageLoader("buckler.lab.balance"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    numbers = count(1)
    pages.filters["svg"] = lambda chart: Markup(inline_svg(chart, f"chart {next(numbers)}"))
    pages.tests["table"] = lambda figure: isinstance(figure, TableFigure)
    pages.tests["long"] = lambda text: any(len(word) > _LONG_WORD for word in text.split())
    return (
        pages.get_template("report.html")
        .render(
            title=printable(title),
            game=found.encounter.game.title,
            sides=_sides(found.encounter),
            preamble=found.preamble,
            sections=found.sections,
            version=buckler.__version__,
        )
        .lstrip()
    )


def _sides(encounter: Encounter) -> str:
    def with_members(side: str) -> str:
        sheets = Counter(who.sheet.name for who in encounter.combatants if who.side == side)
        return (
            f"{side} ({listed(name if n == 1 else f'{name} ×{n}' for name, n in sheets.items())})"
        )

    teams = [" with ".join(map(with_members, team)) for team in encounter.teams]
    apart = [with_members(side) for side in encounter.sides if side not in encounter.scored_sides]
    told = listed(teams, "against" if len(teams) == 2 else "and")
    return f"{told}, while {listed(apart)} stand by" if apart else told
