"""The scores of all the positions of one played fight.

The solver is given the positions with the same combatants left together: first those that were
played, and then the options passed over, which lead to many more. Where the opening is too large
for it, it still takes the small endgames. `estimating.py` scores the rest.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from buckler.core.encounter import Encounter
from buckler.core.position import Position
from buckler.engine import assumptions, solvable
from buckler.engine.advice import Adviser
from buckler.engine.estimates.policy import Policy
from buckler.engine.exact.solve import solve
from buckler.engine.review.estimating import Estimator
from buckler.engine.review.positions import Fork, Moment, Score, Scores, in_runs, line_up
from buckler.engine.scores import Scorer
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge


class FightScorer:
    """`learned` is a study of the fight's opening, if one has been made."""

    def __init__(
        self, opening: Position, learned: Policy | None = None, progress: Progress | None = None
    ) -> None:
        self._opening, self._progress = opening, progress
        self.scores = Scores()
        self._played: set[int] = set()
        """The identities of the positions that the fight went through."""
        self._estimator = Estimator(opening, learned, self.scores, progress)

    @property
    def play(self) -> assumptions.Play:
        return assumptions.play_of(self._opening.present(), self._estimator.fallbacks)

    def score(self, moments: Sequence[Moment]) -> Iterator[int]:
        """Each time that more are ready, it gives how many of the first moments have scores."""
        going = []
        for position in (each for moment in moments for fork in moment for each in fork.positions):
            if position.over:
                self.scores[position] = Score(Adviser().standing(position).scores, 0.0)
            else:
                going.append(position)
        self._played = {id(each) for moment in moments for f in moment for each in f.reached}
        self._solve(going)
        yield from self._estimator.score([list(map(self._unsolved, each)) for each in moments])
        yield len(moments)

    def _unsolved(self, fork: Fork) -> Fork:
        reached, passed = ([p for p in each if p not in self.scores] for each in fork[:2])
        return fork._replace(reached=reached, passed_over=passed)

    def _solve(self, positions: Sequence[Position]) -> None:
        groups: dict[Hashable, list[Position]] = {}
        for run in in_runs(positions):
            key = line_up(run[0].fighting()), run[0].present().sides, bool(run[0].round)
            groups.setdefault(key, []).extend(run)
        # Before initiative there are many orders of turns to solve, so that group comes last.
        first, *later = sorted(groups.values(), key=lambda group: not group[0].round) or [[]]
        if first and self._solved_in_parts(first):
            for group in later:
                if not self._solved_in_parts(group) and not group[0].round:
                    self._solve_by_orders(group[0])
            return
        for group in reversed(later):
            if group[0].round and not self._solved(Scorer(), group, quick=True):
                break

    def _solved_in_parts(self, group: Sequence[Position]) -> bool:
        """Whether those of a group that were played could be solved."""
        scorer, played = Scorer(), [each for each in group if id(each) in self._played]
        if played and not self._solved(scorer, played):
            return False
        # Each earlier choice has more of the fight ahead of it, so none is tried after one fails.
        for options in reversed(list(in_runs(each for each in group if each not in self.scores))):
            if not self._solved(scorer, options):
                break
        return True

    def _solved(self, scorer: Scorer, group: Sequence[Position], quick: bool = False) -> bool:
        found, sides = scorer.exact(group, quick, self._progress), group[0].present().sides
        for position, row in zip(group, found.scores, strict=True) if found else ():
            self.scores.keep(position, sides, row, 0.0)
        return found is not None

    def _solve_by_orders(self, opening: Position) -> None:
        """One order at a time, as `solve` does, reaches further than all of them at once."""
        if isinstance(opening, Encounter) and solvable.may_solve(opening.fighting()):
            with suppress(TooLarge):
                found = solve(opening, "tactics", progress=self._progress)
                self.scores[opening] = Score(found.score, 0.0)
