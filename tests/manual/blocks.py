"""The fenced blocks of the manual."""

import re
from textwrap import dedent
from typing import NamedTuple

from support import ROOT

from buckler.manual.pages import files

PAGES = [ROOT / "README.md", *files().values()]
SERVE = "buckler serve"


class Block(NamedTuple):
    language: str
    file: str
    text: str


def blocks(page):
    fenced = r"^( *)```(\w*) ?(\S*)\n(.*?)^\1```$"
    found = re.findall(fenced, page.read_text("utf-8"), re.M | re.S)
    return [Block(language, file, dedent(text)) for _, language, file, text in found]


def shell_lines(pages=PAGES):
    """The commands that set Buckler up or start the table, without their comments."""
    texts = (block.text for page in pages for block in blocks(page) if block.language == "sh")
    return {line.partition("#")[0].strip() for text in texts for line in text.splitlines()}
