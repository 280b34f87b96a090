"""Who wins, at what cost, and how much good play matters."""

from collections import Counter
from collections.abc import Mapping

from buckler.core.encounter import Encounter
from buckler.core.words import amount, counted, plain
from buckler.engine.simulation.simulate import TOLLS, Simulation
from buckler.lab.balance.section import Finding, Section, either, listed
from buckler.lab.figures import Axis, Bars, Columns, Series, TableFigure, bars, chance, with_margin
from buckler.lab.outlook import Estimate, Outlook
from buckler.lab.sides import enemy_sides, one_of_each_team, team_name

LOPSIDED, EVEN, STALLED = 0.9, 0.1, 0.05
AS_WRITTEN, GREEDY_DEFENSE, BEST_DEFENSE = "as written", "greedy defenses", "best defenses"
ALL_BEST, ENEMY_BEST = "best attacks and defenses", "against enemies' best play"
_MOST_BARS = 10
_TOLLS = {"down": "goes down", "dead": "dies", "maimed": "is maimed", "fled": "flees"}


def sampled(simulation: Simulation, share: float) -> str:
    """A share of its fights, in words."""
    return chance(*Estimate.of(simulation, share))


def endings(encounter: Encounter, outlooks: Mapping[str, Outlook], ours: str) -> Bars:
    """Wins for `ours`, and the commonest other endings, with a series for each outlook."""
    rates: dict[str, dict[str, Estimate]] = {}
    wins = {f"win for {team_name(encounter, s)}": s for s in one_of_each_team(encounter, ours)}
    for name, one in outlooks.items():
        rates[name] = {end: one.win(side) for end, side in wins.items()}
        rates[name]["no winner"] = one.no_winner
    totals = {end: sum(found[end].value for found in rates.values()) for end in rates[name]}
    common = [end for end, n in Counter(totals).most_common() if n or end != "no winner"]
    shown = list(dict.fromkeys([next(iter(wins)), *common]))[:_MOST_BARS]
    return bars(
        "How the fight ends",
        {name: {end: found[end] for end in shown} for name, found in rates.items()},
        "share of fights",
        basis=either(one.basis for one in outlooks.values()),
    )


def winner(encounter: Encounter, outlook: Outlook, ours: str) -> Section:
    if encounter.over:
        what = "team" if len(encounter.winners) > 1 else "side"
        left = (
            f"only one {what}, {listed(encounter.winners)}, has anyone"
            if encounter.winner
            else "nobody is"
        )
        found = Finding("no_fight", f"There is no fight: {left} in it.", "Exact", "no fight")
        return Section("outcome", "Who wins?", finding=found)
    simulation, teams = outlook.sampled, one_of_each_team(encounter, ours)
    chances = {_with_allies(encounter, side): outlook.win(side) for side in teams}
    picture, ours = endings(encounter, {"": outlook}, ours), next(iter(chances))
    rival = max((side for side in chances if side != ours), key=lambda side: chances[side].value)
    favorite = ours if chances[ours].value >= chances[rival].value else rival
    top, second, *_ = sorted(chances.values(), reverse=True)
    short, median, long = (simulation.rounds_at(share) for share in (0.05, 0.5, 0.95))
    lead = top.value - second.value
    flag = "one-sided" if top.value >= LOPSIDED else "even" * (lead <= EVEN)
    clear = lead > top.error + second.error + 1e-9
    text = f"The favorite is {favorite}" if clear else "There is no clear favorite"
    text += ": it" if clear and favorite == ours else f": {ours}"
    text += f" wins {chance(*chances[ours])} of fights, and {rival} {chance(*chances[rival])}. "
    if not top.value:
        text, flag = "No side won a fight. ", ""
    text += (
        f"A fight takes about {counted(median, 'round')}: nine in ten take {short} to {long}."
        if short < long
        else f"At least nine fights in ten take {counted(median, 'round')}."
    )
    if simulation.unfinished >= STALLED * simulation.fights:
        share, flag = sampled(simulation, simulation.unfinished / simulation.fights), "stalemate"
        text += f" {share} are still going after {counted(encounter.rules.max_rounds, 'round')}."
    basis = outlook.basis + "; its length is sampled" * bool(outlook.solution)
    about = (
        "Fights are played to the end by the tactics on each sheet, with seed "
        f"{simulation.seed}. One that is small enough is also solved."
    )
    return Section(
        "outcome",
        "Who wins?",
        [about],
        [_lengths(simulation, outlook.toll_basis)],
        finding=Finding("winner", text, basis, flag),
        picture=picture,
    )


def _with_allies(encounter: Encounter, side: str) -> str:
    allies = [other for team in encounter.teams if side in team for other in team if other != side]
    return f"{side} (with {listed(allies)})" if allies else side


def _lengths(simulation: Simulation, basis: str) -> Columns:
    longest = simulation.rounds_at(0.999)
    rounds = [length for length in simulation.lengths if length <= longest]
    return Columns(
        title="How long it takes",
        basis=basis,
        note=f"The mean is {simulation.mean_rounds:.1f} rounds.",
        axis=Axis("rounds", rounds),
        series=[Series("", [simulation.lengths[length] / simulation.fights for length in rounds])],
        measure="share of fights",
    )


