"""F7 in whole fights: exact where the fight is small, and otherwise by a learned estimate."""

from dataclasses import replace
from threading import Lock

from cachetools import LRUCache

from buckler.core import machine
from buckler.core.position import Position
from buckler.engine import assumptions, solvable, study_cache
from buckler.engine.estimates import policy
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Study
from buckler.engine.policies import habits
from buckler.engine.policies.habits import Fallback
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions.store import Progress

_learned = LRUCache[Position, Policy](3)
_lock = Lock()


def work_out(
    position: Position,
    like: Policy | None = None,
    progress: Progress | None = None,
    effort: float = 1.0,
) -> Route | Policy:
    """How best play goes in a fight without the fled. It depends on the fight alone, not on a seed.

    `like` is what was learned of a like fight, to start from with a third of the work. An
    `effort` below 1 is that share of the work, for a rough answer, and 0 plays by `like` as it is.
    """
    with _lock:
        if position in _learned and not like:
            return _learned[position]
    if like and not effort:
        return replace(like, doubt=policy.rough_doubt(position))
    if route := solvable.route(position, effort):
        return route
    asked = policy.SEED, effort, like and like.fingerprint()
    found = study_cache.remembered(
        position, asked, lambda: policy.learn(position, like, effort, progress)
    )
    if not like and effort == 1:
        with _lock:
            _learned[position] = found
    return found


class BestPlay:
    """The answers of those whose tactic is `best`, just as the simulator gives them."""

    def __init__(
        self, position: Position, progress: Progress | None = None, way: Policy | None = None
    ) -> None:
        """`way` is what has been learned already, to play by at once."""
        present = position.present()
        found = way or work_out(present, progress=progress)
        self._way = found if isinstance(found, Route) else found.player(present)
        self._fallbacks = None if isinstance(found, Route) else found.fallbacks
        self.play = assumptions.play_of(present, self._fallbacks)

    def _chooses_attacks(self, position: Position, who: int) -> bool:
        attacker = position.combatants[who]
        fallback = (self._fallbacks or {}).get(attacker.side, Fallback())
        return attacker.fighter.attacks_best and not fallback.attack

    def answer(self, position: Position, asked: machine.Decision) -> machine.Answer | None:
        """None where the choice is a habit's."""
        everyone = position.combatants
        match asked:
            case machine.ChooseAction(int(who), left) if left and self._chooses_attacks(
                position, who
            ):
                if habits.targets(position, who):
                    actions = everyone[who].fighter.actions(everyone[who].state)
                    target, place = divmod(self._choice(position), len(actions))
                    defender = position.index(position.present().combatants[target].name)
                    return machine.Declare(defender, dict(actions[place].orders))
            case machine.ChooseDefense(who, menu=menu) if everyone[who].fighter.defends_best:
                return machine.Defend(menu.options[self._choice(position)].defense)
            case machine.ChooseEffect(choice, preview) if choice.by == "attacker":
                if self._chooses_attacks(position, position.index(preview.attacker.name)):
                    return machine.Pick(choice.answers[self._choice(position)])
        return None

    def _choice(self, position: Position) -> int:
        if isinstance(self._way, Study):
            return self._way.choice(position.present())
        graph = self._way.graph
        node = graph.solve([(position.present(), ())])[0]
        return graph.game.nodes[node].choice
