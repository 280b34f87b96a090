"""The middle of the page: the attack that the game master is putting together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import urlencode

from buckler.core.exchange import in_the_open
from buckler.engine.exact.odds import Odds, OptionOdds, odds
from buckler.engine.policies import habits
from buckler.errors import BucklerError
from buckler.table import flow
from buckler.table.exchanges import on_the_field, squared_up
from buckler.table.fights import Logged
from buckler.table.scene import Scene, Seat
from buckler.web.questions import DEFAULT_HORIZON

_ORDER = "orders."


@dataclass
class Stage:
    attacker: Seat | None
    moment: str
    """Changes with the turn and with each of this attacker's attacks, which ends an older aim."""
    aimed: bool = False
    orders: dict[str, str] = field(default_factory=dict)
    rounds: str = str(DEFAULT_HORIZON)
    targets: list[Seat] = field(default_factory=list)
    """Enemies first."""
    favored: list[Seat] = field(default_factory=list)
    """Those whom its tactics would attack."""
    defender: Seat | None = None
    odds: Odds | None = None
    chosen: OptionOdds | None = None
    refusal: str | None = None

    @property
    def look_ahead(self) -> str:
        """The query that asks for advice on this attack."""
        assert self.attacker and self.defender
        names = {"attacker": self.attacker.name, "defender": self.defender.name}
        return urlencode(names | self.orders | {"rounds": self.rounds})


def _moment(scene: Scene, log: Sequence[Logged], attacker: str | None) -> str:
    seat = next((seat for seat in scene.seats if seat.name == attacker), scene.current)
    entries = ((item.place, entry) for item in log for entry in reversed(item.entries))
    attacks = (
        place
        for place, entry in takewhile(lambda pair: pair[1].kind != "turn", entries)
        if entry.kind in ("hit", "miss") and seat and entry.who[0] == seat.id
    )
    return f"{scene.round}-{scene.turn}-{next(attacks, 0)}"


def stage(scene: Scene, log: Sequence[Logged], aim: Mapping[str, str]) -> Stage:
    """`aim` holds the fields of the attack's form. What no longer makes sense is explained."""
    named = {aim[role] for role in ("attacker", "defender") if aim.get(role)}
    moved_on = aim.get("moment") not in (None, _moment(scene, log, aim.get("attacker")))
    if moved_on or not named <= {seat.name for seat in scene.seats}:
        aim = {}  # the fight has moved on, or one of them has been removed or renamed
    moment = _moment(scene, log, aim.get("attacker"))
    orders = {k.removeprefix(_ORDER): v for k, v in aim.items() if k.startswith(_ORDER) and v}
    if not scene.round or scene.pending:
        waiting = "This attack is waiting on its choice. Answer it, or undo, before another."
        return Stage(scene.current, moment, refusal=waiting if named else None)
    rounds = aim.get("rounds") or str(DEFAULT_HORIZON)
    shown = Stage(scene.current, moment, bool(aim), orders, rounds)
    try:
        if aim.get("attacker"):
            shown.attacker = on_the_field(scene, aim["attacker"])
        if attacker := shown.attacker:
            in_the_open(attacker.who)
            others = [s for s in scene.present if s is not attacker and not s.who.is_out]
            shown.targets = sorted(others, key=lambda seat: seat.who.side == attacker.who.side)
            shown.favored = flow.targets(scene, attacker)
            if aim.get("defender"):
                shown.defender = on_the_field(scene, aim["defender"])
                _weigh(scene, shown, attacker.name, shown.defender.name, aim.get("defense"))
    except BucklerError as error:
        shown.refusal = str(error)
    return shown


def _weigh(scene: Scene, shown: Stage, attacker: str, defender: str, defense: str | None) -> None:
    known = scene.game.orders.model_fields
    orders = {name: value for name, value in shown.orders.items() if name in known}
    squared_up(scene, attacker, defender, orders)
    found = shown.odds = odds(scene.encounter, attacker, defender, **orders)
    if defense not in [option.defense for option in found.options]:
        defense = found.greedy
        if found.defender.fighter.priority is not None:
            defense = habits.defend(found.attacker, found.defender, found.attack).defense
    shown.chosen = found[defense or found.greedy]
