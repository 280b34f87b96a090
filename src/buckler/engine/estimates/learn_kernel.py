"""Learning from the attacks of a fight: TD(λ), with each roll replaced by its expectation.

A *step* is the position after one attack. Its TD error is what the next attack was expected to lead
to, less its own estimate. As the dice are averaged out exactly, little noise is left in that. The
errors are backpropagated to the features, and after each batch of steps RMSProp moves the weights.
"""

from buckler.engine.estimates.value_kernel import (
    Net,
    summed_parts,
    through_hidden_units,
    through_own_units,
    value_of,
)
from buckler.engine.kernels.marks import expanded, outlined
from buckler.engine.kernels.tables import Vector, add, resize
from buckler.engine.kernels.vectors import square_root, zeros

MOST_STEPS = 512
"""That are kept before they are learned from."""
# What a step was followed by. After a random attack, nobody knows what the policy's own would have
# been worth, so the step is left out. After a random defense that is known, and only the later
# errors are left out.
RANDOM_ATTACK, RANDOM_DEFENSE, BY_POLICY = range(3)

_LAMBDA = 0.25
_BATCH = 48  # steps between changes to the weights
_DECAY = 0.93  # of RMSProp's mean square. The large errors of the start must soon be forgotten
_EPSILON = 1e-5  # keeps a weight that has hardly any gradient from jumping
_MARGIN_SHARE = 0.25  # of its error. With more, the shared layers would serve it and not the score


@outlined
def _add_gradient(net: Net, number: int, gradient: Vector) -> None:
    feature = net.features[number]
    if not feature.has_gradient:
        place = add(net.features_with_gradients, 1)
        net.features_with_gradients[place], feature.has_gradient = number, 1
    feature.gradient = feature.gradient + gradient


@expanded
def _update_weights(net: Net, rate: float) -> None:
    """RMSProp: each weight moves by `rate`, times its gradient over the size of its recent ones."""
    changed = net.features_with_gradients
    for entry in range(len(changed)):
        feature = net.features[changed[entry]]
        gradient = feature.gradient
        for place in range(feature.first_term, feature.end_of_terms):
            weight = net.weights[net.terms[place].weight]
            weight.gradient = weight.gradient + gradient * net.terms[place].factor
            weight.has_gradient = 1
        feature.gradient, feature.has_gradient = zeros(), 0
    for entry in range(len(changed)):
        feature = net.features[changed[entry]]
        for place in range(feature.first_term, feature.end_of_terms):
            weight = net.weights[net.terms[place].weight]
            if weight.has_gradient:
                gradient = weight.gradient
                size = weight.mean_square * _DECAY + gradient * gradient + 1e-12
                weight.value = weight.value + gradient * rate / square_root(size + _EPSILON)
                weight.mean_square, weight.gradient, weight.has_gradient = size, zeros(), 0
    for who in range(len(net.members)):
        net.members[who].summed_state = 0
    resize(changed, 0)
    net.steps_in_batch, net.version = 0, net.version + 1


@outlined
def learn(net: Net, count: int, rate: float) -> None:
    """Go back through the first so many steps, adding up the gradients that lessen their errors.

    A state lasts for many steps, so its gradient is summed before it is passed to its features.
    """
    of_bias = zeros()
    for number in range(count - 1, -1, -1):
        step, gradient = net.steps[number], zeros()
        hidden = step.hidden
        for place in range(len(step.errors)):
            output = net.outputs[place // 2]
            feature = output.margin if place % 2 else output.score
            if number + 1 < count and step.then == BY_POLICY:
                step.errors[place] += _LAMBDA * net.steps[number + 1].errors[place]
            step.errors[place] *= step.then != RANDOM_ATTACK
            error = step.errors[place] * (_MARGIN_SHARE if place % 2 else 1.0)
            gradient = gradient + value_of(net, feature) * error
            _add_gradient(net, feature, through_hidden_units(net, hidden, hidden) * error)
        gradient = through_hidden_units(net, hidden, gradient)
        of_bias = of_bias + gradient
        for who in range(len(net.members)):
            member, state, threat = net.members[who], step.states[who], step.threats[who]
            layer = summed_parts(net, state, member) + value_of(net, threat)
            own = through_own_units(layer, gradient)
            _add_gradient(net, threat, own)
            member.gradient = own + member.gradient
            if not number or net.steps[number - 1].states[who] != state:
                features = net.store.inputs[state].features
                for place in range(len(features)):
                    if features[place]:
                        _add_gradient(net, features[place], member.gradient)
                member.gradient = zeros()
    _add_gradient(net, net.bias, of_bias)
    net.steps_in_batch += count
    if net.steps_in_batch >= _BATCH:
        _update_weights(net, rate)
