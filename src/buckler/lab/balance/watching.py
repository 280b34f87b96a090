"""Watching fights blow by blow, to learn what a simulation doesn't count: what each defender
could have done instead, and in what situation.
"""

from collections import Counter, defaultdict
from contextlib import suppress
from typing import NamedTuple

from buckler.core import machine
from buckler.core.encounter import Encounter
from buckler.core.position import Position
from buckler.core.tactics import kind_of
from buckler.engine.best import BestPlay
from buckler.engine.collector import collector_paused
from buckler.engine.fight import play_out
from buckler.engine.policies import habits
from buckler.engine.rng import fight_seed
from buckler.errors import TooLarge
from buckler.jobs.pool import Progress
from buckler.lab.outlook import SEED

ATTACKS = 3_000
"""How many are watched, on all sides together."""
_MOST_FIGHTS = 1_000
ANY_ATTACK = "any attack"


class Declared(NamedTuple):
    """One answer to an attack."""

    defense: str
    legal: tuple[str, ...]

    @property
    def forced(self) -> bool:
        return len(self.legal) == 1


Situations = dict[str, Counter[Declared]]
Watched = dict[str, Situations]
"""For each sheet and situation, how often each answer was given."""


class _Watcher(BestPlay):
    """Best play that notes each defense of one side."""

    def __init__(self, encounter: Encounter, side: str, progress: Progress | None) -> None:
        super().__init__(encounter, progress)
        self._side = side
        self._health = {who.name: who.fighter.health(who.state) for who in encounter.combatants}
        self.last_attacked: dict[str, int] = {}
        """The round, by name, in the fight under way."""
        self.watched: Watched = defaultdict(lambda: defaultdict(Counter))

    def answer(self, position: Position, asked: machine.Decision) -> machine.Answer | None:
        if not isinstance(asked, machine.ChooseDefense):
            return super().answer(position, asked)
        who, foe = position.combatants[asked.who], position.combatants[asked.attacker]
        legal = tuple(option.defense for option in asked.menu.options)
        given = super().answer(position, asked) if len(legal) > 1 else None
        if not isinstance(given, machine.Defend):
            given = machine.Defend(habits.defend(foe, who, asked.attack, asked.menu).defense)
        if who.side == self._side and not asked.attack.maneuver:
            hurt = who.fighter.health(who.state) < self._health[who.name]
            again = self.last_attacked.get(who.name) == position.round
            self.last_attacked[who.name] = position.round
            for situation in (
                ANY_ATTACK,
                f"against {foe.sheet.name}",
                "once hurt" if hurt else "until hurt",
                "later in a round" if again else "at a round's first attack",
            ):
                self.watched[who.sheet.name][situation][Declared(given.defense, legal)] += 1
        return given


@collector_paused()
def watch(encounter: Encounter, side: str, progress: Progress | None) -> Watched:
    """One side's defenses in the first of the fights that the report simulates."""
    watcher, attacks = _Watcher(encounter, side, progress), 0
    with suppress(TooLarge):
        for number in range(_MOST_FIGHTS):
            watcher.last_attacked.clear()
            rounds = play_out(encounter, fight_seed(SEED, number), watcher).exchanges
            attacks += sum(len(exchanges) or 1 for exchanges in rounds)
            if progress:
                progress(attacks, ATTACKS)
            if attacks >= ATTACKS:
                break
    return {name: dict(situations) for name, situations in watcher.watched.items()}


def by_kind(answers: Counter[Declared]) -> Counter[str]:
    """How often each kind of defense was declared, forced or not."""
    return Counter(kind_of(answer.defense) for answer in answers.elements())
