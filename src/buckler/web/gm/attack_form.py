"""The middle of the page: the attack that the game master is putting together."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any
from urllib.parse import urlencode

from buckler.core import morale, reach, steps
from buckler.core.chance import Roll
from buckler.core.exchange import in_the_open, read_orders
from buckler.core.orders import Orders
from buckler.core.terms import AnyAttack, Reach
from buckler.engine.exact.odds import Odds, OptionOdds, odds
from buckler.engine.exact.step_odds import step_odds
from buckler.engine.policies import footwork, habits
from buckler.errors import BucklerError, IllegalMove
from buckler.table.fights import Logged
from buckler.table.play import ground
from buckler.table.play.turns import check_orders, check_size, check_turn, unseen
from buckler.table.scene import Member, Scene
from buckler.table.scene.waiting import Wait, declared_option, rolls_by, waiting
from buckler.table.support import Wording
from buckler.web.gm import maneuver_form
from buckler.web.gm.maneuver_form import offers
from buckler.web.shared import forms

_ORDER = "orders."


@dataclass
class AttackForm:
    attacker: Member | None
    moment: str
    """Changes with the turn and with each of this attacker's attacks, which ends an older aim."""
    aimed: bool = False
    orders: dict[str, str] = field(default_factory=dict)
    rounds: str = ""
    """Over how many to show what lasts longest, if any."""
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

    usual: AnyAttack | None = None
    """Its attack without orders, on the likeliest target."""
    far: Mapping[int, str] = field(default_factory=dict)
    """By id, the targets who are out of reach, each with the reason."""
    ways: Sequence[ground.Way] = ()
    """The steps that it may take."""
    no_step: str | None = None
    """Why there are none, where the turn's step would still be to come."""
    habit: str | None = None
    """The place that its tactics would step to."""
    step: ground.Way | None = None
    """The contested step that is being weighed, in place of an attack."""

    def choose(self, defense: str) -> None:
        assert self.odds
        self.chosen = self.odds[defense]
        option = self.chosen.option
        self.rolls = rolls_by(option, "defender") if self.declared else option.chance.rolls

    @property
    def look_ahead(self) -> str:
        """The query that asks what lasts longest against this attack."""
        assert self.attacker and self.defender
        names = {"attacker": self.attacker.name, "defender": self.defender.name}
        made = dict(self.odds.attack.orders) if self.odds and self.attacker.who.at else {}
        return urlencode(names | self.orders | made | {"rounds": self.rounds})


def _moment(scene: Scene, log: Sequence[Logged], attacker: str | None) -> str:
    named = (each for each in scene.members if attacker in (each.identity, each.name))
    member = next(named, scene.current)
    entries = ((item.place, entry) for item in log for entry in reversed(item.entries))
    attacks = (
        place
        for place, entry in takewhile(lambda pair: pair[1].kind != "turn", entries)
        if entry.kind in ("hit", "miss") and member and entry.who[0] == member.id
    )
    turn = f"{scene.encounter.round}-{scene.current and scene.current.id}"
    stepped = bool(scene.encounter.turn and scene.encounter.turn.stepped)
    return f"{turn}-{next(attacks, 0)}" + "-stepped" * stepped


