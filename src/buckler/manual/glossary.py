"""The words that the table explains. Each is a heading of the glossary's page."""

from functools import cache

from buckler.core.words import keyword
from buckler.manual.pages import Section, page

_TERM_LEVEL = 3


@cache
def terms() -> dict[str, Section]:
    """Each term by its keyword. A heading such as "Out, put out" gives two for one meaning."""
    return {
        keyword(word): section
        for section in page("glossary").sections
        if section.level == _TERM_LEVEL
        for word in section.heading.split(",")
    }


def word(spelling: str) -> str | None:
    """The glossary's keyword for a word in any spelling, if it has that word."""
    return keyword(spelling) if keyword(spelling) in terms() else None
