"""The 24-System at the table."""

from typing import Any, ClassVar, cast

from buckler.core.combatant import Combatant
from buckler.core.terms import Steps
from buckler.core.words import choose, plain
from buckler.errors import IllegalMove, under
from buckler.games.twentyfour import attack, body, catalogue, limbs
from buckler.games.twentyfour.body import LIMBS, PLACES, Place, Tracks
from buckler.games.twentyfour.conditions import CONDITIONS, Status
from buckler.games.twentyfour.cover import INTEGRITY
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.limbs import COVER, FREE
from buckler.games.twentyfour.maneuvers import KNOCKDOWN_MARGIN, barred
from buckler.games.twentyfour.orders import TwentyFourOrders
from buckler.games.twentyfour.sheet import Weapon
from buckler.games.twentyfour.state import ONCE_A_FIGHT, cover_key, intact, tiredness
from buckler.games.twentyfour.table_actions import ACTIONS, build_of
from buckler.table.combatants import in_state, state_of
from buckler.table.support import (
    Condition,
    Gauge,
    Glance,
    Part,
    TableSupport,
    Track,
    Wording,
    Written,
    looks,
    merged,
    tags,
    uses,
)

STAMINA = "stamina"
_MANEUVERS = (
    (
        "shove",
        "h",
        f"Takes away all cover, and by {KNOCKDOWN_MARGIN} or more knocks prone. "
        "Spends an arm and the legs.",
    ),
    ("grapple", "g", "Takes away all cover, and grabs. Spends an arm."),
    ("break_free", "q", "Ends the hold. Spends the legs."),
    ("reposition", "i", "Turns total cover into a structure. Spends nothing."),
    ("break_cover", "z", "A focused attack, whose wounds come off the cover’s integrity."),
)
_STRUCK = {
    "main_arm": "Once this arm is disabled, the target can’t attack or parry with a held weapon.",
    "off_arm": "Once this arm is disabled, the target can’t use a two-handed weapon, and a shield "
    "takes its main arm.",
    "legs": "Once its legs are disabled, the target can’t dodge or hold cover.",
    "core": "Enough wounds here put the target out.",
}


def _shelters(who: Combatant) -> list[str]:
    shelters = {"cover": who.state.status.cover, "concealment": build_of(who).sheet.concealment}
    return [f"{kind} {shelter}" for shelter, kind in shelters.items() if kind != "none"]


def _bearing(who: Combatant) -> tuple[str, ...]:
    return ("tired",) * bool(tiredness(who.state.stamina)) + tags(who)


