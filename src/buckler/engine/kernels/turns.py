"""The turn machine over a store's numbers. Tests hold it to `core.machine`, dice for dice.

A *fight* here is a run of entries: the fields below, everyone's state, everyone's standing, and
room for a list of targets. All up to the standings is its *key*.
"""

from buckler.core.fight_rules import OUT, rank, takes_turns, targets, worth
from buckler.engine.kernels.compiled import helper, outlined
from buckler.engine.kernels.pointers import Ints, fixed, onward
from buckler.engine.transitions import layout as at
from buckler.engine.transitions.lookups import cell_of, field, habit_of, memo

# The fight's entries in the store's header. RESTS and ENDS say whether the game does anything as a
# round or a turn ends. ROLES is the address of a *role* for each combatant, which have so many
# HABITS between them.
SIZE, RESTS, ENDS, HABITS, ROLES = range(at.CAST, at.CAST + 5)
# RANKS is the address of what `fight_rules.targets` takes. HEALTH and MISSING are as it began.
# Those who rank targets alike have the same HABIT, which is STEADY if it ignores their health.
SIDE, ATTACKS, RANKS, HAS_WAY_IN, ATTACKS_BEST, DEFENDS_BEST, NAME = range(7)
HEALTH, MISSING, HABIT, STEADY = range(7, 11)
# One whose sheet leaves it FREE_TO_DEFEND may be given a PRIORITY list in place of best play: the
# address of a rank for each of its defenses.
PRIORITY, FREE_TO_DEFEND = 11, 12
# Its `initiative.Source`, with -1 for no roller: for the OPENING round, and for LATER ones.
OPENING, LATER, ROLE_SIZE = 13, 15, 17

# ORDER is the address of the turns: a round of them, ROUND_END, then perhaps the rest of a round
# that is under way, and ROUND_END again. A turn is who takes it plus, for one that was put off,
# RESUMED times one more than its attacks made. STRIKE is 0 between attacks. During one, STAGE is 0,
# or -1 less the place of a defense that is declared, or the address of the attacker's choices.
ORDER, TURN, MADE, ATTACKER, TARGET, STRIKE, STAGE, STATES = range(8)
ROUND_END, RESUMED, NOT_STARTED = -1, 1 << 16, -1

# A verdict is the winning side's number, or one of these.
NOBODY, UNDECIDED = -1, -2

for rule in (rank, takes_turns, targets, worth):
    helper(rule)


@helper
def role(heap: Ints, who: int) -> Ints:
    return onward(heap, fixed(heap, ROLES) + who * ROLE_SIZE)


@helper
def standings(heap: Ints, fight: Ints) -> Ints:
    return onward(fight, STATES + fixed(heap, SIZE))


@helper
def candidates(heap: Ints, fight: Ints) -> Ints:
    return onward(fight, STATES + 2 * heap[SIZE])


@helper
def put(heap: Ints, fight: Ints, who: int, state: int) -> None:
    fight[STATES + who], standings(heap, fight)[who] = state, heap[state + at.STANDING]


