"""Finding the sections of the manual that hold some words."""

import re
from typing import NamedTuple

from buckler.manual.pages import INDEX, Page, Section, files, page

_MOST_WORDS = 10
_MOST_FOUND = 30
_BEFORE, _AFTER = 60, 160
# A word in a heading says more than any number of mentions below it.
_IN_HEADING, _IN_TITLE, _MOST_MENTIONS = 10, 3, 5


class Found(NamedTuple):
    page: Page
    section: Section
    excerpt: str


def _excerpt(text: str, word: re.Pattern[str]) -> str:
    found = word.search(text)
    at = found.start() if found else 0
    start = text.rfind(" ", 0, max(0, at - _BEFORE)) + 1
    end = text.find(" ", at + _AFTER)
    return "… " * bool(start) + (text[start:] if end < 0 else f"{text[start:end]} …")


def search(query: str) -> list[Found]:
    """The sections that have a word starting with each word of the query, the likeliest first."""
    typed = re.findall(r"\w+", query)[:_MOST_WORDS]
    words = [re.compile(rf"(?<![^\W_]){word}", re.IGNORECASE) for word in typed]
    ranked = []
    for each in (page(name) for name in files() if words and name != INDEX):
        for section in each.sections:
            text = " ".join(section.paragraphs)
            scores = [
                _IN_HEADING * bool(word.search(section.heading))
                + _IN_TITLE * bool(word.search(each.title))
                + min(_MOST_MENTIONS, len(word.findall(text)))
                for word in words
            ]
            if all(scores):
                ranked.append((sum(scores), Found(each, section, _excerpt(text, words[0]))))
    ranked.sort(key=lambda pair: -pair[0])
    return [found for _, found in ranked[:_MOST_FOUND]]
