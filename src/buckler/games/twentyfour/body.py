"""T3: five wound tracks."""

from typing import Literal, NamedTuple, get_args

from buckler.core.memo import recent
from buckler.core.terms import Step, Steps, Toll
from buckler.core.words import counted, plain

Place = Literal["head", "core", "main_arm", "off_arm", "legs"]
Limb = Literal["main_arm", "off_arm", "legs"]
PLACES: tuple[Place, ...] = get_args(Place)
LIMBS: tuple[Limb, ...] = get_args(Limb)


class Tracks(NamedTuple):
    """A number for each place: its wounds, or its mark."""

    head: int = 0
    core: int = 0
    main_arm: int = 0
    off_arm: int = 0
    legs: int = 0

    def at(self, place: Place) -> int:
        return self[PLACES.index(place)]

    def plus(self, place: Place, wounds: int) -> "Tracks":
        counts = list(self)
        counts[PLACES.index(place)] += wounds
        return Tracks(*counts)


class Fitness(NamedTuple):
    """All that most rules need to know of a body's wounds."""

    working: frozenset[Limb]
    wounded: frozenset[Limb]
    """Those that work, but with a wound."""


class Vitals(NamedTuple):
    health: int
    """F6: the core's wounds left before its mark."""
    down: bool
    """T10: the core or the head has reached its mark."""


@recent
def capacity(marks: Tracks) -> Tracks:
    """The most wounds that each track holds."""
    arm = marks.main_arm + 1 if marks.main_arm else 0
    return Tracks(marks.head, marks.core + 1, arm, arm, marks.legs * 2)


def fitness(marks: Tracks, wounds: Tracks) -> Fitness:
    working = {limb for limb in LIMBS if wounds.at(limb) < marks.at(limb)}
    if not marks.legs:
        working.add("legs")
    return Fitness(frozenset(working), frozenset(limb for limb in working if wounds.at(limb)))


def vitals(marks: Tracks, wounds: Tracks) -> Vitals:
    health = max(0, marks.core - wounds.core)
    return Vitals(health, not health or 0 < marks.head <= wounds.head)


def toll(marks: Tracks, wounds: Tracks) -> Toll:
    words = {place: word(place, wounds.at(place), marks.at(place)) for place in PLACES}
    missing = sum(1 << n for n, limb in enumerate(LIMBS) if words[limb] == "Missing")
    return Toll(words["core"] == "Dead", missing)


def word(place: Place, wounds: int, mark: int) -> str:
    """The author's worst word that applies to a track, or nothing if it is unhurt."""
    if place == "head":
        scale = [("Unconscious", mark), ("Sensory Damage", 2), ("Injured", 1)]
    elif place == "core":
        scale = [("Dead", mark + 1), ("Dying", mark), ("Failing", 3), ("Wounded", 1)]
    else:
        missing = max(5, mark) if place == "legs" else mark + 1
        scale = [("Missing", missing), ("Disabled", mark), ("Injured", 1)]
    return next((name for name, least in scale if wounds >= max(least, 1)), "")


def wound(marks: Tracks, wounds: Tracks, place: Place, number: int) -> tuple[Tracks, Steps]:
    """Put wounds on a place. What it can't hold goes to the core, and past that is lost."""
    steps = []
    for track in dict.fromkeys((place, "core")):
        taken = number and min(number, capacity(marks).at(track) - wounds.at(track))
        if taken:
            wounds = wounds.plus(track, taken)
            number -= taken
            now = word(track, wounds.at(track), marks.at(track))
            spill = f", as the {plain(place)} can't take more" if track != place else ""
            text = f"{counted(taken, 'wound')} to the {plain(track)}{spill}: {now}"
            steps.append(Step("T3", text))
    if number:
        steps.append(Step("T3", f"{counted(number, 'wound')} past the core's limit, lost"))
    return wounds, tuple(steps)
