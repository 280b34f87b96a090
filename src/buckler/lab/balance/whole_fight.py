"""Who wins, how often, and in how many rounds."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from buckler.core.encounter import Encounter
from buckler.core.words import amount, counted, percent, plain
from buckler.engine.exact.solve import Solution, solve
from buckler.engine.sampling.simulate import Rate, Simulation, simulate
from buckler.errors import TooLarge
from buckler.lab.balance.section import Finding, Section, listed, spoken
from buckler.lab.balance.setups import distinct
from buckler.lab.figures import Axis, Bars, Columns, Series, TableFigure, bars, sampled

SEED = 1
MOST_FIGHTS = 100_000
LOPSIDED, EVEN, STALLED = 0.9, 0.1, 0.05
_SOLVE_STATES = 400_000
_FEW_SHEETS = 8
_MOST_BARS = 10


@dataclass(frozen=True)
class WholeFight:
    simulation: Simulation
    solution: Solution | None
    """With the best defense on both sides, where the fight is small enough."""

    def as_json(self) -> dict[str, Any]:
        solved = self.solution and self.solution.as_json()
        return {"simulated": self.simulation.as_json(), "solved": solved}


def sample(encounter: Encounter, fights: int) -> Simulation:
    return simulate(encounter, fights, SEED, threads=1)


def attacks_a_fight(simulation: Simulation) -> float:
    return max(1.0, sum(sum(who.defenses.values()) for who in simulation.combatants))


def affordable(attacks: float, each: float) -> int:
    """The round number of fights, of `each` attacks, that make at most this many."""
    fights = max(1, min(MOST_FIGHTS, int(attacks / each)))
    return fights - fights % int(10 ** (len(str(fights)) - 1))


def measure(encounter: Encounter, attacks: int) -> WholeFight:
    pilot = sample(encounter, max(1, 100 // len(encounter.combatants)))
    # The more kinds of combatant there are, the fewer attacks repeat one already worked out.
    variety = max(1.0, len(distinct(encounter.combatants)) / _FEW_SHEETS) ** 0.75
    simulation = sample(encounter, affordable(attacks / variety, attacks_a_fight(pilot)))

    def give_up(states: int, _: int | None) -> None:
        if states > _SOLVE_STATES:
            raise TooLarge("This fight is too large to solve for a report.")

    # A rough count of the states spares most fights an attempt that would be given up.
    everyone = encounter.present().combatants
    size = math.prod(who.fighter.health(who.state) + 1 for who in everyone)
    if encounter.rules.initiative == "rolled" and not encounter.round:
        size *= math.factorial(len(everyone))
    if len(encounter.present().sides) == 2 and size <= _SOLVE_STATES:
        with suppress(TooLarge):
            return WholeFight(simulation, solve(encounter, progress=give_up))
    return WholeFight(simulation, None)


def endings(simulations: Mapping[str, Simulation]) -> Bars:
    """The commonest ways that the fight ends, with a series for each simulation."""
    rates: dict[str, dict[str, Rate]] = {}
    totals: Counter[str] = Counter()
    for name, one in simulations.items():
        counts = {f"win for {side}": count for side, count in one.wins.items()}
        counts |= {"draw": one.draws, "unfinished": one.unfinished}
        totals.update({end: n for end, n in counts.items() if n or end.startswith("win")})
        rates[name] = {end: one.rate(count) for end, count in counts.items()}
    shown = [end for end, _ in totals.most_common(_MOST_BARS)]
    return bars(
        "How the fight ends",
        {name: {end: found[end] for end in shown} for name, found in rates.items()},
        "share of fights",
        basis=sampled(one.fights),
        note=f"The {_MOST_BARS} commonest. " * (len(totals) > len(shown)),
    )


def tell(encounter: Encounter, outcome: WholeFight) -> Section:
    simulation, solution = outcome.simulation, outcome.solution
    text = [
        "Fights are played to the end by the tactics on each sheet, with seeded dice "
        f"(seed {simulation.seed})."
    ]
    figures = [endings({"": simulation}), _lengths(simulation), _averages(simulation)]
    if not solution and len(encounter.sides) == 2:
        text.append("The fight is too large for a report to solve exactly, so it is sampled only.")
    return Section("outcome", "Who wins", text, _findings(encounter, outcome), figures)


def _findings(encounter: Encounter, outcome: WholeFight) -> list[Finding]:
    simulation, solution = outcome.simulation, outcome.solution
    if encounter.over:
        left = f"only one side, {encounter.winner}, has anyone" if encounter.winner else "nobody is"
        return [Finding("no_fight", f"There is no fight: {left} in it.", flag="no fight")]

    (side, top), (runner_up, second), *_ = sorted(
        simulation.rates.items(), key=lambda entry: -entry[1].rate
    )
    short, median, long = (simulation.rounds_at(share) for share in (0.05, 0.5, 0.95))
    flag = "one-sided" if top.rate >= LOPSIDED else "even" * (top.rate - second.rate <= EVEN)
    clear = top.low > second.high
    lead = f"The favorite is {side}, with" if clear else f"There is no clear favorite: {side} wins"
    wins = (
        f"{lead} {percent(top.rate)} of fights (95% interval {percent(top.low)} to "
        f"{percent(top.high)}) against {percent(second.rate)} for {runner_up}."
    )
    length = (
        f"A fight takes about {counted(median, 'round')}: nine in ten take {short} to {long}."
        if short < long
        else f"At least nine fights in ten take {counted(median, 'round')}."
    )
    text = f"{wins if top.rate else 'No side won a fight.'} {length}"
    found = [Finding("winner", text, exact=False, flag=flag if top.rate else "")]
    if solution:
        chances = listed(f"{percent(win)} for {name}" for name, win in solution.win.items())
        text = f"With the best defense on both sides, the chances to win are {chances}."
        found.append(Finding("solved", text))
    if simulation.unfinished >= STALLED * simulation.fights:
        share = percent(simulation.unfinished / simulation.fights)
        limit = counted(encounter.rules.max_rounds, "round")
        text = f"{share} of fights are still going after {limit}."
        found.append(Finding("stalemate", text, exact=False, flag="stalemate"))
    return found


def _lengths(simulation: Simulation) -> Columns:
    longest = simulation.rounds_at(0.999)
    rounds = [length for length in simulation.lengths if length <= longest]
    return Columns(
        title="How long it takes",
        basis=sampled(simulation.fights),
        note=f"The mean is {simulation.mean_rounds:.1f} rounds.",
        axis=Axis("rounds", rounds),
        series=[Series("", [simulation.lengths[length] / simulation.fights for length in rounds])],
        measure="share of fights",
    )


def _averages(simulation: Simulation) -> TableFigure:
    rows = []
    for who in simulation.combatants:
        total = sum(who.defenses.values())
        ranked = Counter(who.defenses).most_common()
        used = ", ".join(f"{spoken(name)} {percent(uses / total, 0)}" for name, uses in ranked)
        rows.append([who.name, percent(who.out), *map(amount, who.losses.values()), used or "-"])
    losses = [f">{plain(name)}" for name in simulation.combatants[0].losses]
    return TableFigure(
        title="An average fight",
        basis=sampled(simulation.fights),
        columns=["combatant", ">put out", *losses, "defenses used"],
        rows=rows,
    )
