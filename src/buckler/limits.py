"""The stated limits. docs/limits.md lists them, and a test keeps it in step."""

# Files
FILE_BYTES = 1_000_000
NESTING = 20
VALUES = 15_000  # in one YAML document, with its aliases expanded
COLUMNS = 1_000  # in a roster
WORKBOOK_FILE_BYTES = 50_000_000  # a workbook's own size, pictures included
WORKBOOK_BYTES = 500_000_000  # of memory, to unpack one
WORKBOOK_SECONDS = 10

# Sheets
COMBATANTS = 300
NAME_LENGTH = 80
NOTE_LENGTH = 2_000
WEAPONS = 20
PLACES = 12
LIST_LENGTH = 50
DICE = 40
FACES = 100
POOL_FACES = 20  # in a pool whose sums are compared pair by pair
HIT_POINTS = 10_000
ATTACKS = 20
NUMBER = 100  # any other number on a sheet or in a house rule

# Questions
ROUNDS = 1_000
FIGHT_ATTACKS = 10_000  # in one narrated fight
FIGHTS = 1_000_000_000
SEED = 2**53 - 1  # the largest that JSON readers keep exact
THREADS = 256
SWEEP_CELLS = 10_000
SWEEP_BEST_CELLS = 1_000
FIT_VALUES = 100
TUNE_CHANGES = 5
COMBINATIONS = 200_000  # of the readings of the rolls for one defense
STAND_OUTCOMES = 2_000_000
STAND_STEPS = 40_000_000
SOLVE_ORDERS = 720
SOLVE_STATES = 2_000_000
SOLVE_TOTAL_STATES = 13_000_000
SOLVE_MOVES = 30_000_000
SOLVE_OUTCOMES = 4_000_000
DUEL_STATES = 120_000
DUEL_OUTCOMES = 1_000_000
DUEL_PAIRS = 22_000_000
STUDY_WORK = 40_000_000
STUDY_BYTES = 150_000_000  # of states that one thread remembers, before it starts afresh
STUDY_CACHE_BYTES = 300_000_000
STUDY_MATCHUPS = 1_000  # unlike attackers who play best, times their unlike enemies
STUDY_FIGHTS = 150_000
PLAY_STATES = 200_000  # up to this, best play in simulated and narrated fights is exact
