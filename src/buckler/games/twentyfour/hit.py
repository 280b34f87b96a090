"""T9: a hit, step by step. `soak` reads only stamina and gear, and `land` only wounds."""

from typing import NamedTuple

from buckler.core.terms import Step, Steps
from buckler.core.words import counted
from buckler.games.twentyfour import body, conditions, limbs, maneuvers
from buckler.games.twentyfour.attack import Force, Maneuver
from buckler.games.twentyfour.body import Limb, Place, Tracks
from buckler.games.twentyfour.build import ARMOR, Gear, InHand
from buckler.games.twentyfour.conditions import Status
from buckler.games.twentyfour.defenses import BLOCKS_WITH
from buckler.games.twentyfour.limbs import SPENT, Limbs
from buckler.games.twentyfour.maneuvers import Contest
from buckler.games.twentyfour.rules import TwentyFourRules
from buckler.games.twentyfour.sheet import Condition, Trait
from buckler.games.twentyfour.skills import RESULT_WORDS, Result

HEAVY_WOUNDS = 2
_UNATTENDED_LIMBS: tuple[Limb, ...] = ("main_arm", "legs", "off_arm")
BLOCKING_ARMS: dict[str, Limb] = {"off_arm": "off_arm", "main_arm": "main_arm"}
_MISSED = (Step("T2", "miss"),)


class Parry(NamedTuple):
    slot: int
    """The parrying weapon's place in the gear."""
    sure_footed: bool
    """Whether the legs work, and are neither spent nor hampered."""


Guard = Parry | str | None
"""What meets a hit in step 2: a parry, the item that blocks, or nothing."""


class Soaked(NamedTuple):
    stamina: int
    gear: Gear
    wounds: int
    footing_lost: bool
    used: frozenset[Trait]
    steps: Steps


class Wearer(NamedTuple):
    """All that steps 1 to 3 read of a sheet."""

    rules: TwentyFourRules
    converts: int
    items: tuple[str, ...]
    full_stamina: int


class _Soaking:
    """Scratch paper for steps 1 to 3, each of which sees what the one before it left."""

    def __init__(self, wearer: Wearer, stamina: int, gear: Gear, blow: Force, crit: Result) -> None:
        self.rules, self.items, self.blow, self.crit = wearer.rules, wearer.items, blow, int(crit)
        self.stamina, self.gear = stamina, list(gear)
        self.wear = self.crit * (2 if blow.property == "chopping" else 1)
        self.own, extra = blow.wounds, blow.extra(self.rules, self.crit)
        self.wounds = self.own + extra
        self.footing_lost = False
        self.used: set[Trait] = set()
        self.steps: list[Step] = []
        split = f" ({blow.wounds} + {extra} extra)" if extra else ""
        dealt = f"{RESULT_WORDS[crit]}: {counted(self.wounds, 'wound')}{split}"
        self.steps.append(Step("T9", dealt, "attacker"))
        if lost := self.tire(blow.crit_stamina if crit else blow.stamina):
            self.say(f"the blow drains {lost} stamina")

    def use(self, trait: Trait, does: str) -> None:
        self.used.add(trait)
        self.steps.append(Step("T13", f"{trait}: {does}"))

    def say(self, text: str) -> None:
        self.steps.append(Step("T9", text))

    def show(self, text: str) -> None:
        """Say what the defender's own state shows anyway, so that its player may read it."""
        self.steps.append(Step("T9", text, "defender"))

    def tire(self, points: int) -> int:
        """T4: lose stamina as far as the floor, and say how much that was."""
        lost = min(points, self.stamina - self.rules.stamina_floor)
        self.stamina -= lost
        return lost

    def wear_down(self, slot: int, points: int) -> None:
        if lost := min(points, self.gear[slot]):
            self.gear[slot] -= lost
            broken = "" if self.gear[slot] else " and breaks"
            self.show(f"the {self.items[slot]} loses {lost} integrity{broken}")

    def convert(self, slot: int, most: int) -> None:
        """Turn wounds into stamina and, past its floor, into the item's integrity (T4)."""
        item, wanted = self.items[slot], min(self.wounds, most)
        converted = self.tire(wanted)
        self.wounds -= converted
        if converted:
            self.show(f"the {item} converts {counted(converted, 'wound')} to stamina")
        if converted == wanted:
            return
        if self.rules.past_floor == "wounds":
            self.say(f"stamina is at its floor, so the {item} converts no more")
            return
        taken = min(wanted - converted, self.gear[slot])
        self.wounds -= taken
        told = f"stamina is at its floor, so the {item} itself takes {counted(taken, 'wound')}"
        self.steps.append(Step("T4", told))
        self.wear_down(slot, taken)

    def parry(self, parry: Parry) -> None:
        effect = self.blow.parry_effect or self.rules.parry_effect
        own = self.own
        if effect in ("weapon", "armor"):
            slot = parry.slot if effect == "weapon" else ARMOR
            deflected = min(own, self.gear[slot])
            self.say(f"the parry shifts {counted(deflected, 'wound')} to the {effect}")
            self.wear_down(slot, deflected)
        elif effect == "footing" and parry.sure_footed:
            deflected, self.footing_lost = own, True
            self.say(f"the parry turns {counted(own, 'wound')} aside, and the legs are spent")
        else:
            deflected = min(own, 1)
            self.say(f"the parry deflects {counted(deflected, 'wound')}")
        self.wounds -= deflected
        self.wear_down(parry.slot, self.wear)

    def block(self, item: str) -> None:
        rules = self.rules
        if item == "shield" and (free := min(self.wounds, rules.shield_free_wounds)):
            self.wounds -= free
            self.say(f"the shield absorbs {counted(free, 'wound')} for nothing")
        self.convert(BLOCKS_WITH[item], self.wounds)
        heavy = rules.heavy_wear if self.blow.wounds >= HEAVY_WOUNDS else 0
        self.wear_down(BLOCKS_WITH[item], self.wear + heavy)

    def armor(self, converts: int) -> None:
        if self.gear[ARMOR]:
            crushed = min(self.crit, converts) * (self.blow.property == "crushing")
            if crushed:
                self.say(f"crushing: the armor converts {crushed} fewer")
            self.convert(ARMOR, converts - crushed)
            self.wear_down(ARMOR, self.wear)
        if self.blow.property == "precision" and (bled := self.tire(self.crit)):
            self.say(f"precision: {bled} stamina bleeds away")


