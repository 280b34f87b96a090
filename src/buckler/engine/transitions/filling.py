"""The kernel that works out what a store doesn't know yet, from the parts that it does.

It is a small interpreter, for the programs that `tracing.py` made of a game's methods. Every call
in them is memoized, so Python is asked only when a function meets some arguments for the first
time. What a program gives is then written as records, so that it too is worked out once.

`records.py` explains the tables, and the topics and other questions that are asked here. Each
program has registers of its own. A row stays valid while its table grows, as `tables.py` says.
"""

from buckler.engine.kernels.index import find, insert
from buckler.engine.kernels.marks import (
    FAILED,
    by_address,
    call_python,
    expanded,
    helper,
    outlined,
)
from buckler.engine.kernels.tables import add, copy, numbers_of, part, resize
from buckler.engine.transitions import records
from buckler.engine.transitions.lookups import (
    backlash_of,
    fill,
    find_matchup,
    find_memo,
    first_outcome_of,
    listed,
    roll_of,
    value_of_number,
)
from buckler.engine.transitions.records import Program, Records

_ROUNDING = 1e-14  # of a sum, against the size of its terms
_NEVER = 2**31 - 1
_TRANSITION_KEY = 5  # its fields before `first_outcome`


@outlined
def _run(store: Records, state: int, topic: int, a: int, b: int, c: int, again: bool) -> Program:
    """Run a topic's program on a state and three inputs. `again` says that only `c` has changed."""
    owner, parts = store.state_keys[state].owner, store.state_keys[state].parts
    number = store.owners[owner].programs[topic] or call_python(store.trace, owner, topic)
    program, registers, key = store.programs[number], store.registers, store.call_index.wanted
    inputs = part(registers, program.first_input, len(parts) + 3)
    copy(parts, inputs)
    inputs[len(parts)], inputs[len(parts) + 1], inputs[len(parts) + 2] = a, b, c
    first = program.first_late_call if again else program.first_call
    for step in range(first, program.end_of_calls):
        call = store.calls[step]
        arguments = listed(store, call.arguments)
        key[0], length = call.function, 1 + len(arguments)
        for place in range(len(arguments)):
            key[1 + place] = registers[arguments[place]]
        known = find(store.call_index, key, length)
        if not known:
            known = add(store.known_calls, length + call.result_count)
            copy(key, part(store.known_calls, known, length))
            call_python(store.make_call, known, length)
            insert(store.call_index, known, length)
        for place in range(call.result_count):
            registers[call.first_result + place] = store.known_calls[known + length + place]
    return program


@helper
def _number(store: Records, program: Program, place: int) -> int:
    """One of the whole numbers that a program gave. A register holds such an n as 2n + 1."""
    return store.registers[listed(store, program.numbers)[place]] >> 1


@outlined
def _state(store: Records, owner: int, program: Program) -> int:
    """The state whose parts a program gave."""
    key, parts = store.state_index.wanted, listed(store, program.parts)
    key[0] = owner
    for place in range(len(parts)):
        key[1 + place] = store.registers[parts[place]]
    known = find(store.state_index, key, len(key))
    if known:
        return known
    new = store.state_count
    resize(store.states, new + 1)
    resize(store.state_keys, new + 1)
    resize(store.details, new + 1)
    resize(store.inputs, new + 1)
    copy(key, numbers_of(store.state_keys[new]))
    state, described = store.states[new], _run(store, new, records.DESCRIPTION, 0, 0, 0, False)
    state.standing, state.acts = _number(store, described, 0), _number(store, described, 1)
    state.names_attacker, details = _number(store, described, 2), store.details[new]
    details.place, details.can_move = _number(store, described, 3), _number(store, described, 4)
    details.related = _number(store, described, 5)
    store.anyone_related |= details.related != 0
    insert(store.state_index, new, len(key))
    store.state_count += 1
    return new


