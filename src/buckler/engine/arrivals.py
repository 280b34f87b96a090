"""Q7: one fight, played for a party that arrives at it in many different states.

Best play is exact where all those starts can be solved. Otherwise it is learned from some of the
arrivals themselves, since a study of a fresh party says little of how a hurt one should play.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from buckler.core.encounter import Encounter
from buckler.core.position import Position
from buckler.core.words import keyword
from buckler.engine import assumptions, best, solvable, study_cache
from buckler.engine.estimates import policy
from buckler.engine.estimates.policy import Policy
from buckler.engine.rng import fight_seed
from buckler.engine.sampling.walk import Route
from buckler.engine.simulation import varied
from buckler.engine.simulation.varied import Ended, Parties
from buckler.engine.transitions.store import Numbers, Progress

_STUDY_SHARE = 0.6  # of the progress
_MOST_STARTS = 200
_LEAST_EFFORT = 0.1
_OTHER_FOES = 3
"""A study that goes on from another fight's has more to learn than one of a like fight."""


class Stage:
    """A fight, and the names of those in it who arrive in states of their own."""

    def __init__(
        self,
        encounter: Encounter,
        members: Sequence[str],
        learned: Policy | None,
        tell: Callable[[float], None],
    ) -> None:
        """`learned` is what the party's earlier fights taught, which a study goes on from.

        `tell` is told the share of the work that is done, and may raise to stop it.
        """
        self._encounter, self._members = encounter.present(), members
        self.learned, self._tell, self._done = learned, tell, 0.0
        self.doubt = 0.0
        self.play: assumptions.Play = {}
        """How each side played. This and `doubt` are known once it has been played."""

    def fights(self, parties: Parties, scouts: int, seed: int, scouts_seed: int) -> Ended:
        """Play a fight for each row. A member whose state is None takes no part in it.

        The last rows are `scouts`, which best play is learned from. Their dice are their own.
        """
        count, ended = len(parties.rows), Ended.blank(parties)
        for number, (rows, present) in enumerate(self._groups(parties)):
            fight, share = self._with_only(present), len(rows) / count
            places = [fight.index(self._members[member]) for member in present]
            theirs = Parties([parties.states[n] for n in present], parties.rows[:, present])
            asked, scouting = rows[rows < count - scouts], rows[rows >= count - scouts]
            effort = max(_LEAST_EFFORT, len(scouting) / max(1, scouts)) if number else 1.0
            way = self._way(fight, places, theirs[rows], theirs[scouting], effort, share)
            self._done += _STUDY_SHARE * share
            learned = way if isinstance(way, Policy) else None
            self.doubt += share * learned.doubt if learned else 0
            fallbacks = learned.fallbacks if learned else None
            self.play = self.play or assumptions.play_of(fight, fallbacks)
            player = way.player(fight) if isinstance(way, Policy) else way
            for some, dice in ((asked, seed), (scouting, scouts_seed)):
                dice = fight_seed(dice, number) if number else dice
                found = varied.play(
                    fight, places, theirs[some], player, dice, lambda n: self._played(n / count)
                )
                ended.take(some, present, found)
        return ended

    def _played(self, share: float) -> None:
        self._done += (1 - _STUDY_SHARE) * share
        self._tell(self._done)

    def _groups(self, parties: Parties) -> Iterator[tuple[Numbers, list[int]]]:
        """The rows that can share one cast, with the members who are in it. The fullest go first.

        One who arrives out can lie in the fight unheeded, unless somebody's morale would count it.
        """
        everyone = self._encounter.combatants
        ours = [self._encounter[name] for name in self._members]
        sides, names = {who.side for who in ours}, set(map(keyword, self._members))
        heeded = any(
            keyword(flee.leader or "") in names or (flee.fallen and who.side in sides)
            for who in everyone
            if (flee := who.sheet.tactics.flee)
        )

        def there(member: int) -> Numbers:
            is_out = ours[member].fighter.is_out
            return parties.mapped(member, lambda s: s is not None and not (heeded and is_out(s)))

        marks = np.column_stack([there(member) for member in range(len(ours))])
        casts, which = np.unique(marks, axis=0, return_inverse=True)
        for cast in sorted(range(len(casts)), key=lambda cast: -casts[cast].sum()):
            if casts[cast].any():
                yield np.flatnonzero(which == cast), np.flatnonzero(casts[cast]).tolist()

    def _with_only(self, present: Sequence[int]) -> Encounter:
        gone = {name for n, name in enumerate(self._members) if n not in present}
        everyone = enumerate(self._encounter.combatants)
        kept = [n for n, who in everyone if who.name not in gone]
        return self._encounter.keeping(kept) if gone else self._encounter

    def _way(
        self,
        fight: Encounter,
        places: Sequence[int],
        parties: Parties,
        scouts: Parties,
        effort: float,
        share: float,
    ) -> Route | Policy | None:
        """None is by habit."""
        if not fight.anyone_plays_best:
            return None

        def studying(done: int, total: int | None) -> None:
            self._tell(self._done + _STUDY_SHARE * share * (done / total if total else 0))

        distinct = Parties(parties.states, np.unique(parties.rows, axis=0))
        way: Route | Policy | None
        if len(distinct.rows) == 1 and next(distinct.positions(fight, places)) == fight:
            way = best.work_out(fight, progress=studying)
        elif not (way := solvable.route(fight, starts=distinct.positions(fight, places))):
            sample = (scouts if len(scouts.rows) else parties)[:_MOST_STARTS]
            way = self._learn(fight, list(sample.positions(fight, places)), effort, studying)
        if isinstance(way, Policy) and effort == 1:
            self.learned = way
        return way

    def _learn(
        self, fight: Encounter, arrivals: Sequence[Position], effort: float, progress: Progress
    ) -> Policy:
        like = self.learned
        effort *= _OTHER_FOES if like else 1
        states = [[who.fighter.write_state(who.state) for who in a.combatants] for a in arrivals]
        asked = policy.SEED, effort, like and like.fingerprint(), states
        return study_cache.remembered(
            fight, asked, lambda: policy.learn_from([fight, *arrivals], like, effort, progress)
        )
