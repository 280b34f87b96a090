"""A position's estimated value: a small neural network over the features of each combatant's state.

A *weight* is a vector, and a *feature* is a sum of weights, each times a factor: an embedding.
There is one for each part of a state, and one for each combatant's *threat*: the enemies who come
before its next turn, together with what it has spent until then, and whether their habits are aimed
at it. A combatant's features add up to a layer of its own, of leaky rectified units. Those layers
add up to the hidden layer, from which a pair of outputs gives a team's score and its margin. With
two teams one pair does. An attack changes one or two combatants, so the hidden layer after it is
found by taking their layers off and adding the new ones.
"""

from buckler.core.fight_rules import OUT, targets
from buckler.core.place_rules import is_able
from buckler.engine.kernels.marks import helper, outlined
from buckler.engine.kernels.tables import Doubles, Ints, Memory, Row, Single, Singles, Table, Vector
from buckler.engine.kernels.vectors import total, where_positive, zeros
from buckler.engine.playing.lineup import RESUMED, ROUND_END, Fight, Lineup, margin
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import fill, listed, memo
from buckler.engine.transitions.records import Records

LEAK = 0.1
"""A rectified unit's slope below 0."""
FEW = 12
"""Up to so many combatants, a set of enemies has a bit for each. In a crowd, it is a count."""
AIMED_BIT, NEARNESS_BIT = 2 * FEW, 2 * FEW + 2
# A member's *nearness* is one of these or, less BESIDE, how many more than one enemy engage it.
APART, ONE_STEP, BESIDE = range(1, 4)


class Weight(Row):
    value: Vector
    gradient: Vector
    mean_square: Vector
    """Of its recent gradients."""
    has_gradient: int


class Feature(Row):
    version: int
    """Of the weights that its value was summed from."""
    has_gradient: int
    first_term: int
    end_of_terms: int
    value: Vector
    gradient: Vector


class Term(Row):
    weight: int
    factor: Single


class Output(Row):
    """The features that the hidden layer is multiplied by, for one team."""

    score: int
    margin: int


class Slopes(Row):
    """Of each unit below 0."""

    hidden: Vector


class Member(Row):
    """What the network keeps for one combatant."""

    summed_state: int
    coming: int
    """The set of enemies who come before its next turn. Where something returns as a round ends,
    the bits from FEW on have those who come before that. From AIMED_BIT on is how many share the
    aim of an enemy's habit with it, itself included, up to three. From NEARNESS_BIT on is its
    nearness to the enemy, in a fight with places."""
    coming_this_round: int
    threat: int
    """The feature for these next two."""
    threat_spent: int
    threat_coming: int
    stale: int
    """Whether `parts` has been summed again since `layer` was."""
    # What was best the last time, and so is tried first: its action, and its defense.
    last_action: int
    last_defense: int
    layer: Vector
    """What it added to the latest hidden layer."""
    parts: Vector
    """The sum of the features of `summed_state`."""
    gradient: Vector
    """What learning has still to pass on to the features of its state."""


class Step(Row):
    """The position after one attack, which `learn_kernel.py` learns from."""

    hidden: Vector
    then: int
    """How the next attack was played."""
    errors: Singles
    """Two for each output: at first its estimates, and then their TD errors."""
    states: Ints
    threats: Ints


class Net(Memory):
    cast: Lineup
    store: Records
    """The cast's."""
    team_count: int
    weights: Table[Weight]
    version: int
    """It counts the changes to the weights."""
    features: Table[Feature]
    terms: Table[Term]
    bias: int
    outputs: Table[Output]
    slopes: Table[Slopes]
    members: Table[Member]
    allies: Ints
    """Room for a set of each team's members."""
    crowds: Ints
    """Room to count the able at each place: of each team, and then of all."""
    merits: Doubles
    """Room for what an attack on each combatant is worth."""
    fights: Table[Fight]
    """Those of the run that is being played."""
    chooser_address: int
    """Of `move_kernel.choose_action`, if anybody chooses attacks."""
    at_random: float
    """For that: -1 or, to choose blindly instead, a number from 0 to 1."""
    trial: Table[Fight]
    """Room to try a move in."""
    work: int
    """About one for each position that has been valued."""
    steps: Table[Step]
    steps_in_batch: int
    features_with_gradients: Ints


@outlined
def _sum_terms(net: Net, feature: Feature) -> None:
    summed = zeros()
    for place in range(feature.first_term, feature.end_of_terms):
        term = net.terms[place]
        summed = summed + net.weights[term.weight].value * term.factor
    feature.value, feature.version = summed, net.version


@helper
def value_of(net: Net, number: int) -> Vector:
    feature = net.features[number]
    if feature.version != net.version:
        _sum_terms(net, feature)
    return feature.value


@helper
def _parts(net: Net, state: int) -> Vector:
    features = net.store.inputs[state].features
    summed = value_of(net, features[0] or fill(net.store, records.FEATURES, state, 0))
    for place in range(1, len(features)):
        if features[place]:
            summed = summed + value_of(net, features[place])
    return summed


@helper
def summed_parts(net: Net, state: int, member: Member) -> Vector:
    """The sum of a state's features, which is kept until that combatant's state changes."""
    if member.summed_state != state:
        member.parts, member.summed_state, member.stale = _parts(net, state), state, 1
    return member.parts


@helper
def _threat(net: Net, state: int, member: Member) -> int:
    """It is looked up by what the state has spent, which far fewer differ in."""
    store = net.store
    spent = store.inputs[state].spent
    if spent == member.threat_spent and member.coming == member.threat_coming:
        return member.threat
    store.threatened_state = state
    return memo(store, records.SPENT_THREAT, spent, member.coming)