@outlined
def _remember(store: Records, topic: int, subject: int, argument: int, found: int) -> None:
    """Write a memo."""
    number = add(store.memos, 1)
    memo = store.memos[number]
    memo.subject, memo.topic, memo.argument, memo.answer = subject, topic, argument, found
    insert(store.memo_index, number, 3)


@expanded
def _topic(store: Records, topic: int, state: int, argument: int) -> int:
    """Ask about a state, and keep the answer where its topic is kept."""
    program, details = _run(store, state, topic, argument, 0, 0, False), store.details[state]
    if len(listed(store, program.parts)):
        found = _state(store, store.state_keys[state].owner, program)
    else:
        found = _number(store, program, 0)
    if topic < records.KEPT_IN_STATE:
        store.states[state].answers[topic] = found
    elif topic == records.REGRET:
        details.regret = found
    elif topic == records.SUMMARY:
        found = add(store.summaries, 1)
        summary = numbers_of(store.summaries[found])
        for place in range(len(summary)):
            summary[place] = _number(store, program, place)
        details.summary = found
    elif topic == records.FEATURES:
        inputs = store.inputs[state]
        for place in range(len(inputs.features)):
            inputs.features[place] = _number(store, program, place)
        inputs.spent = _number(store, program, len(inputs.features))
    else:
        _remember(store, topic, state, argument, found)
    return found


@expanded
def _matchup(store: Records, state: int, strike: int) -> int:
    program = _run(store, state, records.MENU, store.strikes[strike].aim, 0, 0, False)
    menu = store.menus[_number(store, program, 0)]
    number = add(store.matchups, 1)
    matchup = store.matchups[number]
    matchup.state, matchup.strike, matchup.habit = state, strike, menu.habit
    matchup.rolls, matchup.option_count = menu.rolls, len(listed(store, menu.rolls))
    # Where greedy must weigh the options, its pick isn't known for any health until it has.
    matchup.safe_health = _NEVER if menu.habit == records.WEIGHED else 0
    insert(store.matchup_index, number, 2)
    return number


@helper
def _write_outcome(store: Records, outcome: int, state: int, resolved: Program) -> None:
    store.outcomes[outcome].effect = _number(store, resolved, 0)
    store.outcomes[outcome].after = _state(store, store.state_keys[state].owner, resolved)


@expanded
def _transition(store: Records, state: int, strike_number: int, roll_number: int) -> int:
    """The first of the outcomes of one defense against a strike."""
    strike, roll = store.strikes[strike_number], store.rolls[roll_number]
    blow, defense, key = strike.blow, roll.defense_value, store.transition_index.wanted
    key[0], key[1], key[2] = state, blow, defense
    key[3], key[4] = roll.results, strike.attacker_chooses
    known = find(store.transition_index, key, _TRANSITION_KEY)
    if known:
        return store.transitions[known].first_outcome
    results, first = listed(store, roll.results), add(store.outcomes, roll.result_count)
    for place in range(len(results)):
        resolved = _run(store, state, records.RESOLVED, blow, defense, results[place], place > 0)
        _write_outcome(store, first + place, state, resolved)
    for place in range(len(results) if strike.attacker_chooses else 0):
        asked = _run(store, state, records.CHOICE, blow, defense, results[place], place > 0)
        blows = listed(store, _number(store, asked, 0))
        if len(blows):
            store.outcomes[first + place].choice = add(store.choices, 1)
            choice = store.choices[store.outcomes[first + place].choice]
            choice.first_outcome, choice.count = add(store.outcomes, len(blows)), len(blows)
            for pick in range(len(blows)):
                given = blows[pick]
                resolved = _run(
                    store, state, records.RESOLVED, given, defense, results[place], False
                )
                _write_outcome(store, choice.first_outcome + pick, state, resolved)
    number = add(store.transitions, 1)
    copy(key, numbers_of(store.transitions[number]))
    store.transitions[number].first_outcome = first
    store.transitions[number].outcome_count = len(results)
    insert(store.transition_index, number, _TRANSITION_KEY)
    store.results_resolved += len(results)
    return first


@helper
def _regret(store: Records, state: int) -> int:
    return store.details[state].regret or fill(store, records.REGRET, state, 0)


