"""The rulings in force and what isn't modelled, so that nobody takes ours for the author's."""

from buckler.core.encounter import Encounter
from buckler.core.rules import SOURCES
from buckler.core.words import plain, shown
from buckler.lab.balance.game_report import GameReport
from buckler.lab.balance.section import Section, Topic, in_words
from buckler.lab.figures import TableFigure

_UNMODELLED = (
    "A map: places lie in one line, and without them anyone can reach anyone.",
    "Pursuit, surrender and healing.",
)


def tell(encounter: Encounter, parts: GameReport) -> Section:
    rows = []
    for rule in encounter.rules.in_force():
        source = SOURCES[rule.source]
        if rule.value != rule.default:
            source = f"this encounter ({source}: {plain(shown(rule.default))})"
        meaning = f"{rule.meaning} ({rule.rule})" if rule.rule else rule.meaning
        rows.append([in_words(rule.name, rule.value), source, meaning])
    house = TableFigure(
        title="House rules",
        basis="",
        columns=["house rule", "set by", "meaning"],
        rows=rows,
    )
    text = (
        "Every number above rests on these. “The text” is the game's own text, and “the author” "
        "is its author writing elsewhere. “Our ruling” is Buckler's, made where both are silent: "
        "a finding that turns on one says nothing about the author's design."
    )
    fixed = TableFigure(
        title="Also ours, with no house rule",
        basis="",
        columns=["rule", "our ruling"],
        rows=list(map(list, encounter.game.all_rulings)),
    )
    unmodelled = Topic("Not modelled", [*_UNMODELLED, *parts.unmodelled])
    return Section("rulings", "The rulings in force", [text], [house, fixed], [unmodelled])
