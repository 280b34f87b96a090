"""The `buckler` command as most tests' servers run it: small studies, and only when asked.

Its worker processes import this file as their main module, and so get the same settings.
"""

from buckler import limits
from buckler.cli import main
from buckler.jobs import pool
from buckler.jobs.studies import Studies

limits.STUDY_WORK //= 20
limits.SOLVE_STATES //= 20
# A table studies every fight in the background, which would keep a core busy all through the tests.
Studies._changed = lambda self, fight: None
# Workers usually give way to every other process, and would get next to no time beside other tests.
pool._NICENESS = 0

if __name__ == "__main__":
    main()
