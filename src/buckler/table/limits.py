"""The table's own limits. docs/table.md lists them, and a test keeps it in step."""

from buckler.limits import FILE_BYTES, WORKBOOK_FILE_BYTES

REQUEST_BYTES = FILE_BYTES + 100_000
"""The bytes in a request: the largest file, and the form around it."""
UPLOAD_BYTES = WORKBOOK_FILE_BYTES + 100_000
"""The same, on the routes that take a workbook."""
VIEWERS = 200
"""The players' pages that follow fights at one time."""
LOG_ACTIONS = 1_000
"""The actions in one page of the log."""
ATTACK_COMBINATIONS = 100_000
"""The ways in which the rolls can read, over all the defenses to one attack.

Only `reading: sum` comes near it, and can then stall the table for 0.4 seconds.
"""
WAITING_QUESTIONS = 8
"""The questions of one kind that wait for a worker."""
LOOK_AHEAD_SECONDS = 3
"""The seconds of processor time for finding what lasts longest."""
STUDIED_FIGHTS = 2
"""The fights whose studies are kept in memory."""
CHOICE_SECONDS = 0.25
"""The seconds for looking up one choice of best play, before a habit stands in."""
QUESTION_SECONDS = 60
"""The seconds for a bot's question."""
PREP_SECONDS = 600
"""The seconds for a forecast or a fit. Two can run at one time."""
REPORT_SECONDS = 180
"""The seconds for a balance report."""
IDLE_SECONDS = 60
"""The seconds after which an idle worker ends, and gives its memory back."""
STUDY_SECONDS = 600
"""The same for the worker that has studied a fight. It stays while a page is open."""