def guard(
    defense: str, held: InHand | None, working: frozenset[Limb], legs: str, hampered: bool
) -> Guard:
    if defense == "parry" and held and held.slot is not None:
        return Parry(held.slot, legs != SPENT and "legs" in working and not hampered)
    return defense if defense in BLOCKS_WITH else None


def soak(
    wearer: Wearer,
    stamina: int,
    gear: Gear,
    traits: frozenset[Trait],
    force: Force | None,
    guard: Guard,
    crit: Result,
) -> Soaked:
    """Steps 1 to 3, and T13: the wounds dealt, the defense, the armor, and the unused `traits`."""
    if force is None or crit is Result.MISS:
        return Soaked(stamina, gear, 0, False, frozenset(), _MISSED * bool(force))
    hit = _Soaking(wearer, stamina, gear, force, crit)
    if "evasive" in traits:
        evaded = min(1, hit.own)
        hit.own, hit.wounds = hit.own - evaded, hit.wounds - evaded
        hit.use("evasive", f"{counted(evaded, 'wound')} fewer")
    if isinstance(guard, Parry):
        hit.parry(guard)
    elif guard:
        hit.block(guard)
    if hit.wounds:
        hit.armor(wearer.converts)
    if hit.wounds and "tough" in traits:
        hit.wounds -= 1
        hit.use("tough", "1 wound fewer")
    if hit.wounds and "unbowed" in traits:
        regained = min(1, wearer.full_stamina - hit.stamina)
        hit.stamina += regained
        hit.use("unbowed", f"{regained} stamina comes back")
    if not hit.wounds:
        hit.show("no wound gets through")
    gear, used = tuple(hit.gear), frozenset(hit.used)
    return Soaked(hit.stamina, gear, hit.wounds, hit.footing_lost, used, tuple(hit.steps))


def blocked(marks: Tracks, wounds: Tracks, number: int, arm: Limb | None) -> int:
    """Step 4: how many wounds a blocking arm takes."""
    return min(number, marks.at(arm) - wounds.at(arm)) if arm else 0


def unattended_limb(marks: Tracks, wounds: Tracks) -> Place:
    return next((limb for limb in _UNATTENDED_LIMBS if wounds.at(limb) < marks.at(limb)), "core")


class Landed(NamedTuple):
    wounds: Tracks
    working: frozenset[Limb]
    steps: Steps


class Through(NamedTuple):
    """The wounds that have come through the armor."""

    number: int
    arm: Limb | None
    place: Place | None
    """None is a limb that nobody has chosen."""


def through(
    number: int, arm: Limb | None, crit: Result | Contest, place: Place | None
) -> Through | None:
    """`place` is the called or chosen one, if any."""
    by_crit: tuple[Place | None, ...] = ("core", None, "head")
    return Through(number, arm, place or by_crit[crit]) if number else None


def land(marks: Tracks, wounds: Tracks, hit: Through | None) -> Landed:
    """Steps 4 and 5."""
    steps: Steps = ()
    if hit:
        place = hit.place or unattended_limb(marks, wounds)
        taken = blocked(marks, wounds, hit.number, hit.arm)
        if hit.arm:
            wounds, steps = body.wound(marks, wounds, hit.arm, taken)
        wounds, landing = body.wound(marks, wounds, place, hit.number - taken)
        steps += landing
    return Landed(wounds, body.fitness(marks, wounds).working, steps)


class Marked(NamedTuple):
    status: Status
    steps: Steps = ()
    on_attacker: str | None = None


def mark(
    rules: TwentyFourRules,
    immune: frozenset[Condition],
    status: Status,
    used: frozenset[Trait],
    effect: Condition | Maneuver | None,
    result: Result | Contest,
) -> Marked:
    """After the last step: T12's condition, or all that a maneuver does."""
    status = status._replace(used=status.used | used)
    if isinstance(effect, Maneuver):
        if result < 0:
            return Marked(status, (Step("T14", "it fails"),))
        freed = maneuvers.FREED if effect.name == "break_free" else None
        return Marked(*maneuvers.succeed(rules, effect, status, result), freed)
    return (
        Marked(*conditions.gain(status, effect, immune, "T12"))
        if effect and result > 0
        else Marked(status)
    )


def limbs_after(jobs: Limbs, footing_lost: bool, status: Status, working: frozenset[Limb]) -> Limbs:
    return limbs.kept(jobs._replace(legs=SPENT) if footing_lost else jobs, status, working)