@outlined
def _greedy(store: Records, number: int, health: int) -> int:
    """`policies.greedy.pick` in floats. Where rounding could decide, the fractions are asked.

    An option's regrets are compared with the best so far, in order, until two clearly differ.
    """
    matchup = store.matchups[number]
    owner = store.owners[store.state_keys[matchup.state].owner]
    per_backlash = listed(store, owner.backlash_regret)
    before = listed(store, _regret(store, matchup.state))
    resize(store.best_regret, len(per_backlash))
    best, most_backlash, unsure, best_ways = 0, 0, False, 0.0
    for option in range(matchup.option_count):
        roll = store.rolls[roll_of(store, number, option)]
        first, decided, better = first_outcome_of(store, number, option), False, option == 0
        for place in range(len(per_backlash)):
            mean = scale = 0.0
            for result in range(roll.result_count):
                outcome = store.outcomes[first + result]
                term = listed(store, _regret(store, outcome.after))[place] - before[place]
                backlash = backlash_of(outcome.effect)
                term += per_backlash[place] * min(backlash, health)
                mean += store.chances[roll.first_chance + result] * term
                scale += store.chances[roll.first_chance + result] * abs(term)
                most_backlash = max(most_backlash, backlash)
            rival = store.best_regret[place]
            if option and not decided:
                error = _ROUNDING * (scale + rival.scale)
                decided, better = abs(mean - rival.mean) > error, mean < rival.mean - error
                # Unequal fractions are at least one over the product of their denominators apart.
                unsure |= not decided and 2 * error * roll.ways * best_ways >= 1
            # Until two regrets differ they are equal, so either option's may stand as the best's.
            if better or not decided:
                rival.mean, rival.scale = mean, scale
        if better:
            best, best_ways = option, roll.ways
    if unsure:
        best = call_python(store.pick_exactly, number, health)
    if health >= most_backlash:
        matchup.habit, matchup.safe_health = best, most_backlash
    else:
        _remember(store, records.HABIT, number, health, best)
    return best


@outlined
def _answer(store: Records, question: int, subject: int, argument: int) -> int:
    if question == records.STATE:
        return _state(store, subject, store.programs[argument])
    if question == records.MATCHUP:
        return find_matchup(store, subject, argument) or _matchup(store, subject, argument)
    if question == records.OUTCOMES:
        matchup = store.matchups[subject]
        if not matchup.first_outcomes[argument]:
            roll = roll_of(store, subject, argument)
            matchup.first_outcomes[argument] = _transition(
                store, matchup.state, matchup.strike, roll
            )
        return matchup.first_outcomes[argument]
    if question == records.HABIT and argument >= store.matchups[subject].safe_health:
        return store.matchups[subject].habit
    if question < records.KEPT_IN_STATE and store.states[subject].answers[question]:
        return store.states[subject].answers[question]
    known = find_memo(store, question, subject, argument) if question >= records.FIRST_MEMO else 0
    if known:
        return store.memos[known].answer
    if question == records.HABIT:
        return _greedy(store, subject, argument)
    if question == records.SPENT_THREAT:
        found = fill(store, records.THREAT, store.threatened_state, value_of_number(argument))
        _remember(store, question, subject, argument, found)
        return found
    return _topic(store, question, subject, argument)


@by_address
def answer(store: Records, question: int, subject: int, argument: int) -> int:
    """A topic's subject is a state. The other questions take these, and give:

    STATE: an owner, and a program of constants. That state.
    MATCHUP: a state and a strike. That matchup.
    OUTCOMES: a matchup and an option. The first of its outcomes.
    HABIT: a matchup and the attacker's health. The option that is taken.
    SPENT_THREAT: a state's `Inputs.spent`, and the enemies to come before its next turn. The
        network's feature for the two. The state itself is the store's `threatened_state`.
    """
    try:
        return _answer(store, question, subject, argument)
    except Exception:  # it is CallFailed, and the real error is raised once the kernel has ended
        return FAILED
