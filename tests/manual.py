"""The fenced blocks of the manual."""

import re
from typing import NamedTuple

from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their blocks need a running server or a store, and tests/web runs them.
TABLE_PAGES = ("table.md", "http-api.md", "storage.md")


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks(page):
    found = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)
    return [Block(*parts) for parts in found]


def shell_lines():
    """The commands that set Buckler up, without their comments."""
    pages = (page for page in PAGES if page.name not in TABLE_PAGES)
    texts = (block.text for page in pages for block in blocks(page) if block.language == "sh")
    return {line.partition("#")[0].strip() for text in texts for line in text.splitlines()}