class TwentyFourTable(TableSupport):
    actions = ACTIONS
    choices = ("parry_effect", "limb")
    own_orders = ("weapon", "style", "called", "maneuver")
    own_choices = ("limb",)
    defenses: ClassVar[dict[str, str]] = {
        "parry": "turns part of a hit aside",
        "shield": "takes wounds as stamina",
        "object": "takes wounds as stamina",
        "off_arm": "that arm takes the wounds",
        "main_arm": "that arm takes the wounds",
    }
    greedy_aim = "the fewest wounds, then the least stamina and wear"
    lasting = (STAMINA, "wounds", "integrity", "weapon", "conditions")
    conditions = tuple(CONDITIONS)
    maiming = "lost_limbs"
    terrain = ("cover", "concealment", "object")
    wear = "integrity"
    held = ("weapon", "in_hand")
    wording: ClassVar[Wording] = {
        **{f"sheet.{skill}": {"hint": "0 to 6"} for skill in ("melee", "ranged", "athletics")},
        **{
            f"sheet.{item}": {"title": f"{item.capitalize()}: yes, or its integrity", "hint": "no"}
            for item in ("shield", "object")
        },
        "sheet.hold_cover": {"title": "Holds cover with the legs"},
        "sheet.body": {"title": "Body: the wounds that stop each part, or 0 for no such part"},
        "sheet.weapons.#.name": {"hint": "sword, bow, or your own"},
        "sheet.weapons.#.stamina": {"title": "Drains stamina"},
        "sheet.weapons.#.on_crit": {
            "title": "On a critical, in place of extra wounds",
            "options": (),
        },
        "sheet.weapons.#.on_crit.condition": {"hint": "none"},
        "sheet.weapons.#.on_crit.extra": {"title": "Extra wounds"},
        "sheet.weapons.#.on_crit.stamina": {"title": "Drains instead"},
        "sheet.immune": {"title": "Immune to being"},
        "sheet.tactics.called": {"title": "Calls shots at"},
        "sheet.tactics.defense": {"hint": "best, greedy, or parry, shield"},
        **{
            f"sheet.state.{field}": {"shown": False}
            for field in ("spent", "held", *held, "cover", "conditions", "grabbed_by", "used")
        },
        "sheet.state.attention": {"shown": False},
        "sheet.weapons.#.reach": {"title": "Reach: guards its place"},
        "orders.maneuver": {"shown": False},
        **{f"maneuver.{name}": {"key": key, "hint": does} for name, key, does in _MANEUVERS},
        **{f"limb.{place}": {"hint": does} for place, does in _STRUCK.items()},
        "orders.style": {"key": "s"},
        "orders.called": {"key": "c", "title": "Called shot"},
        "orders.leverage": {"key": "l"},
        "orders.pressure": {"key": "p"},
        "orders.cover": {"key": "v"},
        "orders.concealment": {"key": "o"},
        "facts.traits": {"keywords": True},
        "facts.dc_melee": {"title": "DC against melee"},
        "facts.dc_ranged": {"title": "DC against ranged"},
    }

    def glance(self, who: Combatant) -> Glance:
        build, state = build_of(who), who.state
        jobs = {limb: limbs.describe(j) for limb, j in state.limbs._asdict().items() if j != FREE}
        parts = tuple(
            Part(place, wounds, mark, body.word(place, wounds, mark), jobs.get(place, ""))
            for place, wounds, mark in zip(PLACES, state.wounds, build.marks, strict=True)
        )
        gear = (Gauge(item, state.gear[at], build.gear[at]) for item, at in build.slots.items())
        words = _shelters(who)
        held = cast(TwentyFourFighter, who.fighter).in_hand(state)
        if held and [weapon.name for weapon in build.sheet.weapons] not in ([], [held.weapon.name]):
            words.append(held.weapon.name + " in hand" * (held.slot is not None))
        worst = max((part for part in parts if part.mark), key=lambda p: p.wounds / p.mark)
        gauges = [Gauge(STAMINA, state.stamina, build.sheet.stamina), *gear]
        gauges += [Gauge(track.label, track.value, track.fresh) for track in uses(who)]
        once = (trait for trait in build.sheet.traits if trait in ONCE_A_FIGHT)
        gauges += [Gauge(trait, int(trait not in state.status.used), 1) for trait in once]
        if whole := INTEGRITY[state.status.cover]:
            gauges.append(Gauge(cover_key(build), state.status.cover_integrity, whole))
        seems = looks(worst.mark - worst.wounds, worst.mark)
        return Glance(None, tuple(gauges), parts, (*words, *_bearing(who)), seems)

    def outward(self, who: Combatant) -> tuple[str, ...]:
        return (*_shelters(who), *_bearing(who))

    def seen_shelter(self, who: Combatant, aim: Any) -> str | None:
        if maneuver := aim.setting.maneuver:
            return barred(maneuver, who.state.status, frozenset())
        return who.fighter.shelter(who.state, aim)

    def suffered(self, who: Combatant) -> list[Condition]:
        others = {relation.name: other for relation, other in who.related.items()}
        return [
            Condition(name, effect.does, effect.ends, others.get(name, ""))
            for name, effect in CONDITIONS.items()
            if name in who.state.status.conditions
        ]

    def with_condition(self, who: Combatant, name: str, other: str | None) -> Combatant:
        if name in build_of(who).immune:
            raise IllegalMove(f"{who.name} is immune to being {name}.")
        had = state_of(who).get("conditions", [])
        return self.patched(who, {"grabbed_by": other} if other else {"conditions": [*had, name]})

    def without_condition(self, who: Combatant, name: str) -> Combatant:
        """Legs that came free stay so until its turn starts."""
        if self.relation(who, name):
            return super().without_condition(who, name)
        status = who.state.status._replace(conditions=who.state.status.conditions - {name})
        return who.with_state(who.state._replace(status=status))

    def lasting_state(self, who: Combatant) -> Written:
        state, behind = super().lasting_state(who), ("object", cover_key(build_of(who)))
        lasting = {
            "integrity": {k: n for k, n in state.get("integrity", {}).items() if k not in behind},
            "conditions": [name for name in state.get("conditions", ()) if CONDITIONS[name].lasts],
        }
        return {field: value for field, value in (state | lasting).items() if value or value == 0}

    def health(self, who: Combatant) -> list[Track]:
        places = zip(PLACES, who.state.wounds, body.capacity(build_of(who).marks), strict=True)
        return [Track(("wounds", at), plain(at), n, 0, room) for at, n, room in places if room]

    def tracks(self, who: Combatant) -> list[Track]:
        build, state = build_of(who), who.state
        stamina = state.stamina, build.sheet.stamina, build.rules.stamina_floor
        gear = (
            Track((self.wear, item), item, state.gear[at], build.gear[at])
            for item, at in build.slots.items()
        )
        return [Track((STAMINA,), STAMINA, *stamina), *self.health(who), *gear, *uses(who)]

    def why_out(self, who: Combatant) -> str:
        if body.vitals(build_of(who).marks, who.state.wounds).down:
            return "the wounds to its core or head have reached their mark"
        return "it has no working arm, and no unbroken weapon of 0 hands"

    def places(self, who: Combatant) -> list[str]:
        return list(dict.fromkeys(["core", *(t.path[1] for t in self.health(who)), STAMINA]))

    def harm(self, who: Combatant, amount: int, place: str | None) -> tuple[Combatant, Steps]:
        with under("place"):
            place = choose(place or "core", (*PLACES, STAMINA), "place")
        if place == STAMINA or amount < 0:
            found = [
                track for track in self.tracks(who) if track.path in ((place,), ("wounds", place))
            ]
            return self.patched(who, found[0].written(found[0].lost + amount)) if found else who, ()
        marks, state = build_of(who).marks, who.state
        wounds, steps = body.wound(marks, state.wounds, cast(Place, place), amount)
        jobs = state.limbs.slacken(body.fitness(marks, wounds).working)
        return who.with_state(state._replace(wounds=wounds, limbs=jobs)), steps

    def patched(self, who: Combatant, changes: Written) -> Combatant:
        state = state_of(who)
        if changes.get("cover") not in (None, who.state.status.cover):
            state.get("integrity", {}).pop(cover_key(build_of(who)), None)
        state = merged(state, changes)
        if "held" in changes:
            return in_state(who, state | {"held": changes["held"]})
        return in_state(who, self.fit(who, who, state))

    def fit(self, old: Combatant, fresh: Combatant, state: Written) -> Written:
        build, state = build_of(fresh), dict(state)
        if build_of(old).sheet.cover != build.sheet.cover:
            state.pop("cover", None)
        cover, was = state.get("cover") or build.sheet.cover, old.state.status
        if old is not fresh:
            state["used"] = sorted(was.used & build.traits)
            if cover == was.cover and was.cover_integrity:
                state = merged(state, {"integrity": {cover_key(build): was.cover_integrity}})
            for field in self.held:
                if state.get(field) not in fresh.fighter.weapon_names:
                    state.pop(field, None)
            if not build.marks.main_arm:
                state["spent"] = [limb for limb in state.get("spent", ()) if limb == "legs"]
        working = body.fitness(build.marks, Tracks(**state.get("wounds", {}))).working
        conditions = frozenset(state.get("conditions", ()))
        status = Status("", cover, 0, helpless=state.get("helpless", False), conditions=conditions)
        holds = limbs.can_hold_cover(status.held_by(state.get("grabbed_by")), working)
        free = set(LIMBS if build.marks.main_arm else ["legs"]).difference(state.get("spent", ()))
        held = state.get("held", {}).items()
        return state | {
            "held": {at: job for at, job in held if at in free and (holds or job != COVER)}
        }

    def renamed(self, old: Any, new: Any) -> Any:
        """A sword that is given the name axe is replaced by the catalogue's axe."""
        if new.name in catalogue.WEAPONS:
            return None if old.name in catalogue.WEAPONS else new
        given = {field: getattr(new, field) for field in new.model_fields_set}
        return Weapon.read(catalogue.WEAPONS.get(old.name, {}) | given)

    def in_hand(self, who: Combatant) -> str:
        held = cast(TwentyFourFighter, who.fighter).in_hand(who.state)
        return held.weapon.name if held else ""

    def why_not(self, attacker: Combatant, orders: TwentyFourOrders) -> dict[str, str]:
        build, state, reasons = build_of(attacker), attacker.state, {}
        if orders.maneuver in (None, "break_cover") and (
            spent := super().why_not(attacker, orders)
        ):
            return spent
        fit, used = body.fitness(build.marks, state.wounds), attacker.fighter.attack(state, orders)
        named = attacker.fighter.weapon_named(orders.weapon)
        if named not in (None, used.weapon) and orders.maneuver in (None, "break_cover"):
            broken = named in build.slots and not state.gear[build.slots[named]]
            arm = "off arm" if "main_arm" in fit.working else "main arm"
            disabled = f"the {arm} is disabled" if build.marks.main_arm else "it takes an arm"
            reasons["weapon"] = "it is broken" if broken else disabled
        if orders.style == "full":
            held = build.in_hand(None, used.weapon, fit.working, intact(state.gear))
            if reason := attack.readiness(held, fit, 0, 0, state.status.conditions).no_full_attack:
                reasons["style"] = f"it {reason}"
        return reasons

    def own_part(self, aim: Any) -> Any:
        return aim._replace(pressure=0)

    def orders(self, attacker: Combatant, defender: Combatant) -> Wording:
        tactics, parts = build_of(attacker).sheet.tactics, self.glance(defender).parts
        there = (part.place for part in parts if part.mark and part.word != "Missing")
        style, places = tactics.attack, list(dict.fromkeys([tactics.called, "none", *there]))
        return {
            "orders.style": {"default": "focused" if style in ("hold", "best") else style},
            "orders.called": {"default": tactics.called, "options": places},
            "orders.cover": {"default": defender.state.status.cover},
            "orders.concealment": {"default": build_of(defender).sheet.concealment},
        }

    def maneuver_orders(self, maneuver: str) -> Wording:
        unused = ["style", "called", "cover", "concealment"]
        unused += {"break_cover": ["unaware"], "reposition": ["unaware", "weapon"]}.get(
            maneuver, ["weapon"]
        )
        return {f"orders.{order}": {"shown": False} for order in unused}