@helper
def next_attacker(heap: Ints, fight: Ints) -> bool:
    """F2: go on to the next who would attack, given a target, or else end the round."""
    place, made, size = fight[TURN], fight[MADE], heap[SIZE]
    while True:
        turn = heap[fight[ORDER] + place]
        if turn == ROUND_END:
            for who in range(size * heap[RESTS]):
                put(heap, fight, who, field(heap, fight[STATES + who], at.RESTED))
            fight[TURN], fight[MADE], fight[ATTACKER] = 0, NOT_STARTED, 0
            return False
        who = turn & RESUMED - 1
        state, its = fight[STATES + who], role(heap, who)
        if heap[state + at.ACTS] != at.IDLE:
            if made == NOT_STARTED:
                made = max(0, turn // RESUMED - 1)
                if turn < RESUMED:
                    state = field(heap, state, at.STARTED)
                    put(heap, fight, who, state)
            if made < its[ATTACKS] and heap[state + at.ACTS] == at.ATTACKING:
                fight[TURN], fight[MADE], fight[ATTACKER] = place, made, who
                return True
            if heap[ENDS] and heap[state + at.ENDED] != state:
                put(heap, fight, who, field(heap, state, at.ENDED))
        place, made = place + 1, NOT_STARTED


@helper
def find_targets(heap: Ints, fight: Ints, found: Ints) -> int:
    """Count the targets of the attacker's habit. Without any, it gives up its attacks."""
    its = role(heap, fight[ATTACKER])
    ranks, way_in = onward(heap, its[RANKS]), its[HAS_WAY_IN] > 0
    count = targets(heap[SIZE], ranks, standings(heap, fight), way_in, found)
    if not count:
        fight[MADE] = its[ATTACKS]
    return count


@helper
def advance(heap: Ints, fight: Ints) -> int:
    """Go on to the next attack and count its candidates, or else end the round and give 0."""
    count = 0
    while not count and next_attacker(heap, fight):
        count = find_targets(heap, fight, candidates(heap, fight))
    return count


@helper
def declare_action(heap: Ints, fight: Ints, target: int, action: int) -> None:
    """One from a list of the attacker's actions."""
    attacker, value = STATES + fight[ATTACKER], heap[action + at.ACTION_VALUE]
    fight[attacker] = memo(heap, fight[attacker], at.EXERTED_BY, value)
    fight[TARGET], fight[STRIKE] = target, heap[action + at.ACTION_STRIKE]
    fight[MADE] += 1


@helper
def declare(heap: Ints, fight: Ints, target: int) -> None:
    """What the attacker's habit does to this target."""
    state = fight[STATES + fight[ATTACKER]]
    if standings(heap, fight)[target] < OUT:
        declare_action(heap, fight, target, memo(heap, state, at.WAY_IN, 0) + 1)
        return
    fight[STATES + fight[ATTACKER]] = field(heap, state, at.EXERTED)
    fight[TARGET], fight[STRIKE] = target, field(heap, state, at.ATTACK)
    fight[MADE] += 1


@helper
def cell_if_legal(heap: Ints, fight: Ints, target: int, action: int) -> int:
    """The cell of an enemy under one of the attacker's actions, or 0 if that can't be made."""
    attacker, its = fight[ATTACKER], role(heap, target)
    if standings(heap, fight)[target] == OUT or its[SIDE] == role(heap, attacker)[SIDE]:
        return 0
    if heap[action + at.AT_HOLDER] and heap[fight[STATES + attacker] + at.HOLDER] != its[NAME]:
        return 0
    cell = cell_of(heap, fight[STATES + target], heap[action + at.ACTION_STRIKE])
    return cell if heap[cell + at.OPTION_COUNT] else 0


@helper
def habitual_defense(heap: Ints, fight: Ints, cell: int) -> int:
    """The place of the option that the target's habit takes against the attack under way."""
    priority, best, least = role(heap, fight[TARGET])[PRIORITY], 0, 0
    if not priority:
        return habit_of(heap, cell, standings(heap, fight)[fight[ATTACKER]])
    for place in range(heap[cell + at.OPTION_COUNT]):
        its_rank = heap[priority + heap[heap[cell + at.OPTIONS + 2 * place] + at.DEFENSE]]
        if not place or its_rank < least:
            best, least = place, its_rank
    return best


@outlined
def verdict(heap: Ints, standing: Ints) -> int:
    """F5."""
    side = NOBODY
    for who in range(heap[SIZE]):
        if standing[who] != OUT and role(heap, who)[SIDE] != side:
            if side != NOBODY:
                return UNDECIDED
            side = role(heap, who)[SIDE]
    return side


@outlined
def margin(heap: Ints, fight: Ints, side: int) -> float:
    """F7: the mean `worth` of a side's members, less that of its enemies."""
    own = others = members = 0.0
    for who in range(heap[SIZE]):
        state, lost_limbs = fight[STATES + who], 0
        summary = onward(heap, field(heap, state, at.SUMMARY) + 1)
        missing = summary[at.MISSING]
        while missing:
            missing, lost_limbs = missing >> 1, lost_limbs + (missing & 1)
        standing, full = heap[state + at.STANDING], role(heap, who)[HEALTH]
        left = worth(standing, full, summary[at.IS_DEAD], lost_limbs)
        if role(heap, who)[SIDE] == side:
            own, members = own + left, members + 1
        else:
            others += left
    return own / members - others / (heap[SIZE] - members)


@helper
def states_after(heap: Ints, fight: Ints, outcome: int) -> tuple[int, int]:
    """The attacker's state and the target's, after one outcome of the attack under way."""
    attacker, target = fight[STATES + fight[ATTACKER]], heap[outcome + at.AFTER]
    if heap[target + at.HOLDER] == at.NEWLY_HELD:
        target = memo(heap, target, at.HELD, role(heap, fight[ATTACKER])[NAME])
    if heap[outcome + at.BACKLASH]:
        attacker = memo(heap, attacker, at.SUFFERED, 2 * heap[outcome + at.BACKLASH] + 1)
    return attacker, target


@outlined
def _let_go(heap: Ints, fight: Ints, holder: int) -> None:
    for who in range(heap[SIZE] * (not takes_turns(standings(heap, fight)[holder]))):
        if heap[fight[STATES + who] + at.HOLDER] == role(heap, holder)[NAME]:
            put(heap, fight, who, memo(heap, fight[STATES + who], at.HELD, 0))


@helper
def land(heap: Ints, fight: Ints, outcome: int) -> int:
    """End the attack under way with one of its outcomes, and give the verdict."""
    attacker, target, standing = fight[ATTACKER], fight[TARGET], standings(heap, fight)
    attackers, targets = states_after(heap, fight, outcome)
    if attackers != fight[STATES + attacker]:
        put(heap, fight, attacker, attackers)
    put(heap, fight, target, targets)
    fight[ATTACKER] = fight[TARGET] = fight[STRIKE] = fight[STAGE] = 0
    if takes_turns(standing[target]) and takes_turns(standing[attacker]):
        return UNDECIDED
    if heap[at.ANY_HELD]:
        _let_go(heap, fight, attacker)
        _let_go(heap, fight, target)
    return verdict(heap, standing)
