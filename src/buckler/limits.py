"""The stated limits. docs/limits.md lists them, and a test keeps it in step."""

# Files
FILE_BYTES = 1_000_000
"""The bytes in an encounter file or a roster, or in a workbook's text."""
NESTING = 20
"""The levels of nesting in a YAML file, with its aliases expanded."""
VALUES = 15_000
"""The values in a YAML file, with its aliases expanded."""
COLUMNS = 1_000
"""The columns in a roster."""
WORKBOOK_FILE_BYTES = 50_000_000
"""The bytes in a workbook, with its pictures."""
WORKBOOK_BYTES = 500_000_000
"""The bytes of memory for unpacking a workbook, on Linux."""
WORKBOOK_SECONDS = 10
"""The seconds for unpacking a workbook."""

# Sheets
COMBATANTS = 300
"""The combatants in a fight, with counts expanded."""
NAME_LENGTH = 80
"""The characters in a name."""
NOTE_LENGTH = 2_000
"""The characters in a note."""
WEAPONS = 20
"""The weapons on a sheet."""
PLACES = 12
"""The places in a fight."""
LIST_LENGTH = 50
"""The entries in any other list on a sheet."""
DICE = 40
"""The dice in a pool. `Td8` counts as 8."""
FACES = 100
"""The faces on a die."""
POOL_FACES = 20
"""The faces on a die in an Echelon pool, whose sums are compared pair by pair."""
HIT_POINTS = 10_000
"""Hit points, and Echelon's damage."""
ATTACKS = 20
"""The attacks in a turn."""
NUMBER = 100
"""Any other number on a sheet or in a house rule."""

# Questions
ROUNDS = 1_000
"""The rounds of a stand, and `max_rounds`."""
FIGHT_ATTACKS = 10_000
"""The attacks in one narrated fight."""
FIGHTS = 1_000_000_000
"""The fights in a simulation."""
DAYS = 1_000_000
"""The days in the forecast of a day."""
DAY_FIGHTS = 100
"""The fights in one day."""
SEED = 2**53 - 1
"""A seed. This is the largest whole number that JSON readers keep exact."""
THREADS = 256
"""The threads of a simulation."""
SWEEP_CELLS = 10_000
"""The cells in a sweep."""
SWEEP_BEST_CELLS = 1_000
"""The cells in a sweep that simulates best play."""
FIT_VALUES = 100
"""The values that `fit` chooses among."""
TUNE_CHANGES = 5
"""The house rules that `tune` changes at once."""
COMBINATIONS = 200_000
"""The ways in which one defense's rolls can read.

Only huge pools under `reading: sum` come near it.
"""
STAND_OUTCOMES = 2_000_000
"""The results of rolls that one stand works out. Five rounds of `ambush` take about 410,000."""
STAND_STEPS = 40_000_000
"""The states of a stand, summed over its turns and attacks.

Each of those counts as at least 2,000.
"""
SOLVE_ORDERS = 720
"""The turn orders of a solved fight. Six combatants who roll initiative have this many."""
SOLVE_STATES = 2_000_000
"""The positions in one turn order. With more than 9 combatants it is fewer in proportion."""
SOLVE_TOTAL_STATES = 13_000_000
"""The positions over all turn orders."""
SOLVE_MOVES = 30_000_000
"""The moves between positions in one turn order."""
SOLVE_OUTCOMES = 4_000_000
"""The results of rolls in a solved fight."""
DUEL_STATES = 120_000
"""The states of one of the two in a solved duel."""
DUEL_OUTCOMES = 1_000_000
"""The results of rolls for both of them."""
DUEL_PAIRS = 22_000_000
"""The pairs of their states, once those that play alike are merged."""
STUDY_WORK = 14_000_000
"""The positions that one study values. A crowd, or `attack: best`, gets more."""
STUDY_BYTES = 150_000_000
"""The bytes of states that one thread of a study remembers before it starts afresh.

A study stays within 1 GB in all, and a fight whose own states don't fit is refused.
"""
STUDY_CACHE_BYTES = 300_000_000
"""The bytes of studies in the cache folder. Those that were used longest ago go first."""
STUDY_MATCHUPS = 1_000
"""The pairs of a sheet with `attack: best` and an enemy's sheet. Alike sheets count once."""
STUDY_FIGHTS = 50_000
"""The fights that one study plays, if it reaches this before `STUDY_WORK`."""
PLAY_STATES = 200_000
"""The positions up to which `fight` and `simulate` play exactly. A larger fight is studied."""
