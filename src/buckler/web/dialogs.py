"""The forms that open over the table."""

from typing import Any

import segno
from fastapi import APIRouter
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from buckler.errors import BadInput
from buckler.table import flow, openings
from buckler.table.actions.roster import edited, has_initiative, next_number, recruits
from buckler.table.errors import NotFound
from buckler.table.fights import Moment
from buckler.table.scene import Seat
from buckler.table.store import new_token
from buckler.web.pages import example_games, facing
from buckler.web.site import Now, TheSite
from buckler.web.templating import page

router = APIRouter(prefix="/fights/{fight}/dialogs", include_in_schema=False)


def _dialog(name: str, now: Moment, **values: object) -> HTMLResponse:
    return page(f"dialogs/{name}.html", **facing(now), **values)


def _seat(now: Moment, number: int) -> Seat:
    if number not in now.scene.by_id:
        raise NotFound("That combatant is no longer in this fight.")
    return now.scene.by_id[number]


@router.get("/combatant/{number}")
def combatant(now: Now, number: int) -> HTMLResponse:
    seat = _seat(now, number)
    who = seat.who
    weapon = None if who.is_out else who.fighter.attack(who.state).weapon
    able, rolls = flow.takes_turns(seat), has_initiative(now.scene, seat)
    return _dialog("combatant", now, seat=seat, weapon=weapon, able=able, has_initiative=rolls)


@router.get("/edit/{number}")
def edit(now: Now, number: int) -> HTMLResponse:
    seat = _seat(now, number)
    return _dialog("sheet", now, seat=seat, sheet=seat.who.sheet.written())


@router.get("/add")
def add(now: Now, like: int | None = None) -> HTMLResponse:
    scene = now.scene
    sheet: dict[str, Any] = {"side": scene.seats[-1].who.side if scene.seats else "party"}
    if like is not None:
        model = _seat(now, like).who
        name = next_number(scene, model.name)
        sheet = model.sheet.written() | {"name": name}
    hidden = like in scene.hidden
    return _dialog(
        "sheet", now, seat=None, sheet=sheet, hidden=hidden, initiative=flow.INITIATIVE_ROLL
    )


@router.post("/preview")
def preview(now: Now, sheet: dict[str, Any], who: str | None = None) -> HTMLResponse:
    """How a half-written sheet reads so far: a newcomer's, or the one that `who` would get."""
    sheet = {"name": "?", "side": "?"} | sheet
    try:
        if who is None:
            read = recruits(now.scene, sheet)[0]
        else:
            read = edited(now.scene, now.scene.seat(who), sheet)[0].who
    except BadInput as error:
        problems = [problem._replace(path=problem.path[1:]) for problem in error.problems]
        return _dialog("preview", now, who=None, problems=problems)
    return _dialog("preview", now, who=read)


@router.get("/rules")
def rules(now: Now) -> HTMLResponse:
    fields = type(now.scene.rules).model_json_schema(mode="serialization")["properties"]
    return _dialog("rules", now, choices={name: f.get("enum") for name, f in fields.items()})


@router.get("/players")
def players(site: TheSite, now: Now) -> HTMLResponse:
    links = [f"{base}/watch/{now.head.watch}" for base in site.addresses.shared]
    code = segno.make_qr(links[0], error="m").svg_inline(omitsize=True, light="#fff")
    elsewhere, lan = site.table.store.watched(now.head.watch) != now.head.id, site.addresses.lan
    return _dialog("players", now, links=links, code=Markup(code), lan=lan, elsewhere=elsewhere)


@router.get("/carry")
def carry(now: Now) -> HTMLResponse:
    game = now.scene.game.name
    examples = [name for name, (system, _) in example_games().items() if system == game]
    survivors = openings.survivors(now.scene)
    return _dialog("carry", now, survivors=survivors, examples=examples, key=new_token())


@router.get("/{name}")
def plain_dialog(now: Now, name: str) -> HTMLResponse:
    if name not in ("note", "fight", "keys"):
        raise NotFound("There is no such form.")
    return _dialog(name, now)
