"""A 24-System combatant's state, to and from a sheet's `state` field and in words."""

from typing import Any, NamedTuple

from buckler.core.fields import keyed
from buckler.core.memo import recent
from buckler.core.sheet import UNARMED
from buckler.core.words import choose, keyword, plain
from buckler.errors import BadInput, Problems, under
from buckler.games.twentyfour import body, limbs
from buckler.games.twentyfour.body import LIMBS, PLACES, Tracks
from buckler.games.twentyfour.build import Build, Gear
from buckler.games.twentyfour.conditions import HAMPERING, Status
from buckler.games.twentyfour.cover import INTEGRITY
from buckler.games.twentyfour.limbs import COVER, FREE, SPENT, Limbs
from buckler.games.twentyfour.sheet import Cover, Trait, TwentyFourState

ONCE_A_FIGHT: frozenset[Trait] = frozenset({"evasive", "tough", "unbowed"})


class State(NamedTuple):
    stamina: int
    wounds: Tracks
    gear: Gear
    limbs: Limbs
    status: Status


@recent
def intact(gear: Gear) -> frozenset[int]:
    """The slots of the items that aren't broken."""
    return frozenset([slot for slot, left in enumerate(gear) if left])


def tiredness(stamina: int) -> int:
    """T4."""
    return max(0, -stamina)


def read(build: Build, given: TwentyFourState) -> State:
    full, floor = build.sheet.stamina, build.rules.stamina_floor
    stamina = full if given.stamina is None else given.stamina
    problems = Problems()
    with problems.noting("stamina"):
        if not floor <= stamina <= full:
            raise BadInput(f"{stamina} is outside this combatant's range, {floor} to {full}.")
    with problems.noting():
        wounds = _read_wounds(build, given)
    with problems.noting():
        status = _read_status(build, given)
    with problems.noting():
        integrity = _read_integrity(build, given, given.cover or build.sheet.cover)
    Problems(dict.fromkeys(problems)).refuse()  # The status reads the integrities too.
    gear = tuple(map(integrity.get, build.items, build.gear))
    jobs = _read_limbs(build, given, wounds, status)
    return State(stamina, wounds, gear, jobs, status)


def _read_status(build: Build, given: TwentyFourState) -> Status:
    weapons = [*(weapon.name for weapon in build.sheet.weapons), UNARMED]
    with under("weapon"):
        weapon = choose(given.weapon or build.first_weapon, weapons, "weapon")
    with under("in_hand"):
        in_hand = given.in_hand and choose(given.in_hand, weapons, "weapon")
    if "grabbed" in given.conditions and not given.grabbed_by:
        raise BadInput("Say who holds it, with grabbed_by.", "conditions")
    if spare := [trait for trait in given.used if trait not in build.traits & ONCE_A_FIGHT]:
        raise BadInput(f"{spare[0]} is no once-a-fight trait of this sheet's.", "used")
    cover = given.cover or build.sheet.cover
    left = _read_integrity(build, given, cover).get(cover_key(build), INTEGRITY[cover])
    conditions, used = frozenset(given.conditions), frozenset(given.used)
    status = Status(weapon, cover, left, given.unaware, given.helpless, conditions, used=used)
    status = status._replace(in_hand=in_hand, uses=build.uses.read(given))
    return status._replace(attention=given.attention).held_by(given.grabbed_by)


def cover_key(build: Build) -> str:
    """A weapon of that name keeps the key."""
    return "the cover" if "cover" in map(keyword, build.items) else "cover"


def _read_wounds(build: Build, given: TwentyFourState) -> Tracks:
    wounds = given.wounds.written()
    for place in PLACES:
        most = body.capacity(build.marks).at(place)
        if place in wounds and not most:
            raise BadInput(f"This body has no {plain(place)} track.", "wounds", place)
        if wounds.get(place, 0) > most:
            raise BadInput(f"This track holds 0 to {most}, not {wounds[place]}.", "wounds", place)
    return Tracks(**wounds)


def _read_integrity(build: Build, given: TwentyFourState, cover: Cover) -> dict[str, int]:
    whole = {item: build.gear[slot] for item, slot in build.slots.items()}
    if INTEGRITY[cover]:
        whole[cover_key(build)] = INTEGRITY[cover]
    try:
        integrity = keyed(given.integrity, whole, "item on this sheet")
    except BadInput as error:
        raise error.under("integrity") from None
    for item, left in integrity.items():
        if left > whole[item]:
            raise BadInput(
                f"{left} is more than its full integrity of {whole[item]}.", "integrity", item
            )
        if not left and item == cover_key(build):
            raise BadInput("Broken cover is the next kind down: give that.", "integrity", item)
    return integrity


