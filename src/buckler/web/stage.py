"""The middle of the page: the attack that the game master is putting together."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlencode

from buckler.core.exchange import in_the_open
from buckler.engine.exact.odds import Odds, OptionOdds, odds
from buckler.engine.policies import habits
from buckler.errors import BucklerError
from buckler.table import flow
from buckler.table.exchanges import on_the_field, squared_up
from buckler.table.scene import Scene, Seat
from buckler.web.questions import DEFAULT_HORIZON

_ORDER = "orders."


@dataclass
class Stage:
    attacker: Seat | None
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


def stage(scene: Scene, aim: Mapping[str, str]) -> Stage:
    """`aim` holds the fields of the attack's form. What no longer makes sense is explained."""
    named = {aim[role] for role in ("attacker", "defender") if aim.get(role)}
    if not named <= {seat.name for seat in scene.seats}:
        aim = {}  # one of them has been removed or renamed since
    orders = {k.removeprefix(_ORDER): v for k, v in aim.items() if k.startswith(_ORDER) and v}
    shown = Stage(scene.current, orders, aim.get("rounds") or str(DEFAULT_HORIZON))
    if not scene.round or scene.pending:
        return shown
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
