"""The engine's advice as the table gives it: each way to choose, and why the best is so."""

from dataclasses import replace

from buckler.core import machine, strikes
from buckler.core.encounter import Encounter
from buckler.core.exchange import read_orders
from buckler.core.position import Pending
from buckler.engine.advice import FightAdvice, ScoredOption
from buckler.engine.exact.odds import odds
from buckler.table.advice import reasons
from buckler.table.advice.questions import Advice, Question, Way
from buckler.table.play.choices import PUSH, STOP
from buckler.table.play.ground import as_it_reaches


def told(now: Encounter, question: Question, found: FightAdvice) -> Advice:
    """The best way comes first, and then the others by their scores."""
    # Among the steps, to stay and attack repeats the best of the attacks.
    moves = (each for each in found.steps if not isinstance(each.answer, machine.Declare))
    options = sorted((*found.options, *moves), key=lambda o: (o is not found.best, -o.score))
    ways, json, why = tuple(map(_way, options)), found.as_json(), ""
    attacker, defender, given = question
    if attacker and defender:
        two, orders = (now.index(attacker), now.index(defender)), dict(given)
        if not (now.pending and now.pending[:2] == two):
            now = replace(now, pending=None, queue=())
            orders = as_it_reaches(now, attacker, defender, orders)
        cards = odds(now, attacker, defender, **orders)
        values = {way.name: way.score for way in map(_way, found.options)}
        json |= {"best": ways[0].name, "greedy": cards.greedy, "values": values, "rounds": None}
        if len(ways) == 1:
            why = "is the only choice."
        elif now.round:
            declared = strikes.begin(now, Pending(*two, read_orders(now.game, orders)))
            why = reasons.why(declared, cards, ways[0], ways[1], found.error)
    return Advice(found.side, ways, found.error, why, json, _in_order(found))


def _in_order(found: FightAdvice) -> dict[str, tuple[Way, ...]]:
    def way(option: ScoredOption) -> Way:
        if "step" in option.choice and isinstance(option.answer, machine.Declare):
            option = next(each for each in found.options if each.best)  # it stays, to attack
        return _way(option)

    lists = {"options": found.options, "steps": found.steps}
    return {key: tuple(map(way, options)) for key, options in lists.items() if options}


def _way(option: ScoredOption) -> Way:
    score, target = option.score, option.choice.get("target", "")
    match option.answer:
        case machine.Defend(defense):
            return Way(defense, {}, score, "defend")
        case machine.Declare(orders=orders):
            return Way(target, dict(orders), score)
        case machine.StepTo(place):
            return Way(place, {}, score, "step")
        case machine.Push(through):
            return Way(PUSH if through else STOP, {}, score, "choose")
        case machine.NextTarget():
            return Way(target, {}, score, "choose")
    return Way("stay", {}, score, "next")


def answer(now: Encounter, way: Way) -> machine.Answer:
    """What the machine is told, to take that way."""
    if way.do == "choose":
        pushes = isinstance(machine.decision(now), machine.ChoosePush)
        return machine.Push(way.name == PUSH) if pushes else machine.NextTarget(now.index(way.name))
    if way.do == "declare":
        return machine.Declare(now.index(way.name), way.orders)
    if way.do == "step":
        return machine.StepTo(way.name)
    return machine.Defend(way.name) if way.do == "defend" else machine.EndTurn()
