"""From a record to its review."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from buckler.core import machine, morale
from buckler.core.position import Position
from buckler.engine import assumptions, choices, phrases
from buckler.engine.collector import collector_paused
from buckler.engine.estimates.policy import Policy
from buckler.engine.review.moves import Move, Record, Replay, Stretch, side_named, sides_of
from buckler.engine.review.positions import Fork, Score
from buckler.engine.review.result import (
    Choice,
    CombatantReview,
    Review,
    ReviewStep,
    best_and_costliest,
)
from buckler.engine.review.scoring import FightScorer
from buckler.engine.review.tallies import tallies
from buckler.engine.transitions.store import Progress

if TYPE_CHECKING:
    from buckler.engine.fight import Fight


_SHARE_OF_GAP = 0.2  # by which the largest of many estimated gaps tends to be too large


def review(fight: "Fight", side: str | None = None, *, progress: Progress | None = None) -> Review:
    """What each choice and each roll of a narrated fight did to one side's chance to win.

    By default that side is the players', or else the first.
    """
    side = side_named([fight.start], side, *fight.start.players_sides[:1])
    with collector_paused():
        reviewer = Reviewer(Record(fight.start, [Stretch(fight.answers)]), progress=progress)
        for done in reviewer.work():
            if progress:
                progress(done, len(reviewer.moves))
    return reviewer.so_far(side)


class _Outlook(NamedTuple):
    """The positions that one is scored by: itself, or the answers to a choice after a roll."""

    ends: list[Position]
    side: str = ""
    """The side that picks among them."""


def _outlook(position: Position) -> _Outlook:
    asked = machine.decision(position) if position.pending and position.pending.faces else None
    if not isinstance(asked, machine.ChooseEffect):
        return _Outlook([position])
    choice, attacker = asked.choice, asked.preview.attacker
    picks_best = choice.by == "attacker" and attacker.fighter.attacks_best
    answers = choice.answers if picks_best else [choice.answer]
    picked = (machine.apply(position, machine.Pick(answer))[0] for answer in answers)
    return _Outlook([end for each in picked for end in _outlook(each).ends], attacker.side)


def _options(position: Position) -> Sequence[machine.Answer]:
    asked = machine.decision(position)
    if isinstance(asked, machine.ChooseEffect):
        return [machine.Pick(answer) for answer in asked.choice.answers]
    return [way.answer for way in choices.ways(position)]


def _same(one: Position, other: Position) -> bool:
    """Whether two answers came to the same, as a habit's attack and its orders in full do."""
    if not (one.pending and other.pending):
        return one == other
    alike = one.pending._replace(orders=other.pending.orders) == other.pending
    return alike and machine.attack_under_way(one) == machine.attack_under_way(other)


def _fallen(position: Position) -> int:
    return sum(who.is_out for who in position.combatants)


class _Option(NamedTuple):
    answer: machine.Answer
    after: Position
    outlook: _Outlook


@dataclass
class _Step:
    """A move, with what is to be scored for it."""

    move: Move
    after: _Outlook
    others: list[_Option] = field(default_factory=list)
    moment: int = 0


class Reviewer:
    """Reviews one record, a part at a time. Without `costs` it scores no option passed over."""

    def __init__(
        self,
        record: Record,
        learned: Policy | None = None,
        progress: Progress | None = None,
        *,
        costs: bool = True,
    ) -> None:
        self._replay = replay = Replay(record)
        self._costs, self._progress = costs, progress
        self._scorer = FightScorer(replay.start, learned, progress)
        self._opening = _outlook(replay.start)
        self._steps: list[ReviewStep] = []
        # A turn that ends with nothing to do in it is nobody's choice.
        self.moves = [m for m in replay.moves if m.what != "pass" or choices.ways(m.before)]
        reached = replay.start, *(move.after for move in replay.moves)
        self._everyone = {who.name: who for now in reached for who in now.combatants}
        self.sides = sides_of(reached)

    def work(self) -> Iterator[int]:
        """Each time that more moves are reviewed, it gives how many are."""
        moments, waiting = [[Fork(self._opening.ends)]], []
        for move in self.moves:
            step = _Step(move, _outlook(move.after))
            if move.cause != "choice" or move.after.round != move.before.round:
                moments.append([])
            if move.cause == "choice" and self._costs:
                step.others = list(self._passed_over(move))
            step.moment = len(moments) - 1
            passed_over = [end for other in step.others for end in other.outlook.ends]
            chooser = move.who.side if move.who and not move.before.pending else None
            moments[-1].append(Fork(step.after.ends, passed_over, chooser))
            waiting.append(step)
            if self._progress:
                self._progress(0, None)
        for ready in self._scorer.score(moments):
            while len(self._steps) < len(waiting) and waiting[len(self._steps)].moment < ready:
                self._steps.append(self._reviewed(waiting[len(self._steps)]))
            if ready:
                yield len(self._steps)

    @staticmethod
    def _passed_over(move: Move) -> Iterator[_Option]:
        # F9: flight that morale calls for is no choice of best play's.
        if not (move.what == "flight" and morale.reason(move.before)):
            for answer in _options(move.before):
                after = machine.apply(move.before, answer)[0]
                if not _same(after, move.after):
                    yield _Option(answer, after, _outlook(after))

    def _score(self, outlook: _Outlook) -> Score:
        scores = (self._scorer.scores[end] for end in outlook.ends)
        return max(scores, key=lambda score: score.sides.get(outlook.side, 0.0))

    def _reviewed(self, step: _Step) -> ReviewStep:
        move, score, choice = step.move, self._score(step.after), None
        error = score.error
        if move.answer is not None and move.who:
            side = move.who.side
            choice = Choice(phrases.option(move.before, move.answer, move.after))
            scored = [each for each in step.others if each.outlook.ends[0] in self._scorer.scores]
            if others := [self._score(other.outlook) for other in scored]:
                worth = [other.sides.get(side, 0.0) for other in others]
                number = worth.index(max(worth))
                answer, after, _ = scored[number]
                lead = score.sides.get(side, 0.0) - max(worth)
                choice = Choice(choice.taken, phrases.option(move.before, answer, after), lead)
                error = max(error, others[number].error)
                error = error and max(error, _SHARE_OF_GAP * abs(lead))
        return ReviewStep(
            move.cause,
            move.what,
            move.text,
            max(1, move.before.round + (move.what == "initiative")),
            score.sides,
            0.0,
            error,
            move.who.name if move.who else None,
            choice,
            move.place,
            move.cause == "dice" and _fallen(step.after.ends[0]) > _fallen(move.before),
        )

    def so_far(self, side: str) -> Review:
        """The review of the moves that `work` has got through."""
        opening, steps = self._score(self._opening), tuple(self._steps)
        luck, made = defaultdict[str, float](float), defaultdict[str, list[ReviewStep]](list)
        before: Mapping[str, float] = opening.sides
        for move, step in zip(self.moves, steps, strict=False):
            if move.cause == "dice":
                for who in filter(None, (move.who, move.against)):
                    luck[who.name] += step.scores.get(who.side, 0.0) - before.get(who.side, 0.0)
            elif step.choice and step.who:
                made[step.who].append(step)
            before = step.scores
        done = tallies(self._replay.strikes)
        combatants = tuple(
            CombatantReview(name, who.side, done[name], luck[name], *best_and_costliest(made[name]))
            for name, who in self._everyone.items()
        )
        error = max([opening.error, *(step.error for step in steps)])
        assumes = assumptions.told(self._scorer.play)
        found = Review(side, self.sides, opening.sides, steps, combatants, error, assumes)
        return found.for_side(side)