@helper
def through_own_units(layer: Vector, vector: Vector) -> Vector:
    """`vector` times the slope of each unit of a combatant's own layer."""
    return where_positive(layer, vector, vector * LEAK)


@helper
def through_hidden_units(net: Net, hidden: Vector, vector: Vector) -> Vector:
    """`vector` times the slope of each hidden unit."""
    return where_positive(hidden, vector, vector * net.slopes[0].hidden)


@helper
def layer_in_state(net: Net, state: int, who: int) -> Vector:
    """What a combatant in this state would add to the hidden layer."""
    layer = _parts(net, state) + value_of(net, _threat(net, state, net.members[who]))
    return through_own_units(layer, layer)


@helper
def _enemies(size: int, everyone: int, count: int, allies: int) -> int:
    if size <= FEW:
        return everyone & ~allies
    return (count - allies) * FEW // size + (count > allies)


@outlined
def _see_who_is_near(net: Net, fight: Fight) -> None:
    cast, crowds, width = net.cast, net.crowds, net.team_count + 1
    for place in range(len(crowds)):
        crowds[place] = 0
    # The line has an empty place at each end, so that every real one has two neighbors.
    for who in range(cast.size):
        if is_able(fight.standings[who]):
            row = (fight.places[who] + 1) * width
            crowds[row + cast.teams[who]] += 1
            crowds[row + width - 1] += 1
    for who in range(cast.size):
        if fight.standings[who] != OUT:
            row = (fight.places[who] + 1) * width
            own, everyone = row + cast.teams[who], row + width - 1
            beside = crowds[everyone] - crowds[own]
            near = crowds[everyone - width] + crowds[everyone + width]
            near -= crowds[own - width] + crowds[own + width]
            nearness = BESIDE + min(beside - 1, 2) if beside else ONE_STEP if near else APART
            net.members[who].coming |= nearness << NEARNESS_BIT


@outlined
def see_who_is_coming(net: Net, fight: Fight, attacks_made: int) -> None:
    """Set each member's `coming`, for when the turn under way has had so many attacks."""
    cast, members, allies, size = net.cast, net.members, net.allies, net.cast.size
    order, place = listed(cast.store, fight.order), fight.turn
    for who in range(size):
        members[who].coming, allies[who] = -(fight.standings[who] != OUT), 0  # -1 until its turn
    if order[place] != ROUND_END:
        place += attacks_made >= cast.roles[order[place] & RESUMED - 1].attacks
    everyone = count = rounds_ended = 0
    while rounds_ended < 2:
        turn, place = order[place], place + 1
        who = turn & RESUMED - 1
        if turn == ROUND_END:
            for who in range(size if cast.ends_rounds and not rounds_ended else 0):
                own = allies[cast.teams[who]]
                members[who].coming_this_round = _enemies(size, everyone, count, own)
            place, rounds_ended = 0, rounds_ended + 1
        elif members[who].coming < 0:
            team, mark = cast.teams[who], 1 << who if size <= FEW else 1
            members[who].coming = _enemies(size, everyone, count, allies[team])
            everyone, count, allies[team] = everyone | mark, count + 1, allies[team] + mark
    for who in range(size):
        coming = max(0, members[who].coming) | members[who].coming_this_round << FEW
        members[who].coming = coming * (fight.standings[who] != OUT)
    habits_seen = 0
    for who in range(size):
        if cast.roles[who].target_habit == habits_seen:
            habits_seen += 1
            ranks = listed(cast.store, cast.roles[who].target_ranks)
            count = targets(size, ranks, fight.standings, False, fight.candidates)
            for place in range(count):
                members[fight.candidates[place]].coming |= min(count, 3) << AIMED_BIT
    if cast.place_count:
        _see_who_is_near(net, fight)


@outlined
def hidden_layer(net: Net, fight: Fight) -> Vector:
    summed = value_of(net, net.bias)
    for who in range(net.cast.size):
        state, member = fight.states[who], net.members[who]
        if member.summed_state != state or member.threat_coming != member.coming or member.stale:
            parts, threat = summed_parts(net, state, member), _threat(net, state, member)
            member.threat, member.threat_coming = threat, member.coming
            member.threat_spent, member.stale = net.store.inputs[state].spent, 0
            layer = parts + value_of(net, threat)
            member.layer = through_own_units(layer, layer)
        summed = summed + member.layer
    net.work += 8 + net.cast.size // 2
    return summed


@helper
def _logistic(x: float) -> float:
    """Near enough, and quicker than an exponential."""
    power = 1 + min(abs(x), 30.0) / 64
    for _ in range(6):
        power *= power
    return (power if x > 0 else 1.0) / (1 + power)


@helper
def estimate(net: Net, hidden: Vector, team: int) -> tuple[float, float]:
    """A team's score and margin."""
    output, sign = (net.outputs[team], 1) if net.team_count > 2 else (net.outputs[0], 1 - 2 * team)
    units = through_hidden_units(net, hidden, hidden)
    log_odds = sign * total(units * value_of(net, output.score))
    return _logistic(log_odds), sign * total(units * value_of(net, output.margin))


@helper
def final(net: Net, fight: Fight, verdict: int, team: int) -> tuple[float, float]:
    """The same for a fight that has stopped."""
    return 0.5 if verdict < 0 else 1.0 * (verdict == team), margin(net.cast, fight, team)
