"""F10 by estimate: whether to step, and whether to push through.

A move is worth what the mover's best attack from there is worth or, with none, what the position
is. A contested step is averaged over its roll, with the better of stopping and pushing through
after a failure. Pushing through is worth as much as arriving, less the cost of the guard's attack.
"""

from buckler.core.place_rules import BACK, ON
from buckler.engine.estimates.attack_kernel import (
    choose_attack,
    choose_further_target,
    next_random,
    random_attack,
)
from buckler.engine.estimates.choice_kernel import (
    choose_defense,
    merit,
)
from buckler.engine.estimates.value_kernel import Net, estimate, hidden_layer, see_who_is_coming
from buckler.engine.kernels import marks
from buckler.engine.kernels.marks import expanded
from buckler.engine.kernels.tables import copy, numbers_of
from buckler.engine.playing import steps
from buckler.engine.playing.lineup import (
    FAILED,
    MAY_STEP,
    PUSH,
    STAY,
    STEP_BACK,
    STEP_ON,
    STOP,
    Fight,
    choice_for,
)
from buckler.engine.transitions.lookups import matchup_of

HABIT_BONUS = 0.01
"""What another move must gain over the habit's. Estimates of different places differ by about as
much from noise alone, which would have the mover wander, or wait for ever.
"""
_STAYS_MORE = 0.3  # among moves at random, as most steps are only a turn thrown away


@expanded
def _cost_of_pushing(net: Net, arrived: Fight, chief: int, action: int) -> float:
    cast, mover = net.cast, arrived.attacker
    see_who_is_coming(net, arrived, arrived.attacks_made)
    score, margin = estimate(net, hidden_layer(net, arrived), cast.teams[mover])
    before = merit(score, margin)
    steps.draw_attack(cast, arrived, chief, action)
    rest = hidden_layer(net, arrived) - net.members[mover].layer
    matchup = matchup_of(net.store, arrived.states[mover], arrived.strike)
    _, score, margin = choose_defense(net, arrived, rest, matchup, cast.teams[mover])
    return before - merit(score, margin)


@expanded
def _choose(net: Net, fight: Fight, at_random: float, learning: bool) -> int:
    if fight.next_strike:
        return choose_further_target(net, fight, at_random)
    cast, trial, failed = net.cast, net.trial[0], fight.footwork == FAILED
    habit = min(fight.candidates[0], STAY)  # a habit that has a target stays
    best, most, staying = 0, 0.0, 0.0
    for heading in (0, BACK, ON):
        may_step = fight.footwork == MAY_STEP and steps.is_on_the_line(cast, fight, heading)
        if heading and not (heading == fight.heading if failed else may_step):
            continue
        if failed:
            option = PUSH if heading else STOP
        else:
            option = STEP_ON if heading == ON else STEP_BACK if heading else STAY
        if at_random >= 0:
            at_random = next_random(at_random)
            choice = random_attack(net, fight, at_random) if option == STAY else 0
            worth = at_random + _STAYS_MORE * (not heading)
        else:
            copy(numbers_of(fight), numbers_of(trial))
            if option != STAY:
                steps.end_step(cast, trial, heading)
            choice, worth = choose_attack(net, trial, learning)
            roll, chief, action = steps.contest(cast, fight, heading) if heading else (0, 0, 0)
            if roll:
                pushing = worth - _cost_of_pushing(net, trial, chief, action)
                chance = steps.chance_to_get_by(cast, roll)
                worth = pushing if failed else chance * worth + (1 - chance) * max(staying, pushing)
            staying = staying if heading else worth
        worth += HABIT_BONUS * (option == habit)
        if not heading or worth > most:
            best, most = choice if option == STAY else choice_for(option), worth
    return best


@marks.by_address
def choose_action(net: Net, learning: int, _: int, __: int) -> int:
    """The choice of whoever acts in `net.fights[0]`, as `lineup.FIRST_ATTACK` numbers them.

    It is compiled apart, as a fight in which nobody chooses attacks has no need of it.
    """
    try:
        return _choose(net, net.fights[0], net.at_random, learning > 0)
    except Exception:  # it is CallFailed, and the real error is raised once the kernel has ended
        return marks.FAILED
