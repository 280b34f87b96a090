"""Q2: one defender's chance to last some rounds, and the defense that makes it greatest.

It goes forward to find the states, backward for the least risk, and forward again for the chances.
"""

import re
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from buckler import limits
from buckler.core.combatant import Combatant
from buckler.core.encounter import Encounter
from buckler.core.exchange import face_off, in_the_open
from buckler.core.fields import split, whole
from buckler.core.fight_rules import NO_TEAM, are_enemies
from buckler.core.position import Turn
from buckler.core.tactics import BEST, GREEDY, kind_of, read_priority
from buckler.core.terms import AnyAttack
from buckler.core.words import choose, keyword
from buckler.engine.collector import collector_paused
from buckler.engine.exact.stand_moves import AttackMatrix, StateSpace, Upkeep, too_large
from buckler.engine.exact.stand_walk import Advice, Assault, Event, Play, Policy, Walk
from buckler.engine.transitions import records
from buckler.engine.transitions.store import Progress
from buckler.errors import BadInput

_STEP_OVERHEAD = 2_000  # a step of any size costs about as much as this many states


@dataclass(frozen=True)
class StandResult:
    """One defender's chance to last, under one tactic."""

    defender: str
    """Its name."""
    rounds: int
    """For how many rounds it holds out."""
    tactic: str
    """How it defends."""
    play: Play
    """How the stand goes under that tactic."""
    first_attack: Advice | None = None
    """Under `best`, what each defense against the first attack is worth."""
    tactics: dict[str, Play] = field(default_factory=dict)
    """Beside `best`: `greedy`, and always choosing each defense that is ever legal."""

    @property
    def survive(self) -> float:
        return self.play.survive

    def as_json(self) -> dict[str, Any]:
        return {
            "defender": self.defender,
            "rounds": self.rounds,
            "tactic": self.tactic,
            "survive": self.survive,
            "by_round": list(self.play.by_round),
            "play": {attacker: self.play.shares(attacker) for attacker in self.play.choices},
            "first_attack": self.first_attack and asdict(self.first_attack),
            "tactics": {name: play.survive for name, play in self.tactics.items()},
        }


