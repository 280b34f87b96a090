"""YAML to plain data and back.

Every scalar is read as text and left for its field to interpret, so that a combatant can be called
`No` or `007`. The tree is built from the parser's events, which is where the limits are kept.
"""

import io
import re
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.reader import ReaderError
from ruamel.yaml.scalarstring import DoubleQuotedScalarString

from buckler import limits
from buckler.core.words import keyword, printable, quote
from buckler.errors import BadInput, FieldPath, Problem, Problems
from buckler.files.disk import Say, silent

Lines = dict[FieldPath, int]
"""The line of each value, by its path. Keys in a path are in `keyword` spelling."""

_NOTHING = ("", "~", "null")
_NOTHING_OR_A_NAME = ("Null", "NULL")
_MERGE = "<<"
_NAMES = (("name",), ("side",))
_NOTES = {"notes", "note"}
_OWN_NAMES = {"name", "side", "mask", "own_conditions"}
_NAMING = {
    *_OWN_NAMES, "weapon", "weapons", "defense", "target", "turn", "who", "whose", "grabbed_by",
}  # fmt: skip
# What follows a # that may be text, as far as the line's end or a comment that is plainly one.
_AFTER_HASH = re.compile(r"[ \t]*+(#(?:[^\s#]| \d++[ \t]*+\r?$)(?:(?! #[\s#])[^\r\n])*)", re.M)
_LABEL = re.compile(r"(?i)# ?(\d+[a-z]?|[a-z]\d*|x{0,3}(ix|iv|v?i{0,3}))")
# Text that every version of YAML reads as text, inside brackets or out.
_BARE = re.compile(
    r"(?!(?i:y|n|yes|no|on|off|true|false|null|e\d+)$)([^\W\d_]|\d+d\d|\d+-[a-z])[^?:]*"
)


def parse(text: str, say: Say = silent, problems: Problems | None = None) -> tuple[Any, Lines]:
    """The one document in `text`, and where each of its parts is.

    Faults that leave the rest readable are noted in `problems`, if it is given.
    """
    # Text copied from a web page has no-break spaces, which YAML would take for letters.
    text = text.replace("\xa0", " ")
    try:
        noted = Problems() if problems is None else problems
        found = _Builder(YAML(typ="safe", pure=True).parse(text), text, say, noted).document()
        if problems is None:
            noted.refuse()
        return found
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = printable(str(error.problem or error.context))
        if "'\\t'" in problem:
            problem = "a tab is used to indent. Use spaces"
        elif error.context_mark and error.context_mark.line != mark.line:
            problem += f", {error.context} from line {error.context_mark.line + 1}"
            if " #" in text[error.context_mark.index : mark.index]:
                problem += ". A # starts a comment, so put any text that has one in quotes"
        else:
            problem += (
                ". Check the indentation and brackets, and quote any text with [ { : # * in it"
            )
        raise BadInput(f"This is not valid YAML: {problem}.", line=mark.line + 1) from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise BadInput("This is not valid YAML: it has a control character.", line=line) from None
    # The parser trips over some bad escapes and %YAML versions instead of reporting them.
    except (YAMLError, OverflowError, AssertionError, UnicodeError, ValueError) as error:
        if isinstance(error, BadInput):
            raise
        raise BadInput(f"This is not valid YAML: {printable(str(error))[:200]}.") from None


