"""What a verdict assumes: how each side attacked and defended, in words."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from buckler.core.combatant import Combatant
from buckler.core.position import Position
from buckler.core.words import listed, spoken
from buckler.engine.policies.habits import GREEDY_HABIT, Fallback, Habit

_TARGETS = {
    "focus": "on the weakest",
    "weakest": "on the weakest",
    "first": "on the first listed",
    "random": "at random",
}
_MOST_TOLD = 2
_KEPT = "as learned play did no better"


class SidePlay(NamedTuple):
    """How one side played."""

    attack: str
    defense: str
    attacks_best: bool
    """Whether all of it was asked to choose its attacks."""
    habit_kept: bool
    """Whether a plain habit stood in for best play, since what was learned did no better."""


Play = dict[str, SidePlay]


def play_of(
    position: Position,
    fallbacks: Mapping[str, Fallback] | None = None,
    *,
    all_defend_best: bool = False,
) -> Play:
    """For each side with anyone to play. `fallbacks` is None where best play was exact."""
    best, found = "exact best" if fallbacks is None else "learned best", {}
    for side in position.scored_sides:
        able = [who for who in position.combatants if who.side == side and who.takes_turns]
        fallback = (fallbacks or {}).get(side, Fallback())
        if able:
            found[side] = SidePlay(
                _attacks([_attack(who, best, fallback) for who in able]),
                _either(
                    (_defense(who, best, fallback, all_defend_best) for who in able), "defenses"
                ),
                all(who.fighter.attacks_best for who in able),
                fallback.replaces_best,
            )
    return found


def _attacks(made: list[tuple[str, str]]) -> str:
    """Those who make alike attacks are told together, whomever they aim at."""
    aims: dict[str, dict[str, None]] = {}
    for kind, whom in made:
        aims.setdefault(kind, {})[whom] = None
    return _either(
        (f"{kind} {' or '.join(whom)}".strip() for kind, whom in aims.items()), "attacks"
    )


def _attack(who: Combatant, best: str, fallback: Fallback) -> tuple[str, str]:
    """What it makes, and at whom."""
    fighter, target = who.fighter, who.sheet.tactics.target
    if fighter.attacks_best:
        move = f", with the move “{fallback.move}”" if fallback.move else ""
        usual = fighter.usual_attacks, f"{_TARGETS['focus']}{move} ({_KEPT})"
        return usual if fallback.attack else (f"{best} attacks", "")
    if not fighter.will_attack(who.state):
        return "no attacks", ""
    whom = _TARGETS[target] if isinstance(target, str) else "on named targets"
    return fighter.usual_attacks, whom


def _defense(who: Combatant, best: str, fallback: Fallback, all_best: bool) -> str:
    if not (who.fighter.defends_best or all_best):
        priority = who.fighter.priority
        return habit_in_words(GREEDY_HABIT if priority is None else priority)
    return (
        f"{habit_in_words(fallback.defense)} ({_KEPT})" if fallback.defense else f"{best} defense"
    )


def habit_in_words(habit: Habit) -> str:
    if habit == GREEDY_HABIT:
        return "greedy defense"
    return f"the defenses “{', else '.join(map(spoken, habit or ['none']))}”"


def _either(ways: Iterable[str], what: str) -> str:
    distinct = list(dict.fromkeys(ways))
    return " or ".join(distinct) if len(distinct) <= _MOST_TOLD else f"the {what} on its sheets"


def told(play: Play) -> str:
    """One sentence."""
    sides: dict[str, list[str]] = {}
    for side, its in play.items():
        sides.setdefault(f"{its.attack}, and {its.defense}", []).append(side)
    ways = [f"for {listed(names)}, {way}" for way, names in sides.items()]
    return f"This assumes, {'; '.join(ways)}." if ways else ""


def with_advice(play: Play) -> str:
    """`told`, and how to ask a command for better play."""
    weaker = [side for side, its in play.items() if not its.attacks_best]
    if not weaker:
        return told(play)
    flag = f"--best {weaker[0]}" if len(weaker) == 1 else "--best SIDE or --best all"
    return f"{told(play)} For attacks and defenses that play to win, add {flag}, which is slower."


def as_json(play: Play) -> dict[str, object]:
    return {
        "play": {side: its._asdict() for side, its in play.items()},
        "assumes": with_advice(play),
    }
