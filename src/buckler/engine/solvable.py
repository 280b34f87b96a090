"""Solve or estimate? Every part of Buckler asks that here.

A fight can be solved if it has two teams and one order of turns. It is solved if its states also
fit a budget, which depends on how long the asker will wait: the solver is simply tried, and gives
up at the budget. A solution knows nothing of `max_rounds`, so where the fight is played unattended
some trial fights must also show that it ends in time. Anything else is estimated.
"""

import math
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from buckler import limits
from buckler.core.encounter import Encounter
from buckler.core.position import Position
from buckler.engine.estimates import move_kernel, play_kernel
from buckler.engine.estimates.policy import SEED
from buckler.engine.exact import explore_kernel
from buckler.engine.exact.duel import is_duel
from buckler.engine.exact.solve import Solution, solve
from buckler.engine.exact.solve_graph import keeps_order
from buckler.engine.kernels.compiled import compile_ahead
from buckler.engine.sampling import habit_kernel
from buckler.engine.sampling.runs import Run, play_by_habit
from buckler.engine.sampling.simulate_kernel import UNFINISHED
from buckler.engine.sampling.walk import Route
from buckler.engine.transitions.store import Numbers, Progress
from buckler.errors import TooLarge

QUICK_STATES = 60_000
"""The budget of advice that is wanted at once."""
LAB_STATES = 400_000
"""The budget of one among the many fights that the lab compares."""
_SELDOM_SOLVED_PAST = 2  # combatants
_PLAY_TRIALS, _MOST_UNFINISHED = 4_000, 0.005
_LAB_TRIALS, _MOST_OF_THE_ROUNDS = 20_000, 0.9


def may_solve(position: Position) -> bool:
    """Whether a fight without the fled is of a kind that can be solved, at any size."""
    return len(position.teams) == 2 and keeps_order(position)


def prepare(position: Position) -> None:
    """On first use, have the kernel that best play is likely to need compiled beside the others."""
    compile_ahead(explore_kernel.explore if _is_small(position) else play_kernel.play_by_estimate)


def prepare_every_way(position: Position) -> None:
    """The same for a fight that is to be played both by habit and with the best attacks."""
    compile_ahead(explore_kernel.explore)  # another house rule may make even a large one solvable
    if _is_small(position):
        compile_ahead(habit_kernel.play_by_habit)
    else:
        compile_ahead(play_kernel.play_by_estimate, move_kernel.choose_action)


def _is_small(position: Position) -> bool:
    return may_solve(position) and len(position.combatants) <= _SELDOM_SOLVED_PAST


def sooner_solved(position: Position) -> bool:
    """Whether a full solve is likely to take less time than a rough estimate."""
    return is_duel(position.fighting())


def budgets(position: Position, quick: bool) -> list[int]:
    """The states to allow in each try at advice. A small try shows a hopeless fight early."""
    small = [] if sooner_solved(position) else [QUICK_STATES]
    return small if quick else [*small, limits.SOLVE_STATES]


def route(position: Position, effort: float = 1.0, starts: Iterable[Position] = ()) -> Route | None:
    """Solved play, to walk with dice. It may lose to a habit if `max_rounds` cuts it short."""
    if may_solve(position):
        with suppress(TooLarge):
            found = Route(position, int(limits.PLAY_STATES * effort), starts)
            unfinished = _trials(position, found, _PLAY_TRIALS)[UNFINISHED].sum() / _PLAY_TRIALS
            # A standoff is a draw with or without a limit, so it cuts nothing short.
            endless = found.endless if position.places and position.anyone_plays_best else 0.0
            noise = 3 * math.sqrt(max(0.0, endless * (1 - endless)) / _PLAY_TRIALS)
            return None if unfinished - endless > _MOST_UNFINISHED + noise else found
    return None


def solution(encounter: Encounter, progress: Progress | None = None) -> Solution | None:
    """The fight by its tactics, or None where that would take long or `max_rounds` would matter."""
    present = encounter.present()
    everyone, duel = present.combatants, is_duel(present)

    def give_up(states: int, _: int | None) -> None:
        if progress:
            progress(states, None)
        if states > LAB_STATES and not duel:
            raise TooLarge("This fight is better simulated.")

    # A rough count of the states spares most fights a try that would be given up.
    size = math.prod(who.fighter.health(who.state) + 1 for who in everyone)
    if encounter.rules.initiative == "rolled" and not encounter.round:
        size *= math.factorial(len(everyone))
    if may_solve(present) and size <= LAB_STATES:
        with suppress(TooLarge):
            found = solve(encounter, "tactics", progress=give_up)
            return found if _ends_in_time(present, found) else None
    return None


def _trials(position: Position, way: Route | None, fights: int) -> Numbers:
    """How many trial fights end in each way, after each number of rounds. None plays by habit."""
    run = Run(position, SEED)
    if way:
        way.prepare(run)
        way.play(run, 0, fights)
        way.finish(run)
    else:
        play_by_habit(run, 0, fights)
    return run.endings["fights"].copy()


def _ends_in_time(position: Encounter, found: Solution) -> bool:
    """Whether every trial fight ends well short of `max_rounds`, as a figure called exact needs.

    Greedy stands in for best defense, to spare solving again, so the lengths are scaled to the
    solution's mean. Nothing can stand in for chosen attacks, which may take far longer to tell.
    """
    if position.over or found.rounds is None:
        return True
    if found.endless or found.rounds > position.rules.max_rounds:
        return False
    way = None
    if any(who.fighter.attacks_best for who in position.combatants):
        way = Route(position, LAB_STATES)
    endings = _trials(position, way, _LAB_TRIALS)
    fights = endings.sum(axis=0)
    rounds = max(position.round - 1, 0) + np.arange(len(fights))
    longest = rounds[fights > 0].max() * max(1.0, found.rounds / np.average(rounds, weights=fights))
    in_time = longest <= _MOST_OF_THE_ROUNDS * position.rules.max_rounds
    return bool(in_time and not endings[UNFINISHED].any())
