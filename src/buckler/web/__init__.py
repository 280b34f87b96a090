"""The table in a browser, and its JSON API.

Each room keeps its own templates and scripts. `ROOM/templates/NAME` is the template "ROOM/NAME",
and `ROOM/static/NAME` is served as /static/ROOM/NAME.
"""

ROOMS = ("shared", "server", "gm", "players", "prep", "library", "review", "help")
"""Those that have pages."""
