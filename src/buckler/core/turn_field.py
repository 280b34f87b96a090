"""A file's `turn`: how far a fight that is under way has come. The file is in turn order."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from buckler import limits
from buckler.core import exchange, machine, strikes
from buckler.core.chance import Faces
from buckler.core.fields import Listed, Model, Name, Switch, between
from buckler.core.position import MoreTargets, P, Pending, Position, StepUnderWay, Turn
from buckler.errors import BadInput, IllegalMove, under

Names = Annotated[tuple[Name, ...], Listed(limits.COMBATANTS)]
# A table's counts are never capped, so these may pass the limits on a sheet.
Made = Annotated[int, between(0, limits.FIGHTS)]

Face = Annotated[int, between(0, limits.FACES)]
Rolls = Annotated[tuple[Annotated[tuple[Face, ...], Listed()], ...], Listed()]


class WaitingAttack(Model):
    """An attack that has been declared, and waits for its defense, its dice or a choice."""

    attacker: Name = Field(description="Who attacks.")
    defender: Name = Field(description="Who is attacked.")
    orders: dict[Name, Any] = Field(default_factory=dict, description="The attack's orders.")
    defense: Name | None = Field(default=None, description="The defense, once it is declared.")
    faces: Rolls | None = Field(
        default=None, description="The faces of each roll, once all of them are made."
    )
    choices: dict[Name, Name] = Field(
        default_factory=dict, description="The answers so far to what the dice left open."
    )
    typed: Rolls = Field(
        default=(), description="The real dice that have been given so far, for each roll."
    )
    ask: Switch = Field(
        default=False,
        description="Whether the table stops at a choice, in place of taking its default.",
    )


class WaitingStep(Model):
    """A contested step by whoever has the turn. It waits for its dice, or to stop or push."""

    to: Name = Field(description="The place that it is stepping to.")
    orders: dict[Name, Any] = Field(
        default_factory=dict, description="What the game master added to the roll."
    )
    faces: Rolls | None = Field(
        default=None, description="The faces of the roll that failed, once it has."
    )


class WaitingTargets(Model):
    """An attack on several that may go on to another target."""

    attacker: Name = Field(description="Who attacks.")
    orders: dict[Name, Any] = Field(default_factory=dict, description="The attack's orders.")
    struck: Names = Field(description="Its targets so far, with any whose strike is under way.")


class Queue(Model):
    """What is left to play of an action, after any strike that waits."""

    step: WaitingStep | None = Field(
        default=None,
        description="A step that waits for its roll, or for the choice to stop or push. Only the "
        "table takes it up.",
    )
    targets: WaitingTargets | None = Field(
        default=None,
        description="An attack on several that has more targets to come. Only the table takes it "
        "up.",
    )


class TurnField(Queue):
    who: Name | None = Field(
        default=None,
        description="Whose turn is under way. Between turns, leave this out and give `acted`.",
    )
    round: Annotated[int, between(1, limits.FIGHTS)] = Field(
        default=1, description="The number of the round."
    )
    attacks_made: Made = Field(
        default=0, description="How many attacks have been made in this turn."
    )
    stepped: Switch = Field(default=False, description="Whether it has stepped in this turn.")
    resumed: Switch = Field(default=False, description="Whether this turn was put off earlier.")
    acted: Names | None = Field(
        default=None,
        description="Those whose turn in this round is over. By default that is all who come "
        "before `who`.",
    )
    delayed: dict[Name, Made] = Field(
        default_factory=dict,
        description="Each who has put off its turn, with the number of attacks that it had made.",
    )
    delayed_after_step: Names = Field(
        default=(), description="Those among `delayed` who had already stepped."
    )
    until_after: dict[Name, Name] = Field(
        default_factory=dict,
        description="For each of `delayed`, whose turn it is to follow. By default it goes on at "
        "its own place in the order.",
    )
    listed: Names | None = Field(
        default=None,
        description="The order that the tactics `first` and `weakest` go by, if that is not the "
        "file's.",
    )
    attack: WaitingAttack | None = Field(
        default=None,
        description="An attack that waits for its defense, its dice or a choice. The table takes "
        "it up. Commands leave it out, and say so.",
    )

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
    so_far = given.attacks_made, given.stepped, given.resumed
    turn = Turn(places("who", (given.who,))[0], *so_far) if given.who else None
    stepped = places("delayed_after_step", given.delayed_after_step)
    delayed = tuple(
        Turn(who, made, who in stepped, resumed=True)
        for who, made in zip(places("delayed", given.delayed), given.delayed.values(), strict=True)
    )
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
        put_off = any(turn.who == waits for turn in delayed)
        if waits == awaited or not put_off or waits in dict(begun.awaited):
            raise BadInput("Only a delayed turn waits, and for one other.", "until_after", who)
        begun = begun.awaiting(waits, awaited)
    return machine.settle(begun.keeping(listed))[0]


def read_attack(position: P, given: WaitingAttack) -> P:
    """Take the strike's steps again, so that the rules check each of them.

    Its reach isn't checked, as a guard's attack and a further target may be out of it.
    """
    attacker, defender = position.index(given.attacker), position.index(given.defender)
    try:
        orders, choices = exchange.read_orders(position.game, given.orders), given.choices.items()
        position = strikes.begin(
            position, Pending(attacker, defender, orders, choices=tuple(choices))
        )
        if given.defense and isinstance(machine.decision(position), machine.ChooseDefense):
            position = machine.apply(position, machine.Defend(given.defense))[0]
        if given.faces is not None:
            position = machine.apply(position, machine.Rolls(given.faces))[0]
    except IllegalMove as error:
        raise BadInput(str(error)) from None
    if not position.pending:
        raise BadInput("With these dice the attack is over, and waits for nothing.", "faces")
    return position


def read_queue(position: P, given: Queue) -> P:
    """The position with its queue, which `machine.settle` ends if it can't go on."""
    queue: list[StepUnderWay | MoreTargets] = []
    with under("step"):
        if step := given.step:
            if not position.turn or given.targets:
                raise BadInput("A step waits only in a turn, and with no attack under way.")
            orders = exchange.read_orders(position.game, step.orders)
            to = position.place_named(step.to)
            queue.append(StepUnderWay(position.turn.who, to, orders, step.faces))
    with under("targets"):
        if more := given.targets:
            if not more.struck:
                raise BadInput("Name its first target.", "struck")
            orders = exchange.read_orders(position.game, more.orders)
            struck = tuple(map(position.index, more.struck))
            queue.append(MoreTargets(position.index(more.attacker), orders, struck))
    return position.but(queue=tuple(queue))