class _Builder:
    def __init__(self, stream: Iterator[Any], text: str, say: Say, problems: Problems) -> None:
        self._text, self._say, self._problems = text, say, problems
        self._stream = stream
        self._lines: Lines = {}
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._values = 0
        self._deepest = 0
        self._after_key = 0

    def document(self) -> tuple[Any, Lines]:
        documents: list[Any] = []
        for event in self._stream:
            if isinstance(event, events.NodeEvent):
                line = event.start_mark.line + 1
                value = self._value(event, ())
                if value is not None and documents:
                    raise BadInput("A second document starts here. Keep one to a file.", line=line)
                documents += [] if value is None else [value]
        return documents[0] if documents else None, self._lines

    def _value(self, event: Any, path: FieldPath) -> Any:
        line = event.start_mark.line + 1
        self._lines.setdefault(path, line)
        if isinstance(event, events.AliasEvent):
            if event.anchor not in self._anchors:
                raise BadInput(
                    f"No anchor {quote(event.anchor)} ends before here.", *path, line=line
                )
            value, size, depth = self._anchors[event.anchor]
            self._count(size, len(path) + depth, line)
            return value
        if event.tag and not str(event.tag).endswith((":str", ":int", ":bool", ":map", ":seq")):
            advice = "If it is text, put it in quotes."
            raise BadInput(f"The tag {quote(event.tag)} isn't allowed. {advice}", *path, line=line)
        before, outer, self._deepest = self._values, self._deepest, 0
        self._count(1, len(path), line)
        if isinstance(event, events.SequenceStartEvent):
            value = self._list(path)
        elif isinstance(event, events.MappingStartEvent):
            value = self._mapping(path, event.flow_style)
        else:
            value = self._scalar(event, path)
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - len(path)
        self._deepest = max(outer, self._deepest)
        return value

    def _scalar(self, event: Any, path: FieldPath) -> str | None:
        # JSON spells an emoji as two escapes.
        text: str = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
        if event.style:
            return text
        text = self._uncut(text, event, path)
        nothing = text in _NOTHING or (text in _NOTHING_OR_A_NAME and path[-1:] not in _NAMES)
        return None if nothing else text

    def _uncut(self, text: str, event: Any, path: FieldPath) -> str:
        """To YAML a # starts a comment, but whoever types `Guard #2` or `#boss` means text."""
        field = next((part for part in reversed(path) if isinstance(part, str)), "")
        start, line = event.end_mark.index, event.end_mark.line + 1
        if not text and field in _NOTES:
            # The parser puts an empty value where the next token is, which is past the comment.
            start, line = self._text.find(":", self._after_key) + 1, self._lines[path]
        cut = field in _NOTES | _NAMING and _AFTER_HASH.match(self._text, start)
        if not cut:
            return text
        end = cut[1].strip()
        whole = f"{text} {end}".strip()
        if field in _NOTES or _LABEL.fullmatch(end):
            self._say(f"Line {line} was read as {quote(whole)}. For a comment, write ## instead.")
            return whole
        quoted = quote(f'"{whole}"')
        if end.endswith(("}", "]")):  # It took a bracket along, and the parser will say so.
            return text
        if end[1].isdigit() and field != "own_conditions":
            advice = f"Write {quoted} to keep it as text, or ## for a comment."
            self._problems.append(
                Problem(f"To YAML, # starts a comment. {advice}", path, line=line)
            )
        elif field in _OWN_NAMES:
            self._say(
                f"Line {line}: {quote(end)} was taken for a comment. To keep it, write {quoted}."
            )
        return text

    def _count(self, values: int, depth: int, line: int) -> None:
        self._values += values
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            raise BadInput(f"This is nested past the limit of {limits.NESTING} levels.", line=line)
        if self._values > limits.VALUES:
            limit = f"the limit of {limits.VALUES:,} values, counting what aliases expand to"
            raise BadInput(f"The file is past {limit}.", line=line)

    def _list(self, path: FieldPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := next(self._stream), events.SequenceEndEvent):
            if len(items) == limits.COMBATANTS:
                what = "combatants" if path == ("combatants",) else "entries"
                message = f"This passes the limit of {limits.COMBATANTS} {what}."
                raise BadInput(message, *path, line=event.start_mark.line + 1)
            items.append(self._value(event, (*path, len(items))))
        return items

    def _mapping(self, path: FieldPath, braces: bool) -> dict[str, Any] | str:
        entries = []
        keys_alone = []
        while not isinstance(event := next(self._stream), events.MappingEndEvent):
            line = event.start_mark.line + 1
            if not isinstance(event, events.ScalarEvent):
                advice = "If it is text, put it in quotes."
                raise BadInput(f"A key must be a plain word. {advice}", *path, line=line)
            inner = (*path, keyword(printable(event.value[: limits.NAME_LENGTH])))
            self._lines[inner], self._after_key = line, event.end_mark.index
            value = next(self._stream)
            if braces and ":" not in self._text[event.end_mark.index : value.start_mark.index]:
                keys_alone.append((event.value, inner, line))
            entries.append((event, self._value(value, inner), inner, line))
        dice = [key for key, *_ in keys_alone if re.fullmatch(r"[dDtT1-9].*\d|[1-9]", key)]
        if dice and len(dice) == len(entries):
            # To YAML the dice {d8, d8, d6} are a mapping without values.
            return "{" + ", ".join(dice) + "}"
        for key, inner, line in keys_alone:
            message = (
                f"{quote(key)} has no value. Give it one after a colon, as in 'shield: true'. "
                "If it belongs to the value before it, put that whole value in quotes."
            )
            self._problems.append(Problem(message, inner, line=line))
        entries = [entry for entry in entries if (entry[0].value, *entry[2:]) not in keys_alone]

        mapping: dict[str, Any] = {}
        first: Lines = {}
        sources: Any = []
        for key, value, inner, line in entries:
            if inner in first:
                message = f"{quote(key.value)} is given twice, first on line {first[inner]}."
                self._problems.append(Problem(message, inner, line=line))
                continue
            first[inner] = line
            if key.value == _MERGE and not key.style:
                sources = value
            else:
                mapping[key.value] = value
        return _merged(mapping, sources, path, first.get((*path, _MERGE)))


def _merged(
    mapping: dict[str, Any], sources: Any, path: FieldPath, line: int | None
) -> dict[str, Any]:
    """Apply `<<: *anchor`. A mapping's own keys win, and then the earlier source's."""
    for source in sources if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise BadInput("Only a mapping can be merged with <<.", *path, line=line)
        taken = set(map(keyword, mapping))
        mapping |= {key: value for key, value in source.items() if keyword(key) not in taken}
    return mapping


def dump(document: dict[str, Any]) -> str:
    """YAML as a person would write it: a field to a line, and small things in brackets."""
    yaml = YAML(pure=True)
    yaml.width = limits.FILE_BYTES
    yaml.indent(mapping=2, sequence=4, offset=2)
    stream = io.StringIO()
    yaml.dump(_styled(document, 0), stream)
    return stream.getvalue()


def _styled(value: Any, depth: int) -> Any:
    node: Any
    if isinstance(value, dict):
        node = CommentedMap(
            (_styled(key, depth), _styled(entry, depth + 1)) for key, entry in value.items()
        )
    elif isinstance(value, list):
        node = CommentedSeq(_styled(entry, depth + 1) for entry in value)
    elif isinstance(value, str) and not _BARE.fullmatch(value):
        return DoubleQuotedScalarString(value)
    else:
        return value
    if depth > 2 or (depth == 1 and isinstance(value, dict)):
        node.fa.set_flow_style()
    return node
