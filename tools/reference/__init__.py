"""Draws the manual's reference from the models and docstrings, so that it can't drift from them.

A page asks for a part with a comment, and the lines up to the closing comment are replaced:

    <!-- drawn: fields buckler.core.sheet:Mask -->
    <!-- end -->

The first word names one of `DRAWERS`, which is given the others. `make docs` redraws every page,
and a test fails when a page is out of date, or when something on it has no description.
"""

import re

from tools.reference import commands, files, http, python

DRAWERS = {
    "actions": http.actions,
    "class": python.one_class,
    "commands": commands.commands,
    "common-options": commands.common_options,
    "examples": files.examples,
    "fields": files.fields,
    "file": files.top_level,
    "house-rules": files.house_rules,
    "limits": python.limits,
    "names": python.names,
    "replies": http.replies,
    "routes": http.routes,
    "rulings": files.rulings,
    "weapons": files.weapons,
}
_PART = re.compile(r"^(<!-- drawn: (.*?) -->\n).*?^(<!-- end -->)$", re.MULTILINE | re.DOTALL)


def redrawn(page: str) -> str:
    def draw(part: re.Match[str]) -> str:
        drawer, *arguments = part[2].split()
        return f"{part[1]}\n{DRAWERS[drawer](*arguments).strip()}\n\n{part[3]}"

    return _PART.sub(draw, page)
