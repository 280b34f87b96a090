"""The records in a store's heap.

A *value* is a number that stands for a Python object: twice its place in the store's list or, for a
whole number n, 2n + 1.
"""

# The header. PYTHON and FILL are places among the 64-bit entries: what to call for a new answer.
PYTHON, FILL = 2, 3
QUESTION, SUBJECT, DETAIL, STATES_TOP, OUTCOMES, ANY_HELD = range(8, 14)
CALLS, STATES, CELLS, ROWS, MEMOS = range(16, 36, 4)  # hash tables
CAST = 36  # the fight's own entries start here
KEY = 64  # room to write a key that is being looked for
SUMS = 48  # among the floats: room for greedy's sums

# Questions for Python. CALL fills in a call's results, TRACE writes a program, PICK is greedy's.
CALL, TRACE, PICK = range(3)

# Questions for `filling.answer`.
NEW_STATE, NEW_MEMO, NEW_CELL, NEW_ROW, NEW_HABIT = range(5)

# A *state*. States lie side by side from FIRST_STATE, so each also has a number. What every turn
# reads is packed close, to stay in the processor's cache. The rest is in *blocks* further on.
STATE_SIZE, MOST_PARTS, MOST_STATES = 8, 6, 1_500_000
FIRST_STATE = 24 * STATE_SIZE
BLOCK = (MOST_STATES + 1) * STATE_SIZE
STATES_END = 4 * BLOCK
STANDING, ACTS, HOLDER = range(3)
OWNER, PARTS, STATE_KEY = BLOCK, BLOCK + 1, 1 + MOST_PARTS
IDLE, HOLDING, ATTACKING = range(3)  # what it ACTS by on its turn
NEWLY_HELD = 1  # a HOLDER is 0, or this until the attacker is named, or the value of a name

# Topics. The answers to the first are kept at that place in the state, once asked for, and the
# others in MEMOS. Each has a program, whose address is in a state's *owner* at `topic % TOPICS`.
EXERTED, STARTED, ENDED, RESTED, ATTACK = range(3, 8)
REGRET, FEATURES, SUMMARY = OWNER + STATE_KEY, 2 * BLOCK, 3 * BLOCK
FEATURE_COUNT = MOST_PARTS + 1
SPENT = FEATURES + FEATURE_COUNT  # it comes with them: a number for what a new turn would restore
IN_STATE, TOPICS = 25, 64
SUFFERED, HELD, ACTIONS, WAY_IN, EXERTED_BY, THREAT = range(IN_STATE, 31)
DESCRIPTION, MENU, RESOLVED, CHOICE = range(31, 35)
assert BLOCK % TOPICS == STATE_SIZE, "or two topics would share a program"
BACKLASH_REGRET = 0  # in an owner: a list of what one point of backlash adds to each regret

# A *program* is a run of calls. Each call is a function's number, how many arguments and results it
# has, where the results go, and the address of each argument. The calls from SPLIT on read the last
# input. OUTPUTS are addresses: any parts of a state, and then other values.
FIRST_CALL, SPLIT, LAST_CALL, GIVES_STATE = range(4)
INPUTS = 4
OUTPUTS = INPUTS + MOST_PARTS + 3
MOST_NUMBERS = FEATURE_COUNT + 1
PROGRAM_SIZE = OUTPUTS + MOST_PARTS + MOST_NUMBERS
FUNCTION, ARGUMENT_COUNT, RESULT_COUNT, RESULTS_GO, ARGUMENTS = range(5)

# A *list* is its length and then its entries. A *strike* is all of an attack that its target sees.
# It is OPEN if its maker plays best, and so chooses what the dice leave to it.
AIM, BLOW, OPEN, IS_MANEUVER = range(4)

# The list of a state's *actions* has these for each.
ACTION_STRIKE, ACTION_VALUE, AT_HOLDER, PROMISING, ACTION_SIZE = range(5)

# The list that is a state's *summary* has these, then its losses, then each item's breakage.
IS_OUT, IS_DEAD, MISSING, LOSSES = range(4)

# An *offer* is one option on a menu. SHARES and THRESHOLDS are places among the 64-bit entries.
# The GUIDE has the first result that a draw can give, for each value of its leading bits.
DEFENSE, DEFENSE_VALUE, RESULTS, SHARES, THRESHOLDS, GUIDE = range(6)
GUIDE_BITS = 6

# A *menu* is the place of its owner's habit or else WEIGHED, and a list of offers.
WEIGHED = -1

# A *cell* is a state under a strike. HABIT holds against an attacker with SAFE_HEALTH or more,
# which no backlash passes. Each of its OPTIONS is an offer and, once asked for, a row.
CELL_STATE, CELL_STRIKE, OPTION_COUNT, HABIT, SAFE_HEALTH, OPTIONS = range(6)

# A *row* is what one defense leads to. Each result has an *outcome*. Under an open strike, that may
# have CHOICES: their number, and then an outcome for each.
ROW_KEY = RESULT_TOTAL = 5
FIRST_OUTCOME = 6
AFTER, BACKLASH, CHOICES, OUTCOME_SIZE = range(4)
