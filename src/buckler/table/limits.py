"""The table's own limits. docs/table.md lists them, and a test keeps it in step."""

from buckler.limits import FILE_BYTES, WORKBOOK_FILE_BYTES

REQUEST_BYTES = FILE_BYTES + 100_000  # the largest file, and the form around it
UPLOAD_BYTES = WORKBOOK_FILE_BYTES + 100_000  # likewise, on the routes that take a workbook
VIEWERS = 200  # live players' pages at once
LOG_ACTIONS = 1_000  # in one page of the log
ATTACK_COMBINATIONS = 100_000  # of readings, over all the defenses to one attack
WAITING_QUESTIONS = 8  # in each lane of the queue
LOOK_AHEAD_SECONDS = 3  # of processor time
STUDIED_FIGHTS = 2  # kept in memory
CHOICE_SECONDS = 0.25  # to look up one choice of best play
QUESTION_SECONDS = 60
PREP_SECONDS = 600  # for a forecast or a fit, which can be stopped sooner
REPORT_SECONDS = 180
IDLE_SECONDS = 60  # after which a worker is ended
STUDY_SECONDS = 600  # likewise for the one that holds studies, unless a page is open
