"""The `buckler` command with small studies, for servers whose advice is not what is tested.

A table studies every fight in the background, which would keep a core busy all through the tests.
Its worker processes import this file as their main module, and so get the same limits.
"""

from buckler import limits
from buckler.cli import main

limits.STUDY_WORK //= 20
limits.SOLVE_STATES //= 20

if __name__ == "__main__":
    main()
