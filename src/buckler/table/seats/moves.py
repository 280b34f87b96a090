"""Which of the table's actions are a seat's own. It has no rule here but whose move it is."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from buckler.core import exchange, morale, steps
from buckler.core.exchange import read_orders
from buckler.core.game import Game
from buckler.core.words import choose, keyword
from buckler.errors import BadInput, under
from buckler.table.actions import read_action
from buckler.table.errors import Forbidden
from buckler.table.scene import Member
from buckler.table.scene.waiting import STEPS
from buckler.table.seats.view import Viewer

_MOVES = ("attack", "declare", "maneuver", *STEPS, "step", "flee", "next")


def read_move(game: Game, sent: object) -> dict[str, Any]:
    """The action in its one spelling, if it is of a kind that a seat ever makes."""
    do = sent.get("do") if isinstance(sent, Mapping) else None
    if not isinstance(do, str) or keyword(do) not in _MOVES:
        raise Forbidden(f"A seat can only make its own moves: {', '.join(_MOVES)}.")
    with under("action"):
        move = read_action(game, sent).written()
    if move["do"] == "maneuver":
        orders = move.get("orders", {}) | {"maneuver": move.pop("maneuver")}
        names = {"actor": "attacker", "target": "defender"}
        move = {names.get(k, k): v for k, v in move.items()} | {"do": "attack", "orders": orders}
    return move


def permitted(viewer: Viewer, move: dict[str, Any]) -> dict[str, Any]:
    """The action as the game master would send it."""
    do, wait = move["do"], viewer.wait
    if do == "choose" and wait and wait.do == "defend":
        do, move = "defend", {"do": "defend", "defense": move["answer"]}
    if not viewer.seat.may(do):
        raise Forbidden("The game master keeps this seat to defending.")
    if do in STEPS:
        if not wait or wait.do != do or not viewer.is_asked:
            raise Forbidden("The table isn't waiting for that from this seat.")
        if do == "defend" and not move.get("defense"):
            raise BadInput("Name the defense.", "defense")
        if do == "choose" and (targets := viewer.further_targets()) is not None:
            move = move | {"answer": targets[choose(move["answer"], targets, "target")].name}
        move = {field: value for field, value in move.items() if field != "ask"}
        return move | ({"ask": True} if do == "roll" else {})
    if not (acting := viewer.acting):
        raise Forbidden("That takes this seat's own turn, with no attack under way.")
    if do == "step":
        return _step(viewer, acting, move)
    if do == "flee":
        if not morale.reason(viewer.scene.encounter) or _meant(viewer, move["who"]) is not acting:
            raise Forbidden("A seat flees when its morale breaks. Otherwise ask the game master.")
        return {"do": "flee", "who": acting.name}
    if do != "next":
        return _attack(viewer, acting, move)
    if move.keys() - {"do"}:
        raise Forbidden("A seat ends its turn, and leaves the rest to the game master.")
    return move


def _step(viewer: Viewer, acting: Member, move: dict[str, Any]) -> dict[str, Any]:
    beyond: list[str] = [field for field in ("orders", "defense") if field in move]
    if beyond := beyond + ["the dice of a later roll"] * any(move.get("faces", ())[1:]):
        raise Forbidden(f"Not a seat's to give: {', '.join(beyond)}.")
    now, mover = viewer.scene.encounter, viewer.scene.index(acting)
    faces, move = move.get("faces", ())[:1], move | {"faces": (), "ask": True}
    with suppress(BadInput):  # the action itself refuses an unknown place
        to = now.place_named(move["to"])
        if any(faces) and not steps.why_not(now, mover, to):
            seen, real = (steps.contest(each, mover, to) for each in (viewer.seems, now))
            if seen:
                return move | {"faces": faces}
            if real:  # to refuse dice that don't fit would tell of a hidden guard
                exchange.fell(real.check, faces)
                move = move | {"faces": faces}
    return move


def _attack(viewer: Viewer, acting: Member, move: dict[str, Any]) -> dict[str, Any]:
    support = viewer.scene.support
    if "attacker" in move and _meant(viewer, move["attacker"]) is not acting:
        raise Forbidden("A seat attacks with the one whose turn it is.")
    if viewer.idle:
        raise Forbidden(f"{viewer.idle}.")
    with under("orders"):
        orders = read_orders(viewer.scene.encounter.game, move.get("orders", {})).written()
    # A phone and its advice offer all the fighter's actions, so the seat may give their orders.
    offered = acting.who.fighter.actions(acting.who.state)
    own = {*support.own_orders, *(order for action in offered for order, _ in action.orders)}
    beyond = [order for order in orders if order not in own]
    beyond += [name for name in move.get("choices", ()) if keyword(name) not in support.own_choices]
    beyond += ["the defense"] * ("defense" in move)
    beyond += ["the dice of a later roll"] * any(move.get("faces", ())[1:])
    if beyond:
        raise Forbidden(f"Not a seat's to give: {', '.join(beyond)}.")
    target = _target(viewer, acting, move["defender"], orders.get("maneuver"))
    move = move | {"attacker": acting.name, "defender": target.name}
    move["as_seen"] = True
    if "faces" in move:
        move["faces"] = move["faces"][:1]
    return move | ({"ask": True} if move["do"] == "declare" else {})


def _target(viewer: Viewer, acting: Member, name: str, maneuver: str | None) -> Member:
    """An action that has only one possible target can be made without seeing that one."""
    who = acting.who
    for action in who.fighter.actions(who.state) if who.related else ():
        only = viewer.only_target(acting, action)
        if only and action.maneuver == maneuver and keyword(viewer.name(only)) == keyword(name):
            return only
    return _meant(viewer, name)


def _meant(viewer: Viewer, name: str) -> Member:
    """The hidden, and the masked by their real names, are refused just as nobody would be."""
    for member in viewer.in_view:
        if keyword(viewer.name(member)) == keyword(name):
            return member
    raise Forbidden("Nobody of that name is in view.")
