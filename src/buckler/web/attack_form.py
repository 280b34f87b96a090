"""The middle of the page: the attack that the game master is putting together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any
from urllib.parse import urlencode

from buckler.core.chance import Roll
from buckler.core.exchange import in_the_open, read_orders
from buckler.engine.exact.odds import Odds, OptionOdds, odds
from buckler.engine.policies import habits
from buckler.errors import BucklerError
from buckler.table.fights import Logged
from buckler.table.scene import Member, Scene
from buckler.table.support import Wording
from buckler.table.turns import check_size, check_turn, unseen
from buckler.table.waiting import Wait, declared_option, rolls_by, waiting
from buckler.web import forms, maneuver_form
from buckler.web.questions import DEFAULT_HORIZON

_ORDER = "orders."


@dataclass
class AttackForm:
    attacker: Member | None
    moment: str
    """Changes with the turn and with each of this attacker's attacks, which ends an older aim."""
    aimed: bool = False
    orders: dict[str, str] = field(default_factory=dict)
    rounds: str = str(DEFAULT_HORIZON)
    targets: list[Member] = field(default_factory=list)
    """Enemies first."""
    favored: list[Member] = field(default_factory=list)
    """Those whom its tactics would attack."""
    defender: Member | None = None
    fields: Sequence[forms.Field] = ()
    odds: Odds | None = None
    chosen: OptionOdds | None = None
    refusal: str | None = None
    maneuver: str | None = None
    """The one that is made in place of the attack."""
    offers: Sequence[maneuver_form.Offer] = ()
    ways_in: Mapping[int, str | None] = field(default_factory=dict)
    declared: bool = False
    """Whether the attack is under way, so that only its next step is open."""
    picked: bool = False
    """Whether the game master has picked a defense."""
    rolls: Sequence[Roll[Any]] = ()
    """Those whose real dice may be typed now."""

    @property
    def look_ahead(self) -> str:
        """The query that asks for advice on this attack."""
        assert self.attacker and self.defender
        names = {"attacker": self.attacker.name, "defender": self.defender.name}
        return urlencode(names | self.orders | {"rounds": self.rounds})


def _moment(scene: Scene, log: Sequence[Logged], attacker: str | None) -> str:
    member = next((each for each in scene.members if each.name == attacker), scene.current)
    entries = ((item.place, entry) for item in log for entry in reversed(item.entries))
    attacks = (
        place
        for place, entry in takewhile(lambda pair: pair[1].kind != "turn", entries)
        if entry.kind in ("hit", "miss") and member and entry.who[0] == member.id
    )
    return f"{scene.encounter.round}-{scene.current and scene.current.id}-{next(attacks, 0)}"


def attack_form(scene: Scene, log: Sequence[Logged], aim: Mapping[str, str]) -> AttackForm:
    """`aim` holds the fields of the attack's form. What no longer makes sense is explained."""
    if wait := waiting(scene):
        return _under_way(scene, wait, log, aim)
    now, named = scene.encounter, {aim[role] for role in ("attacker", "defender") if aim.get(role)}
    moved_on = aim.get("moment") not in (None, _moment(scene, log, aim.get("attacker")))
    if moved_on or not named <= {member.name for member in scene.members}:
        aim = {}  # the fight has moved on, or one of them has been removed or renamed
    moment = _moment(scene, log, aim.get("attacker"))
    if not now.round:
        return AttackForm(scene.current, moment)
    orders = {k.removeprefix(_ORDER): v for k, v in aim.items() if k.startswith(_ORDER) and v}
    attacker = scene[aim["attacker"]] if aim.get("attacker") else scene.current
    form = AttackForm(attacker, moment, bool(aim), orders, aim.get("rounds") or AttackForm.rounds)
    try:
        if attacker:
            side = in_the_open(attacker.who).side
            check_turn(scene, attacker)
            others = [each for each in scene.members if each is not attacker and not each.status]
            form.targets = sorted(others, key=lambda member: member.who.side == side)
            favored = habits.targets(now, scene.index(attacker), unseen(scene, attacker))
            form.favored = [scene.members[n] for n in favored]
            form.ways_in = maneuver_form.ways_in(attacker, form.targets)
            form.offers = maneuver_form.at_holder(scene, attacker)
            if aim.get("defender"):
                form.maneuver = aim.get("maneuver") if now.game.maneuvers else None
                _weigh(scene, form, attacker, scene[aim["defender"]], aim.get("defense"))
    except BucklerError as error:
        form.refusal = str(error)
    return form


def _under_way(
    scene: Scene, wait: Wait, log: Sequence[Logged], aim: Mapping[str, str]
) -> AttackForm:
    assert scene.encounter.pending
    asked = (item.place for item in log if item.entries[0].kind == "declared")
    form = AttackForm(wait.attacker, f"declared-{next(asked, 0)}", declared=True)
    if aim.get("attacker") and aim.get("moment") in (None, _moment(scene, log, aim["attacker"])):
        form.refusal = "This attack is waiting on its choice. Answer it, or undo, before another."
    if wait.do == "roll":
        form.rolls = rolls_by(declared_option(scene), "attacker")
    elif wait.do == "defend":
        form.aimed = aim.get("moment") == form.moment
        aim = aim if form.aimed else {}
        form.orders, form.rounds = (
            scene.encounter.pending.orders.written(),
            aim.get("rounds") or form.rounds,
        )
        _weigh(scene, form, wait.attacker, wait.defender, aim.get("defense"))
        assert form.chosen
        form.rolls = rolls_by(form.chosen.option, "defender")
    return form


def _weigh(
    scene: Scene, form: AttackForm, attacker: Member, defender: Member, defense: str | None
) -> None:
    now, striker, target, support = scene.encounter, attacker.who, defender.who, scene.support
    weapon = striker.fighter.attack(striker.state).weapon
    weapons = dict.fromkeys([weapon, *striker.fighter.weapon_names])
    usual: Wording = {
        "orders.weapon": {"default": weapon, "options": [(name, name) for name in weapons]},
        "orders.unaware": {"default": "yes" if target.fighter.is_unaware(target.state) else "no"},
    }
    wordings = [support.wording, usual, support.orders(striker, target)]
    if form.maneuver:
        wordings.append(support.maneuver_orders(form.maneuver))
    form.offers = [] if form.declared else list(maneuver_form.offers(scene, attacker, defender))
    orders = form.orders | ({"maneuver": form.maneuver} if form.maneuver else {})
    form.defender, form.fields = (
        defender,
        [*forms.fields(now.game.orders, "orders", *wordings).values()],
    )
    check_size(scene, striker, target, read_orders(now.game, orders))
    found = form.odds = odds(now, striker.name, target.name, **orders)
    form.picked = defense in [option.defense for option in found.options]
    if defense is None or not form.picked:
        listed = target.fighter.priority is not None
        defense = habits.defend(striker, target, found.attack).defense if listed else found.greedy
    form.chosen = found[defense]
    form.rolls = form.chosen.option.chance.rolls
