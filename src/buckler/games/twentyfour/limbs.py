"""T5: each limb is free, spent, or held for one job."""

from collections.abc import Iterable
from typing import NamedTuple

from buckler.core.words import plain
from buckler.games.twentyfour.body import LIMBS, Limb
from buckler.games.twentyfour.conditions import Status

FREE = "free"
SPENT = "spent"
COVER = "cover"


class Limbs(NamedTuple):
    main_arm: str = FREE
    off_arm: str = FREE
    legs: str = FREE

    def at(self, limb: Limb) -> str:
        return self[LIMBS.index(limb)]

    def commit(self, jobs: Iterable[tuple[str, str]]) -> "Limbs":
        """Give limbs their jobs. One that is spent stays so until its owner's turn."""
        now = self._asdict()
        return self._replace(**{limb: job for limb, job in jobs if now[limb] != SPENT})

    def slacken(self, working: frozenset[Limb]) -> "Limbs":
        """A disabled limb has no job, so disabled legs lose their cover."""
        return Limbs(*(self.at(limb) if limb in working else FREE for limb in LIMBS))


def can_hold_cover(status: Status, working: frozenset[Limb]) -> bool:
    able = "legs" in working and not status.hampered and not status.helpless
    return able and status.cover in ("obstacle", "structure")


def fresh(hold_cover: bool, status: Status, working: frozenset[Limb]) -> Limbs:
    """The limbs as a turn, or the fight, starts."""
    return Limbs(legs=COVER if hold_cover and can_hold_cover(status, working) else FREE)


def kept(limbs: Limbs, status: Status, working: frozenset[Limb]) -> Limbs:
    """Without the jobs that they can no longer do."""
    if limbs.legs == COVER and not can_hold_cover(status, working):
        limbs = limbs._replace(legs=FREE)
    return limbs.slacken(working)


def hindrance(limbs: Limbs, working: frozenset[Limb], limb: Limb, defense: str) -> str | None:
    """Why a limb can't serve this defense, if so. Legs held for cover may still dodge."""
    subject = "the legs are" if limb == "legs" else f"the {plain(limb)} is"
    job = limbs.at(limb)
    if limb not in working:
        return f"{subject} disabled"
    if job == SPENT:
        return f"{subject} spent"
    if job not in (FREE, COVER, defense):
        return f"{subject} {describe(job)}"
    return None


def describe(job: str) -> str:
    if job in (FREE, SPENT):
        return job
    return f"held for {'blocking' if job in LIMBS else job}"
