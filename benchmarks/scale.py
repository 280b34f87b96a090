"""Ten times the usual size, beside the usual size; and how soon too much is refused."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import buckler
from benchmarks.timing import by_habit, line, median_seconds, process
from buckler import limits


def _crowd(times):
    """The skirmish's nine and one more, copied so that no two sheets are alike."""
    sheets = [who.written() for who in buckler.loads(by_habit("skirmish")).combatants]
    copies = [
        s | {"name": f"{s['name']} {n}", "initiative": n}
        for n in range(times)
        for s in [*sheets, sheets[0] | {"name": "Odo"}]
    ]
    return {"system": "24-system", "combatants": copies}


def _duel(times):
    duel = buckler.loads(by_habit("duel"), {"max_rounds": limits.ROUNDS}).written()
    return duel | {"combatants": [sheet | {"hp": 60 * times} for sheet in duel["combatants"]]}


def _mob(times):
    duel = _duel(1)
    knight, troll = duel["combatants"]
    return duel | {"combatants": [knight, troll | {"count": 10 * times, "tier": 1}]}


def _attacks(simulation, _):
    return sum(sum(who.defenses.values()) for who in simulation.combatants) * simulation.fights


def _blows(fight, _):
    return sum(map(len, fight.exchanges))


def _ambush(_):
    return buckler.loads(by_habit("ambush")).written()


def _untrained(times):
    """Without tactics, which would be more to write in one version than in another."""
    crowd = _crowd(times)
    return crowd | {"combatants": [sheet | {"tactics": {}} for sheet in crowd["combatants"]]}


class Growth(NamedTuple):
    """`ask` takes the encounter and its size, and `work` counts what there was to do."""

    document: Callable
    ask: Callable
    unit: str
    work: Callable = lambda _, times: times


GROWTH = {
    "load, 10 to 100 combatants": Growth(
        _untrained, lambda e, _: buckler.loads(buckler.dumps(e)), "sheets"
    ),
    "fight, 10 to 100 combatants": Growth(
        _crowd, lambda e, _: buckler.fight(e, 1), "attacks", _blows
    ),
    "fight, 60 to 600 hp": Growth(_duel, lambda e, _: buckler.fight(e, 1), "attacks", _blows),
    "simulate 10,000, 10 to 100 combatants": Growth(
        _crowd, lambda e, _: buckler.simulate(e, 10_000, 1), "attacks", _attacks
    ),
    "simulate 100,000, 60 to 600 hp": Growth(
        _duel, lambda e, _: buckler.simulate(e, 100_000, 1), "attacks", _attacks
    ),
    "solve, 60 to 600 hp": Growth(
        _duel, lambda e, _: buckler.solve(e), "states", lambda s, _: s.states
    ),
    "stand, 10 to 100 attackers": Growth(_mob, lambda e, _: buckler.stand(e, "Knight"), "attacks"),
    "stand, 60 to 600 hp, 50 rounds": Growth(
        _duel, lambda e, _: buckler.stand(e, "Knight", 50), "hp"
    ),
    "stand ambush, 5 to 50 rounds": Growth(
        _ambush, lambda e, n: buckler.stand(e, "Mara", 5 * n), "rounds"
    ),
}


def timed(growth, document, times):
    """The seconds that it takes at one size, and the work that it does."""
    answers = []
    call = lambda: answers.append(growth.ask(buckler.build(document), times))  # noqa: E731
    return median_seconds(call, 3 if times == 1 else 1), growth.work(answers[0], times)


def load_kernels():
    duel = buckler.load("duel")
    buckler.solve(duel)
    buckler.simulate(duel, 10)


def too_large(folder):
    """What each command that must be refused is about, and its arguments."""
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 15))
    files = {
        "a 50 MB file": "#" * 50_000_000,
        "an alias bomb": bomb,
        "100,000 levels of nesting": "[" * 100_000,
        "20,000 combatants": "system: echelon\ncombatants:\n"
        + "- {name: a, side: b, tier: 1}\n" * 20_000,
        "90,000 values": f"- [{'x,' * 299}]\n" * 300,
    }
    file = Path(folder, "big.yaml")
    for what, text in files.items():
        file.write_text(text)
        yield what, ("check", file)
    ambush, skirmish = _ambush(1), buckler.loads(by_habit("skirmish")).written()
    mara, *others = ambush["combatants"]
    giant = mara | {"stamina": 30, "body": {"head": 30, "core": 50, "arms": 20, "legs": 30}}
    armed = {"stamina": 5, "weapons": "sword, axe", "shield": True, "object": True}
    geared = [s | armed | {"armor": "heavy", "body": {}, "tactics": {}} for s in (mara, others[0])]
    for what, document, (command, *rest) in (
        ("solve, 6,000 hp", _duel(100), ["solve"]),
        ("solve skirmish, listed", skirmish | {"rules": {"initiative": "listed"}}, ["solve"]),
        (
            "stand, a giant for 50 rounds",
            ambush | {"combatants": [giant, *others]},
            ["stand", "Mara", "--rounds", 50],
        ),
        ("solve, a duel with much gear", ambush | {"combatants": geared}, ["solve"]),
    ):
        buckler.save(buckler.build(document), file)
        yield what, (command, file, *rest)
    yield "solve ambush", ("solve", "ambush")
    yield "solve skirmish", ("solve", "skirmish")


def main():
    load_kernels()
    for label, growth in GROWTH.items():
        (small, less), (large, more) = (timed(growth, growth.document(n), n) for n in (1, 10))
        figures = f"{large / small:.0f}x the time, {more / less:.0f}x the {growth.unit}"
        line(label, f"{small:.2f} s to {large:.2f} s: {figures}")
    with tempfile.TemporaryDirectory() as folder:
        for what, args in too_large(folder):
            run = process(*args, repeats=1, status=2)
            line(f"refuse {what}, whole process", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB")