def write_queue(position: Position) -> dict[str, Any]:
    """Plain data for `Queue`."""
    names, found = [who.name for who in position.combatants], {}
    for entry in position.queue:
        orders = entry.orders.written()
        if isinstance(entry, StepUnderWay):
            found["step"] = WaitingStep(to=entry.to, orders=orders, faces=entry.faces).written()
        else:
            struck, attacker = tuple(names[who] for who in entry.struck), names[entry.attacker]
            more = WaitingTargets(attacker=attacker, orders=orders, struck=struck)
            found["targets"] = more.written()
    return found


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
    odd = (position.acted ^ set(usual)).intersection(position.taking_part())
    unusual = any(position.combatants[who].takes_turns for who in odd)
    field: dict[str, Any] = {"who": names[turn.who]} if turn else {}
    field["round"] = position.round
    if turn:
        field |= {name: value for name, value in turn._asdict().items() if name != "who" and value}
    if unusual or not turn:
        field["acted"] = [names[who] for who in order if who in position.acted]
    if position.delayed:
        field["delayed"] = {names[each.who]: each.attacks_made for each in position.delayed}
    if stepped := [names[each.who] for each in position.delayed if each.stepped]:
        field["delayed_after_step"] = stepped
    if position.awaited:
        field["until_after"] = {names[who]: names[after] for who, after in position.awaited}
    if list(order) != sorted(order):
        field["listed"] = names
    return field