def attack_form(scene: Scene, log: Sequence[Logged], aim: Mapping[str, str]) -> AttackForm:
    """`aim` holds the fields of the attack's form. What no longer makes sense is explained."""
    if wait := waiting(scene):
        return _under_way(scene, wait, log, aim)
    now, named = scene.encounter, {aim[role] for role in ("attacker", "defender") if aim.get(role)}
    moved_on = aim.get("moment") not in (None, _moment(scene, log, aim.get("attacker")))
    if moved_on or not named <= {word for m in scene.members for word in (m.identity, m.name)}:
        aim = {}  # the fight has moved on, or one of them is gone
    moment = _moment(scene, log, aim.get("attacker"))
    if not now.round:
        return AttackForm(scene.current, moment)
    orders = {k.removeprefix(_ORDER): v for k, v in aim.items() if k.startswith(_ORDER) and v}
    attacker = scene[aim["attacker"]] if aim.get("attacker") else scene.current
    form = AttackForm(attacker, moment, bool(aim), orders, aim.get("rounds", ""))
    if attacker and attacker is scene.current and now.places:
        _steps(scene, form, attacker, aim.get("step"))
    if form.step:
        return form
    try:
        if attacker:
            side, index = in_the_open(attacker.who).side, scene.index(attacker)
            check_turn(scene, attacker)
            others = [each for each in scene.members if each is not attacker and not each.status]
            if not ground.usual_attack(now, index):
                raise IllegalMove(f"{attacker.name} has nothing to attack with.")
            form.far = {
                scene.members[n].id: why for n, why in ground.out_of_reach(now, index).items()
            }
            foes = {m.id for n, m in enumerate(scene.members) if now.are_enemies(index, n)}
            form.targets = sorted(
                others,
                key=lambda m: (
                    m.id not in foes,
                    scene.are_allied(m.who.side, side),
                    m.id in form.far,
                ),
            )
            favored = habits.targets(now, index, unseen(scene, attacker))
            form.favored = [scene.members[n] for n in favored]
            likeliest = [*favored, *map(scene.index, form.targets[:1]), None][0]
            form.usual = ground.usual_attack(now, index, likeliest)
            form.ways_in = maneuver_form.ways_in(attacker, form.targets)
            form.offers = maneuver_form.with_one_target(scene, attacker)
            if aim.get("defender"):
                form.maneuver = aim.get("maneuver") if now.game.maneuvers else None
                _weigh(scene, form, attacker, scene[aim["defender"]], aim.get("defense"))
    except BucklerError as error:
        form.refusal = str(error)
    return form


def _steps(scene: Scene, form: AttackForm, mover: Member, to: str | None) -> None:
    now, index = scene.encounter, scene.index(mover)
    form.ways = list(ground.ways(now))
    form.step = next((way for way in form.ways if way.to == to and way.odds.check), None)
    if form.step:
        fields = forms.fields(now.game.orders, "orders", scene.support.wording)
        form.fields = [fields[name] for name in now.game.orders.for_steps]
        try:
            orders = read_orders(now.game, form.orders).written()
            form.step = form.step._replace(odds=step_odds(now, mover.name, form.step.to, **orders))
        except BucklerError as error:
            form.refusal = str(error)
    if not morale.reason(now):
        form.habit = footwork.step(now, index, unseen=unseen(scene, mover))
    if now.turn and not now.turn.stepped and not now.turn.attacks_made:
        form.no_step = steps.why_not(now, index)


def _under_way(
    scene: Scene, wait: Wait, log: Sequence[Logged], aim: Mapping[str, str]
) -> AttackForm:
    # Each strike of an attack on several has a form of its own, so that no dice go on to the next.
    asked = (
        f"{item.place}" + f"-{done}" * bool(done)
        for item in log
        for done, entry in enumerate(item.entries)
        if entry.kind == "declared"
    )
    form = AttackForm(wait.attacker, f"declared-{next(asked, 0)}", declared=True)
    if aim.get("attacker") and aim.get("moment") in (None, _moment(scene, log, aim["attacker"])):
        form.refusal = "This attack is waiting on its choice. Answer it, or undo, before another."
    if wait.do == "roll":
        form.rolls = rolls_by(declared_option(scene), "attacker")
    elif wait.do == "defend" and scene.encounter.pending:
        form.aimed = aim.get("moment") == form.moment
        aim = aim if form.aimed else {}
        form.orders, form.rounds = scene.encounter.pending.orders.written(), aim.get("rounds", "")
        _weigh(scene, form, wait.attacker, wait.defender, aim.get("defense"))
    return form