class Stand:
    """One defender's stand. Keep it to ask again: it remembers the rules that it has worked out.

    It is not safe to share between threads.
    """

    def __init__(self, encounter: Encounter, defender: str) -> None:
        self.encounter = encounter
        self.defender = encounter[defender]
        self._space = space = StateSpace(self.defender)
        self._against: dict[tuple[Any, Any], AttackMatrix] = {}
        # Its own attacks aren't rolled, but they cost it what they would.
        self._turn = [Upkeep(space, records.STARTED, [records.HOLDING, records.ATTACKING])]
        self._turn += [
            Upkeep(space, records.EXERTED, [records.ATTACKING])
        ] * self.defender.sheet.attacks
        if space.fighter.defines("end_turn"):
            self._turn.append(Upkeep(space, records.ENDED, [records.HOLDING, records.ATTACKING]))
        self._round_end = Upkeep(
            space, records.RESTED, [records.IDLE, records.HOLDING, records.ATTACKING]
        )

    @property
    def outcomes(self) -> int:
        """How many results of rolls it has worked out so far, which is what its time goes on."""
        return self._space.store.results_resolved

    def _assault(self, attacker: Combatant, attack: AnyAttack | None = None) -> Assault:
        attack = attack or attacker.fighter.attack(attacker.state)
        if (strike := (attack.aim, attack.blow)) not in self._against:
            self._against[strike] = AttackMatrix(self._space, attack)
        return Assault(
            attacker.name, self._against[strike], attacker.fighter.health(attacker.state)
        )

    def _events(self, who: Combatant, now: Encounter) -> list[Event]:
        """What one combatant's turn means for the defender."""
        if who.name == self.defender.name:
            return [*self._turn]
        teams = (now.team_of(each.side) for each in (who, self.defender))
        if not are_enemies(*(NO_TEAM if team is None else team for team in teams)):
            return []
        if not who.will_attack:
            return []
        return [self._assault(who)] * who.sheet.attacks

    def _order(self, encounter: Encounter) -> list[Combatant]:
        return sorted(encounter.combatants, key=lambda who: who.name != self.defender.name)

    def _rounds(self, now: Encounter, order: Sequence[Combatant], rounds: int) -> list[Event]:
        events = [*(event for who in order for event in self._events(who, now)), self._round_end]
        if len(events) * rounds * _STEP_OVERHEAD > limits.STAND_STEPS:
            raise too_large(f"{limits.STAND_STEPS // _STEP_OVERHEAD:,} turns and attacks")
        return events * rounds

    def _schedule(self, rounds: int) -> list[Event]:
        in_the_open(self.defender)
        events = self._rounds(
            self.encounter, self._order(self.encounter), whole(rounds, 1, limits.ROUNDS, "rounds")
        )
        unaware = self.defender.fighter.is_unaware(self.defender.state)
        return events[len(self._turn) :] if unaware else events

    def play(
        self,
        rounds: int = 5,
        tactic: str | Sequence[str] = BEST,
        *,
        without: Collection[str] = (),
        progress: Progress | None = None,
    ) -> Play:
        """The stand under `best`, `greedy` or a priority list.

        `without` bans defenses, or kinds of them, from `best`. The no-choice defense stays where
        nothing else is left.
        """
        with collector_paused():
            events, entries = self._schedule(rounds), split(tactic)
            if [keyword(entry) for entry in entries] == [BEST]:
                walk = Walk(self._space, events, self.defender.state, progress)
                return walk.forward(walk.optimise(self._banned(without)), self._round_end)
            if without:
                raise BadInput("Defenses can be banned only from `best`.", "without")
            priority = self._priority(entries)
            walk = Walk(self._space, events, self.defender.state, progress)
            return walk.forward(_policy(priority), self._round_end)

    def compare(self, rounds: int = 5, *, progress: Progress | None = None) -> StandResult:
        """The best defense, beside greedy and each simple tactic."""
        with collector_paused():
            walk = Walk(self._space, self._schedule(rounds), self.defender.state, progress)
            best = walk.forward(walk.optimise(self._banned(())), self._round_end)
            kinds = dict.fromkeys(map(kind_of, walk.ever_legal))
            others = {
                tactic: walk.forward(_policy(self._priority([tactic])), self._round_end)
                for tactic in (GREEDY, *kinds)
            }
            return StandResult(self.defender.name, rounds, BEST, best, walk.advice(rounds), others)

    def advise(
        self,
        attacker: str,
        rounds: int = 5,
        *,
        now: Encounter | None = None,
        order: Sequence[str] | None = None,
        attacks_made: int = 0,
        progress: Progress | None = None,
        **orders: object,
    ) -> Advice:
        """Value each answer to an attack in the middle of a round.

        `now` has everyone's present state; the defender's sheet must be the one that this stand
        was made for. `rounds` counts the round under way, and `orders` are as for `odds`.

        A fight that is under way knows its order and who has acted, and the attack may be out of
        turn. Otherwise it is the attacker's turn, with `attacks_made` so far, in the `order` of
        these names (default: the defender, then the file's order).
        """
        now = now or self.encounter
        striker, target, attack = face_off(now, attacker, self.defender.name, orders)
        same = target.sheet.likeness() == self.defender.sheet.likeness()
        if not same or now.rules != self.encounter.rules:
            raise BadInput("The defender's sheet or the house rules changed: make a new Stand.")
        named = {who.name: who for who in now.combatants}
        queue = self._order(now)
        if order is not None:
            queue = [named[choose(name, named, "combatant")] for name in order]
        if striker not in queue:
            raise BadInput(f"{striker.name} is not in the turn order.", "order")
        rounds = whole(rounds, 1, limits.ROUNDS, "rounds")
        made = whole(attacks_made, 0, limits.ATTACKS, "attacks_made")
        if order is not None or not now.round:
            places = tuple(now.index(who.name) for who in queue)
            turn = Turn(now.index(striker.name), made)
            acted = frozenset(places[: places.index(turn.who)])
            now = replace(now, order=places, turn=turn, acted=acted, delayed=(), awaited=())
        queue = [now.combatants[who] for who in now.order]
        with collector_paused():
            events = [self._assault(striker, attack), *self._rest_of_round(now, striker)]
            walk = Walk(
                self._space, events + self._rounds(now, queue, rounds - 1), target.state, progress
            )
            walk.optimise(self._banned(()))
            advice = walk.advice(rounds)
            assert advice, "the first event is an attack"
            return advice

    def _rest_of_round(self, now: Encounter, striker: Combatant) -> list[Event]:
        """What is still to come after the attack at hand."""
        events: list[Event] = []
        for turn in now.schedule():
            if not isinstance(turn, Turn):
                events += self._events(now.combatants[turn], now)
                continue
            who = now.combatants[turn.who]
            done = turn.attacks_made + (turn is now.turn and who is striker)
            # The defender's own turn opens with its start, which a turn under way has had.
            events += self._events(who, now)[done + (who.name == self.defender.name) :]
        return [*events, self._round_end]

    def _priority(self, entries: Sequence[str]) -> tuple[str, ...] | None:
        names = self.defender.fighter.defense_names
        if not entries:
            raise BadInput("Give best, greedy, or some defenses.", "tactic")
        entries = [re.sub(r"(?i)^always[ _-]", "", entry) for entry in entries]
        return read_priority(entries, names, "tactic" if len(entries) == 1 else "defense")

    def _banned(self, without: Collection[str]) -> NDArray[np.bool_]:
        names = self.defender.fighter.defense_names
        entries = split(without if isinstance(without, str) else list(without))
        banned = set(read_priority(entries, names) or ())
        return np.array([not banned.isdisjoint((name, kind_of(name))) for name in names])


def _policy(priority: tuple[str, ...] | None) -> Policy:
    return lambda _, assault, ids: assault.against.by_habit(ids, priority, assault.health)


def stand(
    encounter: Encounter,
    defender: str,
    rounds: int = 5,
    tactic: str | Sequence[str] = BEST,
    *,
    progress: Progress | None = None,
) -> StandResult:
    """The exact chance that one defender lasts `rounds` rounds against all its enemies.

    `tactic` is `best` (which is set beside the others), `greedy`, or a priority list.
    """
    table = Stand(encounter, defender)
    name = ",".join(split(tactic))
    if keyword(name) == BEST:
        return table.compare(rounds, progress=progress)
    play = table.play(rounds, tactic, progress=progress)
    return StandResult(table.defender.name, rounds, name, play)