def _usual_limbs(build: Build, wounds: Tracks, status: Status) -> Limbs:
    return limbs.fresh(build.sheet.hold_cover, status, body.fitness(build.marks, wounds).working)


def _read_limbs(build: Build, given: TwentyFourState, wounds: Tracks, status: Status) -> Limbs:
    held = given.held.written()
    for field, named in (("spent", given.spent), ("held", held)):
        if not build.marks.main_arm and set(named) - {"legs"}:
            raise BadInput("This body has no arms.", field)
    if both := [limb for limb in given.spent if limb in held]:
        raise BadInput(f"The {plain(both[0])} can't be both spent and held.", "held", both[0])
    able = limbs.can_hold_cover(status, body.fitness(build.marks, wounds).working)
    if held.get("legs") == COVER and not able:
        hampers = " or ".join(sorted(HAMPERING))
        needs = f"an obstacle or structure, working legs, and not to be helpless, {hampers}"
        raise BadInput(f"Holding cover takes {needs}.", "held", "legs")
    usual = _usual_limbs(build, wounds, status)
    return usual._replace(**held, **dict.fromkeys(given.spent, SPENT))


def write(build: Build, state: State) -> dict[str, Any]:
    status = state.status
    usual = _usual_limbs(build, state.wounds, status)
    jobs = {limb: state.limbs.at(limb) for limb in LIMBS}
    worn = {
        item: state.gear[at] for item, at in build.slots.items() if state.gear[at] != build.gear[at]
    }
    if status.cover_integrity != INTEGRITY[status.cover]:
        worn[cover_key(build)] = status.cover_integrity
    fields = {
        "wounds": {place: n for place, n in state.wounds._asdict().items() if n},
        "integrity": worn,
        "spent": [limb for limb in LIMBS if jobs[limb] == SPENT],
        "held": {limb: jobs[limb] for limb in LIMBS if jobs[limb] not in (SPENT, usual.at(limb))},
        "weapon": status.weapon != build.first_weapon and status.weapon,
        "in_hand": status.in_hand,
        "cover": status.cover != build.sheet.cover and status.cover,
        "conditions": sorted(status.conditions - {"grabbed"}),
        "grabbed_by": status.grabbed_by,
        "used": sorted(status.used),
        "uses": build.uses.write(status.uses),
        "unaware": status.unaware,
        "helpless": status.helpless,
    }
    stamina = {} if state.stamina == build.sheet.stamina else {"stamina": state.stamina}
    attention = {} if status.attention else {"attention": False}
    return stamina | {field: value for field, value in fields.items() if value} | attention


def describe(build: Build, state: State) -> str:
    tired = f" (tired {tiredness(state.stamina)})" if state.stamina < 0 else ""
    parts = [f"stamina {state.stamina}/{build.sheet.stamina}{tired}"]
    for place, wounds, mark in zip(PLACES, state.wounds, build.marks, strict=True):
        if wounds:
            parts.append(f"{plain(place)} {wounds}/{mark} {body.word(place, wounds, mark)}")
    if not any(state.wounds):
        parts.append("unwounded")
    for item, slot in build.slots.items():
        left = state.gear[slot]
        parts.append(f"{item} {left}/{build.gear[slot]}" if left else f"{item} broken")
    for limb, job in zip(LIMBS, state.limbs, strict=True):
        if job != FREE:
            parts.append(f"{plain(limb)} {limbs.describe(job)}")
    parts += build.uses.describe(state.status.uses)
    status, whole = state.status, INTEGRITY[state.status.cover]
    if whole:
        left = status.cover_integrity
        parts.append(f"{status.cover} cover" + f" {left}/{whole}" * (left < whole))
    if build.sheet.concealment != "none":
        parts.append(f"{build.sheet.concealment} concealment")
    parts += sorted(status.conditions - {"grabbed"})
    parts += [f"grabbed by {status.grabbed_by}"] * bool(status.grabbed_by)
    parts += [f"{trait} used" for trait in sorted(status.used)]
    parts += ["attention spent"] * (not status.attention)
    parts += [word for word in ("unaware", "helpless") if getattr(state.status, word)]
    return ", ".join(parts)
