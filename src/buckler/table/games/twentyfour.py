"""The 24-System at the table."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, cast, get_args

from buckler.core.combatant import Combatant
from buckler.core.game import Steps
from buckler.core.words import keyword, plain
from buckler.games.twentyfour import body, catalogue, limbs
from buckler.games.twentyfour.body import LIMBS, PLACES, Place, Tracks
from buckler.games.twentyfour.build import Build
from buckler.games.twentyfour.fighter import TwentyFourFighter
from buckler.games.twentyfour.limbs import COVER, FREE
from buckler.games.twentyfour.sheet import Body, Concealment, Cover, Property, Style, Weapon
from buckler.games.twentyfour.state import tiredness
from buckler.table.games.kit import Gauge, Glance, Kit, Part, caught_out, looks, wear
from buckler.table.muster import in_state, state_of

STAMINA = "stamina"


def build_of(who: Combatant) -> Build:
    return cast(TwentyFourFighter, who.fighter).build


class TwentyFourKit(Kit):
    template = "twentyfour"
    words: ClassVar[Mapping[str, Sequence[object]]] = {
        "places": PLACES,
        "limbs": LIMBS,
        "styles": get_args(Style),
        "covers": get_args(Cover),
        "concealments": get_args(Concealment),
        "properties": get_args(Property),
        "armors": tuple(catalogue.ARMOR),
        "weapons": tuple(catalogue.WEAPONS),
        "marks": tuple(Body()),
    }
    greedy_aim = "the fewest wounds, then the least stamina and wear"
    keeps_weapon_in_hand = True
    terrain = ("cover", "concealment", "object")

    def glance(self, who: Combatant) -> Glance:
        build, state = build_of(who), who.state
        jobs = {limb: job for limb, job in state.limbs._asdict().items() if job != FREE}
        parts = tuple(
            Part(
                place,
                wounds,
                mark,
                body.word(place, wounds, mark),
                limbs.describe(jobs[place]) if place in jobs else "",
            )
            for place, wounds, mark in zip(PLACES, state.wounds, build.marks, strict=True)
        )
        gear = (Gauge(item, state.gear[at], build.gear[at]) for item, at in build.slots.items())
        tags = [
            f"{kind} {shelter}"
            for shelter in ("cover", "concealment")
            if (kind := getattr(build.sheet, shelter)) != "none"
        ]
        held = cast(TwentyFourFighter, who.fighter).in_hand(state.wounds, state.gear)
        carried = [weapon.name for weapon in build.sheet.weapons]
        if held and carried not in ([], [held.weapon.name]):
            tags.append(held.weapon.name + " in hand" * (held.slot is not None))
        if tiredness(state.stamina):
            tags.append("tired")
        worst = max((part for part in parts if part.mark), key=lambda p: p.wounds / p.mark)
        return Glance(
            None,
            (Gauge(STAMINA, state.stamina, build.sheet.stamina), *gear),
            parts,
            (*tags, *caught_out(who)),
            looks(worst.mark - worst.wounds, worst.mark),
        )

    def tracks(self, who: Combatant) -> dict[str, Gauge]:
        build, state = build_of(who), who.state
        floor = build.rules.stamina_floor
        places = zip(PLACES, state.wounds, body.capacity(build.marks), strict=True)
        return {
            STAMINA: Gauge(STAMINA, state.stamina - floor, build.sheet.stamina - floor),
            **{place: Gauge(plain(place), room - n, room) for place, n, room in places},
            **{wear(i): Gauge(i, state.gear[at], build.gear[at]) for i, at in build.slots.items()},
        }

    def damaged(self, fresh: Combatant, lost: Mapping[str, int]) -> dict[str, Any]:
        build = build_of(fresh)
        return {
            STAMINA: build.sheet.stamina - lost[STAMINA],
            "wounds": {place: lost[place] for place in PLACES if lost[place]},
            "integrity": {i: build.gear[at] - lost[wear(i)] for i, at in build.slots.items()},
        }

    def why_out(self, who: Combatant) -> str:
        if body.is_down(build_of(who).marks, who.state.wounds):
            return "the wounds to its core or head have reached their mark"
        return "it has no working arm, and no unbroken weapon of 0 hands"

    def renamed(self, old: Any, new: Any) -> Any:
        if new.name not in catalogue.WEAPONS:
            given = {field: getattr(new, field) for field in new.model_fields_set}
            new = Weapon.read(catalogue.WEAPONS.get(old.name, {}) | given)
        elif old.name in catalogue.WEAPONS:
            return None
        return new if (new.hands, new.range) == (old.hands, old.range) else None

    def fit(self, fresh: Combatant, state: dict[str, Any]) -> dict[str, Any]:
        build = build_of(fresh)
        has, items = LIMBS if build.marks.main_arm else ("legs",), build.slots
        fitted = state | {
            "wounds": state.get("wounds", {}),
            "integrity": {
                item: n for item, n in state.get("integrity", {}).items() if item in items
            },
            "spent": [limb for limb in state.get("spent", ()) if limb in has],
            "held": {limb: job for limb, job in state.get("held", {}).items() if limb in has},
        }
        return _losing_cover(build, fitted)

    def patched(
        self, who: Combatant, state: dict[str, Any], changes: dict[str, Any]
    ) -> dict[str, Any]:
        merged = state | changes
        for field in ("wounds", "integrity"):
            given = {keyword(name): value for name, value in changes.get(field, {}).items()}
            kept = {keyword(name): value for name, value in state.get(field, {}).items()}
            merged[field] = kept | given
        if "held" in changes:
            return merged
        spent = merged.get("spent", ())
        held = {limb: job for limb, job in state.get("held", {}).items() if limb not in spent}
        return _losing_cover(build_of(who), merged | {"held": held})

    def lasting(self, state: dict[str, Any]) -> dict[str, Any]:
        return {field: state[field] for field in (STAMINA, "wounds", "integrity") if field in state}

    def harm(self, who: Combatant, amount: int, place: str | None) -> tuple[Combatant, Steps]:
        state, track = who.state, cast(Place, place or "core")
        steps: Steps = ()
        if place == STAMINA:
            build = build_of(who)
            stamina = min(state.stamina - amount, build.sheet.stamina)
            state = state._replace(stamina=max(stamina, build.rules.stamina_floor))
        elif amount > 0:
            marks = build_of(who).marks
            wounds, steps = body.wound(marks, state.wounds, track, amount)
            jobs = state.limbs.slacken(body.fitness(marks, wounds).working)
            state = state._replace(wounds=wounds, limbs=jobs)
        else:
            healed = min(-amount, state.wounds.at(track))
            state = state._replace(wounds=state.wounds.plus(track, -healed))
        return in_state(who, self.fit(who, state_of(who.with_state(state)))), steps


def _losing_cover(build: Build, state: dict[str, Any]) -> dict[str, Any]:
    """Let go of cover that can no longer be held."""
    working = body.fitness(build.marks, Tracks(**state["wounds"])).working
    if limbs.can_hold_cover(build.sheet, working) and not state.get("helpless"):
        return state
    return state | {"held": {limb: job for limb, job in state["held"].items() if job != COVER}}
