"""Ten times the usual size, beside the usual size; and how soon too much is refused."""

import tempfile
from pathlib import Path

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


def _attacks(simulation):
    return sum(sum(who.defenses.values()) for who in simulation.combatants) * simulation.fights


def _blows(fight):
    return sum(map(len, fight.exchanges))


def _growth(label, document, ask, work, unit):
    """`ask` takes the encounter and its size, and `work` counts what there was to do."""
    found = []
    for times in (1, 10):
        answers, data = [], document(times)
        call = lambda: answers.append(ask(buckler.build(data), times))  # noqa: E731, B023
        found.append((median_seconds(call, 3 if times == 1 else 1), work(answers[0], times)))
    (small, less), (large, more) = found
    growth = f"{large / small:.0f}x the time, {more / less:.0f}x the {unit}"
    line(label, f"{small:.2f} s to {large:.2f} s: {growth}")


def main():
    buckler.solve(buckler.load("duel"))
    buckler.simulate(buckler.load("duel"), 10)
    size, blows, attacks = (lambda _, n: n), (lambda f, _: _blows(f)), (lambda s, _: _attacks(s))
    _growth(
        "load, 10 to 100 combatants",
        _crowd,
        lambda e, _: buckler.loads(buckler.dumps(e)),
        size,
        "sheets",
    )
    _growth(
        "fight, 10 to 100 combatants", _crowd, lambda e, _: buckler.fight(e, 1), blows, "attacks"
    )
    _growth("fight, 60 to 600 hp", _duel, lambda e, _: buckler.fight(e, 1), blows, "attacks")
    _growth(
        "simulate 10,000, 10 to 100 combatants",
        _crowd,
        lambda e, _: buckler.simulate(e, 10_000, 1),
        attacks,
        "attacks",
    )
    _growth(
        "simulate 100,000, 60 to 600 hp",
        _duel,
        lambda e, _: buckler.simulate(e, 100_000, 1),
        attacks,
        "attacks",
    )
    _growth(
        "solve, 60 to 600 hp", _duel, lambda e, _: buckler.solve(e), lambda s, _: s.states, "states"
    )
    _growth(
        "stand, 10 to 100 attackers", _mob, lambda e, _: buckler.stand(e, "Knight"), size, "attacks"
    )
    _growth(
        "stand, 60 to 600 hp, 50 rounds",
        _duel,
        lambda e, _: buckler.stand(e, "Knight", 50),
        size,
        "hp",
    )
    ambush = lambda _: buckler.load("ambush").written()  # noqa: E731
    _growth(
        "stand ambush, 5 to 50 rounds",
        ambush,
        lambda e, n: buckler.stand(e, "Mara", 5 * n),
        size,
        "rounds",
    )
    _refusals()


def _refusals():
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1},' * 9}]\n" for n in range(1, 15))
    files = {
        "a 50 MB file": "#" * 50_000_000,
        "an alias bomb": bomb,
        "100,000 levels of nesting": "[" * 100_000,
        "20,000 combatants": "system: echelon\ncombatants:\n"
        + "- {name: a, side: b, tier: 1}\n" * 20_000,
        "90,000 values": f"- [{'x,' * 299}]\n" * 300,
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "big.yaml")
        for what, text in files.items():
            file.write_text(text)
            _refused(what, "check", file)
        buckler.save(buckler.build(_duel(100)), file)
        _refused("solve, 6,000 hp", "solve", file)
        buckler.save(buckler.load("skirmish", {"initiative": "listed"}), file)
        _refused("solve skirmish, listed", "solve", file)
        tough = {"stamina": 30, "body": {"head": 30, "core": 50, "arms": 20, "legs": 30}}
        ambush = buckler.load("ambush").written()
        ambush["combatants"][0] |= tough
        buckler.save(buckler.build(ambush), file)
        _refused("stand, a giant for 50 rounds", "stand", file, "Mara", "--rounds", 50)
        armed = {"stamina": 5, "weapons": "sword, axe", "shield": True, "object": True}
        sheets = [sheet | armed | {"armor": "heavy", "body": {}} for sheet in ambush["combatants"]]
        buckler.save(buckler.build(ambush | {"combatants": sheets[:2]}), file)
        _refused("solve, a duel with much gear", "solve", file)
    _refused("solve ambush", "solve", "ambush")
    _refused("solve skirmish", "solve", "skirmish")


def _refused(what, *args):
    run = process(*args, repeats=1, status=2)
    line(f"refuse {what}, whole process", f"{run.seconds:.2f} s, {run.megabytes:.0f} MB")
