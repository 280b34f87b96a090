"""The process that studies fights. It answers roughly at once, and sharply when it has time."""

import pickle
import time
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from random import Random

from cachetools import LRUCache

import buckler
from buckler.core import machine
from buckler.core.encounter import Encounter
from buckler.engine import assumptions
from buckler.engine.advice import Adviser
from buckler.engine.best import BestPlay
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Study
from buckler.engine.solvable import sooner_solved
from buckler.engine.transitions.store import Progress
from buckler.errors import BucklerError
from buckler.games import FRAIL
from buckler.table import limits
from buckler.table.advice import ways
from buckler.table.advice.questions import Advice, Ask, Question, Reply, Standing, as_studied
from buckler.table.play.dice import FairDice
from buckler.table.play.turns import check_size, passed_over, unseen
from buckler.table.scene import Scene
from buckler.table.storage.stored import restored

_PATIENCE = 0.5  # seconds of solving, before a rough answer is given meanwhile


class _Stale(Exception):
    """Raised through the engines, to stop work that something else should go before."""


def _cast(now: Encounter) -> Hashable:
    everyone = tuple((who.name, who.side, who.fighter) for who in now.present().combatants)
    return now.rules, everyone, now.places, now.teams


@dataclass
class _Fight:
    adviser: Adviser = field(default_factory=Adviser)
    stand_in: Adviser = field(default_factory=Adviser)
    """Answers while the other is in the middle of long work."""
    studied: Hashable = None
    """The cast that the adviser has done its full work on."""
    solved: bool = False
    learned: tuple[Hashable, Policy] | None = None
    """The latest cast and policy, unless the fight is solved."""
    play: BestPlay | None = None


@dataclass(eq=False)
class _Job:
    ask: Ask
    scene: Scene
    cast: Hashable
    answered: bool = False

    @property
    def is_solved_first(self) -> bool:
        """Whether to solve it before any rough answer, which would take longer."""
        return self.ask.question is not None and sooner_solved(self.scene.encounter)


class Student:
    def __init__(self, line: Connection) -> None:
        self._line = line
        self._fights = LRUCache[Hashable, _Fight](limits.STUDIED_FIGHTS)
        self._jobs: dict[int, _Job] = {}

    def serve(self) -> None:
        """With no question to answer it compiles, and with nothing to compile it says so."""
        warm_ups = _warm_ups()
        while True:
            self._listen()
            if self._jobs:
                self._work(min(self._jobs.values(), key=self._urgency))
            elif warm_ups:
                warm_ups.pop(0)()
            elif not self._line.poll(limits.STUDY_SECONDS if self._fights else limits.IDLE_SECONDS):
                self._line.send(None)

    def _urgency(self, job: _Job) -> tuple[int, ...]:
        """Choices that an action waits on come first, and sharpening an older fight's last."""
        latest = max(n for n, other in self._jobs.items() if other.ask.key == job.ask.key)
        return job.answered, job.ask.question is not None, -latest, job.ask.number

    def _listen(self) -> None:
        while self._line.poll():
            message = self._line.recv()
            if isinstance(message, Ask):
                scene = restored(message.scene)
                self._jobs[message.number] = _Job(message, scene, _cast(scene.encounter))
            else:
                self._jobs.pop(message, None)

    def _fight(self, key: Hashable) -> _Fight:
        if key not in self._fights:
            self._fights[key] = _Fight()
        return self._fights[key]

    def _work(self, job: _Job) -> None:
        fight, began = self._fight(job.ask.key), time.process_time()
        solving, sharpening = job.is_solved_first, job.answered
        full = sharpening or (solving and fight.studied != job.cast)
        spare = sharpening and fight.studied == job.cast and not solving

        def meanwhile(*_: object) -> None:
            self._listen()
            others = [other for other in self._jobs.values() if other is not job]
            same = [o for o in self._jobs.values() if o.ask.key == job.ask.key]
            # A first study or a solve serves later positions too, so it outlasts its question.
            wanted = any(other.cast == job.cast for other in same) or not others
            waiting = [other for other in others if not other.answered]
            gives_way = any(o.is_solved_first and o not in same for o in waiting) and job.answered
            if full and (not wanted or gives_way or (spare and (waiting or job not in same))):
                raise _Stale
            late = (full or fight.solved) and time.process_time() - began > _PATIENCE
            overdue = [job] * (late and not job.answered and job in same)
            for other in sorted(waiting, key=self._urgency) + overdue:
                theirs = self._fight(other.ask.key)
                if full or late or (other.ask.question is None and theirs.learned):
                    self._answer(other, theirs.stand_in)

        with suppress(_Stale):
            self._answer(job, fight.adviser, full, meanwhile)

    def _answer(
        self, job: _Job, adviser: Adviser, full: bool = False, progress: Progress | None = None
    ) -> None:
        question, fight, final = job.ask.question, self._fight(job.ask.key), True
        try:
            if question is None:
                found: object = _choice(fight, job, adviser)
            else:
                found = told = _ask(adviser, job.scene, question, full, progress)
                final = full or not told.error
                self._note(fight, job, adviser, told.error, full)
        except BucklerError as refusal:
            found = refusal
        job.answered = True
        if final:
            self._jobs.pop(job.ask.number, None)
        learned = fight.learned if full and job.scene.encounter.round <= 1 else None
        study = pickle.dumps(learned[1]) if learned and learned[0] == job.cast else None
        self._line.send(Reply(job.ask.number, found, final, study))

    @staticmethod
    def _note(fight: _Fight, job: _Job, adviser: Adviser, error: float, full: bool) -> None:
        """Keep what automatic play goes by. A quick answer adds too little to be worth a copy."""
        policy = adviser.scorer.policy
        if adviser is fight.adviser:
            fight.solved, fight.studied = not error, job.cast if full else fight.studied
        if not error:
            fight.learned = fight.play = None
        elif policy and (full or not fight.learned or fight.learned[0] != job.cast):
            fight.learned, fight.play = (
                (job.cast, replace(policy, weights=policy.weights.copy())),
                None,
            )


