"""F7 in whole fights: exact where the fight is small, and otherwise by a learned estimate."""

from contextlib import suppress

from buckler import limits
from buckler.core import machine
from buckler.core.position import Position
from buckler.engine.estimates.network import Weights
from buckler.engine.estimates.study import Study
from buckler.engine.exact import explore_kernel as nodes
from buckler.engine.policies import habits
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions.store import Progress
from buckler.errors import TooLarge

_KEPT = 3
_learned: dict[Position, Weights] = {}


def usual_work(position: Position) -> int:
    """What a study of this fight is given. Weighing attacks takes more than weighing defenses."""
    attacks = any(who.fighter.attacks_best for who in position.combatants)
    size = len(position.combatants)
    return int(
        limits.STUDY_WORK * max(1.0, size / 10) ** 0.8 * (min(6, size - 1) if attacks else 1)
    )


def work_out(
    position: Position,
    like: Weights | None = None,
    progress: Progress | None = None,
    effort: float = 1.0,
) -> Route | Weights:
    """How best play goes in a fight without the fled. It depends on the fight alone, not on a seed.

    `like` is what was learned of a like fight, to start from with a third of the work. An
    `effort` below 1 is that share of the work, for a rough answer.
    """
    if position in _learned and not like:
        return _learned[position]
    if len(position.sides) == 2:
        with suppress(TooLarge):
            return Route(position, int(limits.PLAY_STATES * effort))
    study = Study(position, like and like.copy())
    work = int(usual_work(position) * effort) // (3 if like else 1)
    study.learn([position], work, pace=0.5 if like else 1.0, progress=progress)
    if not like and effort == 1:
        _learned[position] = study.weights
        for older in list(_learned)[:-_KEPT]:
            _learned.pop(older, None)
    return study.weights


class BestPlay:
    """The answers of those whose tactic is `best`, just as the simulator gives them."""

    def __init__(
        self, position: Position, progress: Progress | None = None, way: Weights | None = None
    ) -> None:
        """`way` is what has been learned already, to play by at once."""
        present = position.present()
        found = way or work_out(present, progress=progress)
        self._way = found if isinstance(found, Route) else Study(present, found, learning=False)

    def answer(self, position: Position, asked: machine.Decision) -> machine.Answer | None:
        """None where the choice is a habit's."""
        everyone = position.combatants
        match asked:
            case machine.ChooseAction(int(who), left) if (
                left and everyone[who].fighter.attacks_best
            ):
                if habits.targets(position, who):
                    actions = everyone[who].fighter.actions(everyone[who].state)
                    target, place = divmod(self._choice(position), len(actions))
                    defender = position.index(position.present().combatants[target].name)
                    return machine.Declare(defender, dict(actions[place].orders))
            case machine.ChooseDefense(who, menu=menu) if everyone[who].fighter.defends_best:
                return machine.Defend(menu.options[self._choice(position)].defense)
            case machine.ChooseEffect(choice, preview) if choice.by == "attacker":
                if preview.attacker.fighter.attacks_best:
                    return machine.Pick(choice.answers[self._choice(position)])
        return None

    def _choice(self, position: Position) -> int:
        if isinstance(self._way, Study):
            return self._way.choice(position.present())
        graph = self._way.graph
        node = graph.solve([graph.cast.fight(position.present())])[0]
        return int(graph.links[node, nodes.CHOICE])