def _not_here(
    scene: Scene, attacker: Member, defender: Member, orders: Orders, order: str
) -> str | None:
    """Why the places keep it from obeying one of these orders, in a few words."""
    now, who, index = scene.encounter, attacker.who, scene.index(attacker)
    if not now.places or order == "maneuver":
        return None
    target, plain = scene.index(defender), who.fighter.attack(who.state, orders)
    options = who.fighter.attacks(who.state, orders)
    made = next((each for each in options if reach.reaches(now, index, target, each)), None)
    if not made:
        why = "it is engaged" if plain.reach == Reach.FAR else "it doesn’t reach"
        return why if order == "weapon" else None
    wanted = dict(plain.orders).get(order)
    if dict(made.orders).get(order) != wanted:
        return "it is engaged" if reach.is_engaged(now, index) else "it isn’t engaged"
    stepped = dict(reach.as_made(now, index, made).orders).get(order) != wanted
    return "it has stepped" if stepped else None


def _as_possible(
    scene: Scene, attacker: Member, defender: Member, weapon: str | None, box: forms.Field
) -> forms.Field:
    """The box for one of the attacker's orders, as it can obey them with the weapon picked."""
    who, support, game = attacker.who, scene.support, scene.encounter.game
    if box.name not in support.own_orders or not box.shown:
        return box
    barred = {}
    for word in (option if isinstance(option, str) else option[0] for option in box.options):
        orders = read_orders(game, {"weapon": weapon, box.name: word})
        reason = support.why_not(who, orders).get(box.name)
        if reason := reason or _not_here(scene, attacker, defender, orders, box.name):
            barred[word] = reason
    if box.default in barred:
        orders = read_orders(game, {"weapon": weapon})
        made = who.fighter.attack(who.state, orders)
        with suppress(IllegalMove):
            made = reach.attack_on(
                scene.encounter, scene.index(attacker), scene.index(defender), orders
            )
        box = box._replace(default=dict(made.orders).get(box.name))
    return box._replace(barred=barred)


def _weigh(
    scene: Scene, form: AttackForm, attacker: Member, defender: Member, defense: str | None
) -> None:
    now, striker, target, support = scene.encounter, attacker.who, defender.who, scene.support
    usual_attack = ground.usual_attack(now, scene.index(attacker), scene.index(defender))
    weapon = usual_attack.weapon if usual_attack else ""
    weapons = dict.fromkeys([weapon, *striker.fighter.weapon_names])
    usual: Wording = {
        "orders.weapon": {"default": weapon, "options": [(name, name) for name in weapons]},
        "orders.unaware": {"default": "yes" if target.fighter.is_unaware(target.state) else "no"},
    }
    wordings = [support.wording, usual, support.orders(striker, target)]
    if form.maneuver:
        wordings.append(support.maneuver_orders(form.maneuver))
    form.offers = [] if form.declared else [*offers(scene, attacker, defender, form.orders)]
    orders = (
        maneuver_form.taken(scene, form.maneuver, form.orders) if form.maneuver else form.orders
    )
    fields = forms.fields(now.game.orders, "orders", *wordings).values()
    form.defender, form.fields = defender, [*fields]
    given = read_orders(now.game, orders)
    if not form.declared:
        picked = given.weapon or (weapon if now.places else None)
        form.fields = [_as_possible(scene, attacker, defender, picked, field) for field in fields]
        check_orders(attacker, given)
        orders = ground.as_it_reaches(now, striker.name, target.name, orders)
        given = read_orders(now.game, orders)
    check_size(scene, striker, target, given)
    found = form.odds = odds(now, striker.name, target.name, **orders)
    form.picked = defense in [option.defense for option in found.options]
    if defense is None or not form.picked:
        listed = target.fighter.priority is not None
        defense = habits.defend(striker, target, found.attack).defense if listed else found.greedy
    form.choose(defense)