def _ask(
    adviser: Adviser,
    scene: Scene,
    question: Question,
    full: bool = False,
    progress: Progress | None = None,
) -> Advice | Standing:
    # Only a file's sheets say who shares a roll, which matters if there are rolls to come.
    shares = scene.together and scene.encounter.rules.initiative == "each_round"
    now = as_studied(scene.as_file if shares else scene.encounter)
    attacker, defender, given = question
    if attacker is None:
        scores, error, play = adviser.standing(now, quick=not full, progress=progress)
        kept = full and any(side.habit_kept for side in play.values())
        return Standing(scores, error, assumptions.told(play), kept)
    orders = dict(given)
    if defender is not None:
        check_size(scene, now[attacker], now[defender], now.game.orders.read(orders))
    found = adviser.advise(now, attacker, defender, quick=not full, progress=progress, **orders)
    return ways.told(now, question, found)


def _choice(fight: _Fight, job: _Job, adviser: Adviser) -> machine.Answer | None:
    """F7's answer to the decision at hand, by what is known already."""
    scene, now = job.scene, job.scene.encounter
    asked = machine.decision(now)
    attacks = isinstance(asked, machine.ChooseAction)
    hidden = unseen(scene, scene.current) if attacks and scene.current else []
    hidden = passed_over(scene, asked) if isinstance(asked, machine.ChooseTarget) else hidden
    if fight.learned and fight.learned[0] == job.cast:
        fight.play = fight.play or BestPlay(now, way=fight.learned[1])
        answer = fight.play.answer(now, asked)
        if answer is None and now.places and not now.pending:  # it may have kept a habit of moving
            answer = fight.play.habit(now, asked, FairDice(Random()))
        aimed = (
            answer.defender if isinstance(answer, machine.Declare | machine.NextTarget) else None
        )
        if aimed not in hidden:
            return answer
    if isinstance(asked, machine.ChooseEffect):
        picks = [machine.Pick(answer) for answer in (asked.choice.answer, *asked.choice.answers)]
        ends = {pick: machine.apply(now, pick)[0] for pick in picks}
        side = asked.preview.attacker.side
        return max(ends, key=lambda pick: adviser.standing(ends[pick], quick=True).scores[side])
    if attacks and now.current and now.current.standing < 0:
        # No attack from shelter is advised on, but best play may step out of it.
        if not adviser.scorer.exact([as_studied(now)], quick=True):
            return None
        place = adviser.scorer.solved_step(as_studied(now))
        return machine.StepTo(place) if place else machine.EndTurn()
    if now.pending:
        attacker, defender = (now.combatants[who].name for who in now.pending[:2])
        question = Question.of(attacker, defender, now.pending.orders)
    elif isinstance(asked, machine.ChooseTarget):
        question = Question(now.combatants[asked.who].name)
    else:
        question = Question(now.current.name if now.current else None)
    advice = _ask(adviser, scene, question)
    assert isinstance(advice, Advice)
    seen = advice.without([now.combatants[who].name for who in hidden])
    return seen and ways.answer(now, seen.ways[0])


def _warm_ups() -> list[Callable[[], object]]:
    """Tiny questions that compile every kernel, in the order in which the table needs them."""
    system, frail = FRAIL

    def fight(sides: str, defense: str = "best") -> Encounter:
        sheets = [{"name": side, "side": side} | frail for side in sides]
        tactics = {"defense": defense}
        return buckler.build({"system": system, "tactics": tactics, "combatants": sheets})

    return [
        lambda: Adviser().standing(fight("abc"), quick=True),  # three sides are never solved
        lambda: Adviser().standing(fight("ab")),
        lambda: Study(fight("ab").playing_best("a")),  # which needs the choice of attacks
        lambda: buckler.simulate(fight("ab", "greedy"), 1),
        lambda: buckler.simulate(fight("ab"), 1),
        lambda: buckler.stand(fight("ab"), "a", 1),
    ]


def serve(line: Connection) -> None:
    with suppress(EOFError, ConnectionError):
        Student(line).serve()
