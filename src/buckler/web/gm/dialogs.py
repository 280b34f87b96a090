"""The forms that open over the table."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from buckler.core.sheet import Sheet
from buckler.core.words import keyword
from buckler.errors import BadInput
from buckler.table.actions.roster import described, edited, read_sheet
from buckler.table.errors import NotFound
from buckler.table.fights import Moment
from buckler.table.play.initiative import has_initiative
from buckler.table.scene import Member, new_fight, weapons
from buckler.table.scene.identity import next_of
from buckler.web.gm import ground
from buckler.web.gm.pages import example_games, facing
from buckler.web.players.seats import list_seats
from buckler.web.shared import forms
from buckler.web.shared.site import Now, Site, TheSite
from buckler.web.shared.templating import page

router = APIRouter(prefix="/fights/{fight}/dialogs", include_in_schema=False)


def _dialog(name: str, now: Moment, **values: object) -> HTMLResponse:
    return page(f"gm/dialogs/{name}.html", **facing(now), **values)


def _member(now: Moment, number: int) -> Member:
    for member in now.scene.members:
        if member.id == number:
            return member
    raise NotFound("That combatant is no longer in this fight.")


def _fields(now: Moment, model: str) -> dict[str, forms.Field]:
    return forms.fields(getattr(now.scene.encounter.game, model), model, now.scene.support.wording)


@router.get("/combatant/{number}")
def combatant(now: Now, number: int) -> HTMLResponse:
    member, fields = _member(now, number), _fields(now, "sheet")
    rolls = has_initiative(now.scene, member)
    return _dialog("combatant", now, member=member, fields=fields, has_initiative=rolls)


def _sheet(now: Moment, fields: dict[str, forms.Field], **values: object) -> HTMLResponse:
    return _dialog("sheet", now, fields=fields, common=Sheet.model_fields, **values)


@router.get("/edit/{number}")
def edit(now: Now, number: int) -> HTMLResponse:
    member = _member(now, number)
    fields = _fields(now, "sheet")
    if "weapons" in fields:
        fields["weapons"] = fields["weapons"]._replace(identities=weapons.identities(member))
    return _sheet(now, fields, member=member, sheet=member.who.sheet.written())


@router.get("/add")
def add(
    now: Now,
    like: int | None = None,
    creature: str | None = None,
    side: str | None = None,
    count: str = "",
    hidden: bool = False,
) -> HTMLResponse:
    """`side`, `count` and `hidden` are what was entered before a `creature` was picked."""
    members = now.scene.members
    sheet: dict[str, Any] = {"side": members[-1].who.side if members else "party"}
    if creature:
        sheet = read_sheet(now.scene, {"creature": creature, "side": _foes(now)}).written()
        sheet |= {"copy_of": sheet["name"], "side": side or sheet["side"], "count": count}
    if like is not None:
        model = _member(now, like)
        sheet, hidden = (
            model.who.sheet.written() | {"copy_of": model.kind},
            like in now.scene.hidden,
        )
    if any(keyword(each.kind) == keyword(sheet.get("copy_of", "")) for each in members):
        sheet["name"] = next_of(sheet["copy_of"], now.scene.names_taken())
    return _sheet(now, _fields(now, "sheet"), member=None, sheet=sheet, hidden=hidden)


@router.get("/bestiary")
def bestiary(now: Now) -> HTMLResponse:
    return _dialog("bestiary", now, side=_foes(now))


def _foes(now: Moment) -> str:
    """The side that a creature most likely joins."""
    scene = now.scene
    return next((side for side in reversed(scene.foes) if side not in scene.party_sides), "foes")


@router.post("/preview")
def preview(now: Now, sheet: dict[str, Any], who: str | None = None) -> HTMLResponse:
    """How a half-written sheet reads so far: a newcomer's, or the one that `who` would get."""
    scene = now.scene
    try:
        sheet, claims = weapons.without_claims(sheet)
        read = read_sheet(scene, {"name": "?", "side": "?"} | sheet)
        shown = edited(scene, scene[who], read, claims)[0].who if who else described(scene, read)[0]
    except BadInput as error:
        return _dialog("preview", now, who=None, problems=[*map(forms.worded, error.problems)])
    return _dialog("preview", now, who=shown)


@router.get("/rules")
def rules(now: Now) -> HTMLResponse:
    return _dialog("rules", now, fields=_fields(now, "rules"))


@router.get("/teams")
def teams(now: Now) -> HTMLResponse:
    return _dialog("teams", now, teams=ground.teams(now.scene))


@router.get("/keys")
def keys(now: Now) -> HTMLResponse:
    orders = [field for field in _fields(now, "orders").values() if field.key]
    return _dialog("keys", now, orders=orders)


def _links(site: Site, path: str) -> list[str]:
    """A link at each of this computer's addresses."""
    return [base + path for base in site.addresses.shared]


def _sharing(name: str, site: Site, now: Moment, **values: object) -> HTMLResponse:
    elsewhere = site.fights.store.watched(now.head.watch) != now.head.id
    return _dialog(name, now, lan=site.addresses.lan, elsewhere=elsewhere, **values)


@router.get("/players")
def players(site: TheSite, now: Now) -> HTMLResponse:
    return _sharing("players", site, now, links=_links(site, f"/watch/{now.head.watch}"))


@router.get("/seats")
def seats(site: TheSite, now: Now) -> HTMLResponse:
    listed, scene = list_seats(site, now), now.scene
    seated = {identity for seat in listed for identity in seat.identities}
    free = [member for member in scene.members if member.identity not in seated]
    free.sort(key=lambda member: member.who.side not in scene.party_sides)
    shown = [(seat, _links(site, seat.link)) for seat in listed]
    return _sharing("seats", site, now, seats=shown, free=free)


@router.get("/carry")
def carry(now: Now) -> HTMLResponse:
    game = now.scene.encounter.game.name
    examples = [name for name, (system, _) in example_games().items() if system == game]
    survivors = new_fight.survivors(now.scene)
    return _dialog("carry", now, survivors=survivors, examples=examples)


@router.get("/{name}")
def plain_dialog(now: Now, name: str) -> HTMLResponse:
    if name not in ("note", "fight", "places"):
        raise NotFound("There is no such form.")
    return _dialog(name, now)
