"""The pieces of Markdown that the reference is made of."""

import re
from collections.abc import Iterable, Sequence

from buckler.manual.pages import rules

MISSING = "**Not described.**"


def prose(text: str | None) -> str:
    """A docstring or a description on one line. A rule's number becomes a link to that rule."""
    if not text:
        return MISSING
    line = " ".join(text.split())
    line = re.sub(r"^([A-Z]\d+): (.)(.*?)\.( |$)", _rule_last, line)
    return re.sub(r"(?<![`\w])[A-Z]\d+\b", lambda number: rule(number[0]), line)


def _rule_last(found: re.Match[str]) -> str:
    """Docstrings open with their rule's number, which reads better at the sentence's end."""
    return f"{found[2].upper()}{found[3]} ({found[1]}).{found[4]}"


def rule(number: str) -> str:
    if number not in rules():
        return number
    page, _, anchor = rules()[number].address.rpartition("/")[2].partition("#")
    return f"[{number}]({page}.md#{anchor})"


def link(heading: str, page: str = "", text: str = "") -> str:
    anchor = re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
    return f"[{text or heading}]({page}#{anchor})"


def either(words: Sequence[str]) -> str:
    return " or ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)


def table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """It is empty where there are no rows."""
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows]
    head = ["| " + " | ".join(columns) + " |", "|" + "---|" * len(columns)]
    return "\n".join([*head, *lines]) if lines else ""


def joined(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))
