"""A file's `turn`: how far a fight that is under way has come. The file is in turn order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any, TypeVar

from pydantic import Field

from buckler import limits
from buckler.core import machine
from buckler.core.chance import Faces
from buckler.core.fields import Listed, Model, Name, Switch, between
from buckler.core.position import Position, Turn
from buckler.errors import BadInput, IllegalMove

P = TypeVar("P", bound=Position)
Names = Annotated[tuple[Name, ...], Listed(limits.COMBATANTS)]
# A table's counts are never capped, so these may pass the limits on a sheet.
Made = Annotated[int, between(0, limits.FIGHTS)]

Face = Annotated[int, between(0, limits.FACES)]
Rolls = Annotated[tuple[Annotated[tuple[Face, ...], Listed()], ...], Listed()]


class WaitingAttack(Model):
    """An attack that has been declared, and waits for its defense, its dice or a choice."""

    attacker: Name
    defender: Name
    orders: dict[Name, Any] = Field(default_factory=dict)
    defense: Name | None = None
    faces: Rolls | None = Field(default=None, description="For each roll, once all are made.")
    choices: dict[Name, Name] = Field(default_factory=dict)
    typed: Rolls = Field(default=(), description="The real dice given so far, for each roll.")
    ask: Switch = Field(default=False, description="Whether to stop at a choice.")


class TurnField(Model):
    who: Name | None = Field(default=None, description="Whose turn has begun.")
    round: Annotated[int, between(1, limits.FIGHTS)] = 1
    attacks_made: Made = 0
    acted: Names | None = Field(default=None, description="Default: all who come before `who`.")
    delayed: dict[Name, Made] = Field(
        default_factory=dict, description="Turns that were put off, and the attacks made in each."
    )
    until_after: dict[Name, Name] = Field(
        default_factory=dict, description="Whose turn each of those is to follow."
    )
    listed: Names | None = Field(
        default=None, description="The order for `first` and `weakest`, if not the file's."
    )
    attack: WaitingAttack | None = Field(default=None, description="Only the table takes it up.")

    @classmethod
    def expand(cls, value: object) -> object:
        return {"who": value} if isinstance(value, str) else value


def read_turn(position: P, given: TurnField) -> P:
    def places(field: str, names: Mapping[str, int] | tuple[str, ...]) -> list[int]:
        try:
            return [position.index(name) for name in names]
        except BadInput as error:
            raise error.under(field) from None

    if given.who is None and given.acted is None:
        raise BadInput("Say whose turn it is.", "who")
    everyone = range(len(position.combatants))
    turn = Turn(places("who", (given.who,))[0], given.attacks_made) if given.who else None
    delayed = tuple(map(Turn, places("delayed", given.delayed), given.delayed.values()))
    under_way = [each.who for each in (turn, *delayed) if each]
    if len(set(under_way)) < len(under_way):
        raise BadInput("Nobody has two turns under way.", "delayed")
    acted = range(turn.who) if turn and given.acted is None else places("acted", given.acted or ())
    listed = list(everyone) if given.listed is None else places("listed", given.listed)
    if sorted(listed) != list(everyone):
        raise BadInput("Name every combatant once, or leave this out.", "listed")
    begun = replace(
        position,
        round=given.round,
        order=tuple(everyone),
        turn=turn,
        acted=frozenset(acted).difference(under_way),
        delayed=delayed,
    )
    for who, after in given.until_after.items():
        waits, awaited = places("until_after", (who, after))
        if waits == awaited or waits not in dict(delayed) or waits in dict(begun.awaited):
            raise BadInput("Only a delayed turn waits, and for one other.", "until_after", who)
        begun = begun.awaiting(waits, awaited)
    return machine.settle(begun.keeping(listed))[0]


def read_attack(position: P, given: WaitingAttack) -> P:
    """Take the attack's steps again, so that the rules check each of them."""
    attacker, defender = position.index(given.attacker), position.index(given.defender)
    try:
        declared = machine.Declare(defender, given.orders, attacker, given.choices)
        position = machine.apply(position, declared)[0]
        if given.defense and isinstance(machine.decision(position), machine.ChooseDefense):
            position = machine.apply(position, machine.Defend(given.defense))[0]
        if given.faces is not None:
            position = machine.apply(position, machine.Rolls(given.faces))[0]
    except IllegalMove as error:
        raise BadInput(str(error)) from None
    if not position.pending:
        raise BadInput("With these dice the attack is over, and waits for nothing.", "faces")
    return position


def write_attack(position: Position, typed: Sequence[Faces], ask: bool) -> dict[str, Any]:
    assert position.pending, "no attack is under way"
    attacker, defender, orders, defense, faces, choices = position.pending
    return WaitingAttack(
        attacker=position.combatants[attacker].name,
        defender=position.combatants[defender].name,
        orders=orders.written(),
        defense=defense,
        faces=faces,
        choices=dict(choices),
        typed=tuple(typed),
        ask=ask,
    ).written()


def write_turn(position: Position) -> dict[str, Any]:
    """The field for a file that lists the combatants in the position's turn order."""
    names, order, turn = [who.name for who in position.combatants], position.order, position.turn
    usual = order[: order.index(turn.who)] if turn else ()
    unusual = any(position.combatants[who].takes_turns for who in position.acted ^ set(usual))
    field: dict[str, Any] = {"who": names[turn.who]} if turn else {}
    field["round"] = position.round
    if turn and turn.attacks_made:
        field["attacks_made"] = turn.attacks_made
    if unusual or not turn:
        field["acted"] = [names[who] for who in order if who in position.acted]
    if position.delayed:
        field["delayed"] = {names[who]: made for who, made in position.delayed}
    if position.awaited:
        field["until_after"] = {names[who]: names[after] for who, after in position.awaited}
    if list(order) != sorted(order):
        field["listed"] = names
    return field
