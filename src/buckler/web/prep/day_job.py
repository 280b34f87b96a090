"""The forecast of a day, as a worker process runs it. Only that imports the engines."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import buckler
from buckler.days.plan import Ahead, as_saved, party_in, plan
from buckler.files.disk import silent
from buckler.jobs.queue import Tell
from buckler.table.library.saved import Saved


class Listed(NamedTuple):
    """One fight of the day, as it can be sent to a worker."""

    title: str
    source: dict[str, Any]
    """Its `example` or its `encounter`, as a new fight takes them."""
    fight: int | None = None
    """Its id, if it is one of the table's."""
    parties: Collection[int] = ()
    """The saved parties that are in it already."""

    def ahead(self) -> Ahead:
        if name := self.source.get("example"):
            return Ahead(self.title, _example(name), example=True)
        return Ahead(self.title, buckler.build(self.source["encounter"], say=silent))


def _example(name: str) -> "buckler.Encounter":
    """Never a file that has its name."""
    return buckler.loads(buckler.example(name))


def _heroes(example: str) -> "buckler.Encounter":
    fight = _example(example)
    return party_in(fight.with_party_sides((fight.players_sides or fight.sides)[:1]), silent)


def heroes_of(example: str) -> Saved:
    return as_saved(_heroes(example))


def forecast(
    fights: Sequence[Listed],
    party: Saved | str,
    rest: Sequence[str],
    days: int | None,
    seed: int | None,
    drawn: bool,
    tell: Tell,
) -> None:
    """It reports its `percent` as it goes. The last report is JSON or, if `drawn`, for the page."""
    from buckler.days import figures
    from buckler.days.playing import play

    remarks: list[str] = []
    members = _heroes(party) if isinstance(party, str) else party
    planned, told = plan([each.ahead() for each in fights], members, rest, remarks.append), -1

    def progress(done: int, _: int | None) -> None:
        nonlocal told
        tell({"percent": done} if done != told else None)
        told = done

    found = play(planned, days, seed, progress)
    remarks = list(dict.fromkeys(remarks))
    if not drawn:
        return tell(found.as_json() | {"remarks": remarks})

    from buckler.lab.charts import inline_svg

    first, begin = fights[0], dict[str, Any]()
    if isinstance(party, str):
        begin = {"encounter": planned.fights[0].written()}
    elif party.id not in first.parties:
        begin = first.source | {"party": party.id}
    return tell(
        {
            "verdict": found.verdict(),
            "basis": f"{found.basis}. {found.resting}",
            "assumes": found.assumes,
            "remarks": remarks,
            "tables": [vars(figures.chances(found)), vars(figures.tolls(found))],
            "arrivals": list(map(vars, figures.arrivals(found))),
            "charts": [(c.title, c.note, inline_svg(c, c.title)) for c in figures.charts(found)],
            "first": first,
            "begin": begin and begin | {"title": first.title},
            "soften": found.soften,
            "softened": None if found.soften is None else fights[found.soften],
        }
    )