def cost(outlook: Outlook, side: str) -> Section:
    simulation, basis = outlook.sampled, outlook.toll_basis
    tolls = {kind: outlook.toll(side, kind) for kind in TOLLS}
    ours = sorted((who for who in simulation.combatants if who.side == side), key=lambda w: -w.out)
    told = listed(f"{_TOLLS[kind]} in {chance(*one)}" for kind, one in tolls.items() if one.value)
    unscathed = f"Nobody of {side} went down in any fight: the risk is {chance(*tolls['down'])}."
    text = f"At least one of {side} {told} of fights." if told else unscathed
    if len(ours) > 1 and ours[0].out:
        risk = sampled(simulation, ours[0].out)
        text += f" {ours[0].name} is most at risk, and goes down in {risk}."
    risks = {who.name: Estimate.of(simulation, who.out) for who in ours[:_MOST_BARS]}
    kinds = [
        kind for kind in TOLLS if kind == "down" or any(t[kind] for t in simulation.toll.values())
    ]
    by_side = TableFigure(
        title="Fights in which at least one of a side…",
        basis=basis,
        columns=["side", *(f">{_TOLLS[kind]}" for kind in kinds)],
        rows=[
            [one, *(with_margin(*outlook.toll(one, k)) for k in kinds)] for one in simulation.toll
        ],
    )
    averages = TableFigure(
        title="An average fight",
        basis=basis,
        columns=["combatant", ">down", *(f">{plain(name)}" for name in ours[0].losses)],
        rows=[
            [who.name, sampled(simulation, who.out), *map(amount, who.losses.values())]
            for who in simulation.combatants
        ],
    )
    return Section(
        "cost",
        "At what cost?",
        figures=[by_side, averages],
        finding=Finding("toll", text, basis),
        picture=bars(f"Who of {side} goes down", {"": risks}, "share of fights", basis=basis),
    )


def ways_to_play(encounter: Encounter, side: str) -> dict[str, Encounter]:
    """The encounter with one side, or its enemies, playing better or worse.

    A way that changes nothing gives the very same encounter, whose study is then found again.
    """

    def defending(tactic: str) -> Encounter:
        sheets = [
            sheet | {"tactics": sheet.get("tactics", {}) | {"defense": tactic}}
            if sheet["side"] == side
            else sheet
            for sheet in encounter.sheets()
        ]
        return encounter.with_sheets(sheets, encounter.rules)

    ways = {
        GREEDY_DEFENSE: defending("greedy"),
        BEST_DEFENSE: defending("best"),
        ALL_BEST: encounter.playing_best(side),
        ENEMY_BEST: encounter.playing_best(*enemy_sides(encounter, side)),
    }
    written = encounter.written()
    return {way: encounter if one.written() == written else one for way, one in ways.items()}


def play(outlooks: Mapping[str, Outlook], side: str) -> Section:
    wins = {way: outlook.win(side) for way, outlook in outlooks.items()}
    downs = {way: outlook.toll(side) for way, outlook in outlooks.items()}
    ways = GREEDY_DEFENSE, BEST_DEFENSE, ALL_BEST, ENEMY_BEST
    # Where the winner is all but settled, play shows in the toll.
    settled = min(win.value for win in wins.values()) >= LOPSIDED
    chances, event = (downs, "loses someone in") if settled else (wins, "wins")
    greedy, defenses, both, against = (chance(*chances[way]) for way in ways)
    text = (
        f"With greedy defenses, {side} {event} {greedy} of fights; with the best defenses, "
        f"{defenses}; and with the best attacks too, {both}. If its enemies play to win, and it "
        f"plays as written, that is {against}."
    )
    plays = ((way, outlooks[way].play.get(side)) for way in (BEST_DEFENSE, ALL_BEST))
    if kept := listed(f"“{way}”" for way, its in plays if its and its.habit_kept):
        text += f" For {kept} a plain habit was kept, as learned play did no better."
    bases = [one.toll_basis if settled else one.basis for one in outlooks.values()]
    estimated = ", best play estimated" * any("estimated" in basis for basis in bases)
    basis = bases[0] if len(set(bases)) == 1 else f"Sampled: simulated fights{estimated}"
    table = TableFigure(
        title=f"Each way for {side} to play",
        basis=basis,
        columns=["play", ">wins", ">someone down", "basis of wins"],
        rows=[
            [way, with_margin(*wins[way]), with_margin(*downs[way]), one.basis]
            for way, one in outlooks.items()
        ],
    )
    about = (
        "Greedy looks at one attack alone. Best play makes each choice for the chance to win the "
        "whole fight. Everyone else keeps the tactics on their sheets."
    )
    measure = "share of fights"
    return Section(
        "play",
        "How much does good play matter?",
        [about],
        [table],
        finding=Finding("play", text, basis),
        picture=bars(
            f"How often {side} {event.removesuffix(' in')}", {"": chances}, measure, basis=basis
        ),
    )
