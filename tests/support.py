"""Short ways to set a fight up."""

import io
import json
import zipfile
from pathlib import Path

import buckler

ROOT = Path(__file__).parent.parent
RELEASED_STORES = ROOT / "tests" / "table" / "storage"
CASES = ROOT / "tests" / "cases"
GATE = ROOT / "plugins" / "classic" / "gate.yaml"
HABITS = {"target": "first", "defense": "greedy"}


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text("utf-8").splitlines()]


def party(system, *sheets, **rules):
    """Combatants A, B, C and so on. A is on one side and the rest on the other, unless told."""
    named = [
        {"name": chr(ord("A") + n), "side": "blue" if n else "red"} | sheet
        for n, sheet in enumerate(sheets)
    ]
    return buckler.build({"system": system, "rules": rules, "tactics": HABITS, "combatants": named})


def by_habit(name, rules=None):
    """An example or a file in which nobody plays best, so that nothing has to be learned."""
    text = Path(name).read_text("utf-8") if Path(name).is_file() else buckler.example(name)
    return buckler.loads(f"tactics: {json.dumps(HABITS)}\n{text}", rules)


def echelon(*sheets, **rules):
    return party("echelon", *({"tier": 2} | sheet for sheet in sheets), **rules)


def twentyfour(*sheets, **rules):
    return party("24-system", *sheets, **rules)


def state(combatant):
    """A combatant's state as a file would give it: only what differs from fresh."""
    return combatant.written().get("state", {})


def after(encounter, exchange):
    return encounter.with_combatants(exchange.attacker, exchange.defender)


def with_picture(workbook):
    """A saved workbook, made larger than any text file may be."""
    stream = io.BytesIO((CASES / "rosters" / workbook).read_bytes())
    with zipfile.ZipFile(stream, "a") as archive:
        archive.writestr("xl/media/image1.png", bytes(2_000_000))
    return stream.getvalue()
