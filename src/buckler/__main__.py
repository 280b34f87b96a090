import os
import sys

if __name__ == "__main__":
    # `python -m` searches the current folder first, where a script may have a library's name.
    if sys.path[0] == os.getcwd() != os.path.dirname(os.path.dirname(__file__)):
        del sys.path[0]
    from buckler.cli import main

    main()
