"""F7 in whole fights: exact where the fight is small, and otherwise by a learned estimate."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from buckler.core import machine, morale, steps
from buckler.core.place_rules import BACK, ON
from buckler.core.position import Position
from buckler.engine import assumptions, solvable, study_cache
from buckler.engine.collector import collector_paused
from buckler.engine.estimates import policy, two_studies
from buckler.engine.estimates.policy import Policy
from buckler.engine.estimates.study import Study
from buckler.engine.playing import lineup
from buckler.engine.policies import habits
from buckler.engine.policies.habits import Dice, Fallback
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions.store import Progress


class _Asked(NamedTuple):
    """What a study depends on, beside its fight."""

    effort: float = 1.0
    like: Policy | None = None
    alone: bool = False
    """Whether it is made without a second study."""

    @property
    def is_full(self) -> bool:
        return not self.like and self.effort == 1

    def plain(self) -> object:
        """As plain data, by which the cache folder knows the study."""
        return policy.SEED, float(self.effort), self.like and self.like.fingerprint(), self.alone


_learned = LRUCache[tuple[Position, bool], Policy](3)
"""The latest full studies, by their fight and whether they were made alone."""
_lock = Lock()


def _known(position: Position, asked: _Asked) -> Policy | None:
    with _lock:
        return _learned.get((position, asked.alone)) if asked.is_full else None


def _studied(position: Position, asked: _Asked, study: Callable[[], Policy]) -> Policy:
    """From memory, from the cache folder, or else by `study`."""
    if known := _known(position, asked):
        return known
    with collector_paused():
        found = study_cache.remembered(position, asked.plain(), study)
    if asked.is_full:
        with _lock:
            _learned[position, asked.alone] = found
    return found


def work_out(
    position: Position,
    like: Policy | None = None,
    progress: Progress | None = None,
    effort: float = 1.0,
) -> Route | Policy:
    """How best play goes in a fight without the fled. It depends on the fight alone, not on a seed.

    `like` is what was learned of a like fight, to start from with a part of the work. An
    `effort` below 1 is that share of the work, for a rough answer, and 0 plays by `like` as it is.
    """
    if known := _known(position, _Asked(effort, like)):
        return known
    if like and not effort:
        return replace(like, doubt=policy.rough_doubt(position))
    solvable.prepare(position)
    return solvable.route(position, effort) or learned(position, like, progress, effort)


def learned(
    position: Position,
    like: Policy | None = None,
    progress: Progress | None = None,
    effort: float = 1.0,
) -> Policy:
    """`work_out` by a study, even of a fight that could be solved. Each study is made just once."""
    study = partial(two_studies.learn, position, like, effort, progress)
    return _studied(position, _Asked(effort, like), study)


def for_one_fight(position: Position, progress: Progress | None = None) -> Route | Policy:
    """The play of `work_out`, without a second study that would only measure its doubt."""
    usual, alone = _Asked(), _Asked(alone=True)
    made_already = _known(position, usual) or study_cache.has(position, usual.plain())
    if made_already or not two_studies.first_is_always_kept(position):
        return work_out(position, progress=progress)
    if known := _known(position, alone):
        return known
    solvable.prepare(position)
    study = partial(policy.learn_from, [position], None, 1, progress)
    return solvable.route(position) or _studied(position, alone, study)


def _can_act(position: Position, index: int) -> bool:
    who = position.combatants[index]
    if not position.places:
        return bool(habits.targets(position, index))
    attacks = who.will_attack and not who.fighter.loses_turn(who.state)
    return attacks or not steps.why_not(position, index)


def step_of(position: Position, choice: int) -> str | None:
    """Where a choice, as `lineup` numbers them, takes whoever has the turn, if it is a step."""
    option = lineup.choice_for(choice) if choice < lineup.FIRST_ATTACK else lineup.STAY
    if not position.current or option not in (lineup.STEP_BACK, lineup.STEP_ON):
        return None
    here = position.places.index(str(position.current.at))
    return position.places[here + (ON if option == lineup.STEP_ON else BACK)]


class BestPlay:
    """The answers of those whose tactic is `best`, just as the simulator gives them."""

    def __init__(
        self,
        position: Position,
        progress: Progress | None = None,
        way: Route | Policy | None = None,
    ) -> None:
        """`way` is what has been worked out already, to play by at once."""
        present = position.present()
        found = way or work_out(present, progress=progress)
        self._way = found if isinstance(found, Route) else found.player(present)
        self._fallbacks = None if isinstance(found, Route) else found.fallbacks
        self._names = {who.name for who in present.combatants}
        self.play = assumptions.play_of(present, self._fallbacks)

    def _fallback(self, position: Position, who: int) -> Fallback:
        return (self._fallbacks or {}).get(position.combatants[who].side, Fallback())

    def _chooses_attacks(self, position: Position, who: int) -> bool:
        attacker = position.combatants[who]
        plays_best = attacker.fighter.attacks_best and attacker.name in self._names
        return plays_best and not self._fallback(position, who).attack

    def answer(self, position: Position, asked: machine.Decision) -> machine.Answer | None:
        """None where the choice is a habit's, which `habit` then makes."""
        everyone = position.combatants
        actors = (everyone[who].name for who in (position.pending or ())[:2])
        if not self._names.issuperset(actors):  # a bystander is in it
            return None
        match asked:
            case machine.ChooseAction(int(who), left) if left and not morale.reason(position):
                if self._chooses_attacks(position, who) and _can_act(position, who):
                    return self._action(position, who)
            case machine.ChoosePush(who) | machine.ChooseTarget(who):
                if self._chooses_attacks(position, who):
                    return self._action(position, who)
            case machine.ChooseDefense(who, menu=menu) if everyone[who].fighter.defends_best:
                return machine.Defend(menu.options[self._choice(position)].defense)
            case machine.ChooseEffect(choice, preview) if choice.by == "attacker":
                if self._chooses_attacks(position, position.index(preview.attacker.name)):
                    return machine.Pick(choice.answers[self._choice(position)])
        return None

    def habit(self, position: Position, asked: machine.Decision, dice: Dice) -> machine.Answer:
        """`habits.answer`, with any move that has been kept in place of best play."""
        turn, who = position.turn, position.current
        stands_in = turn and who and who.fighter.attacks_best
        move = self._fallback(position, turn.who).move if turn and stands_in else None
        return habits.answer(position, asked, dice, move=move)

    def _action(self, position: Position, index: int) -> machine.Answer:
        """The answer for a choice, as `lineup.FIRST_ATTACK` numbers them."""
        choice, who = self._choice(position), position.combatants[index]
        if choice >= lineup.FIRST_ATTACK:
            actions = () if position.queue else who.fighter.actions(who.state)
            target, place = divmod(choice - lineup.FIRST_ATTACK, len(actions) or 1)
            defender = position.index(self._cast(position).combatants[target].name)
            if position.queue:
                return machine.NextTarget(defender)
            return machine.Declare(defender, dict(actions[place].orders))
        option = lineup.choice_for(choice)
        if option in (lineup.STOP, lineup.PUSH):
            return machine.Push(option == lineup.PUSH)
        to = step_of(position, choice)
        return machine.StepTo(to) if to else machine.EndTurn()

    def _cast(self, position: Position) -> Position:
        """With just those who were studied, though some of them may since have fled."""
        kept = [n for n, who in enumerate(position.combatants) if who.name in self._names]
        return position if len(kept) == len(position.combatants) else position.keeping(kept)

    def _choice(self, position: Position) -> int:
        if isinstance(self._way, Study):
            return self._way.choice(self._cast(position))
        graph = self._way.graph
        node = graph.solve([(self._cast(position), ())])[0]
        return graph.game.nodes[node].choice
