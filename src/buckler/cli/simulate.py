import shlex
from typing import Annotated

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, bar, print_json, progress
from buckler.core.words import amount, counted, percent, plain, printable, spoken

_MOST_BARS = 12


def simulate(
    file: options.File,
    fights: options.Fights = None,
    seed: options.Seed = None,
    precision: options.Precision = None,
    threads: Annotated[int | None, options.number("Default: one for each core.")] = None,
    best: options.Best = None,
    tactics: options.Tactics = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Many fights played by tactics: win rates, lengths, and what each combatant loses."""
    encounter = options.encounter(file, rule, more, best, tactics)
    with progress("Simulating", "fights") as report, progress("Studying the fight", "") as studying:
        answer = buckler.simulate(
            encounter,
            fights,
            seed,
            precision=precision,
            threads=threads,
            progress=report,
            studying=studying,
        )
    if json:
        print_json(answer.as_json())
        return
    page = Page()
    _show_endings(page, answer)
    _show_toll(page, answer)
    _show_lengths(page, answer)
    _show_combatants(page, answer)
    page.heading("Fights to replay")
    given = {"--with": more, "--best": best, "--tactics": tactics, "--rule": rule}
    rules = [word for name, values in given.items() for one in values or () for word in (name, one)]
    for label, replay in (("Typical", answer.typical), ("An upset", answer.upset)):
        if replay:
            ending = f"a win for {replay.winner}" if replay.winner else "no winner"
            page.say(f"{label}: {ending} in {counted(replay.rounds, 'round')}", indent=2)
            print(
                "    " + shlex.join(["buckler", "fight", file, "--seed", str(replay.seed), *rules])
            )


def _show_endings(page: Page, answer: "buckler.Simulation") -> None:
    page.say(f"{counted(answer.fights, 'fight')} with seed {answer.seed} (sampled)", "bold")
    others = {"draw": answer.draws, "unfinished": answer.unfinished}
    counts = [(f"win for {side}", count) for side, count in answer.wins.items()]
    rows = []
    for ending, count in counts + [(name, count) for name, count in others.items() if count]:
        rate, low, high = answer.rate(count)
        interval = f"{percent(low, 2)} to {percent(high, 2)}"
        rows.append((ending, f"{count:,}", percent(rate, 2), interval, bar(rate)))
    page.table(["ending", ">fights", ">rate", ">95% interval", ""], rows)
    if answer.standoff:
        why = answer.standoff[0].lower() + answer.standoff[1:]
        page.say(printable(f"As for the first unfinished fight, {why}"), indent=2)
    page.say(printable(answer.assumes), indent=2)
    if not answer.exact_play:
        page.say(
            "It is too large to solve, so best play was learned, and may be a little worse than is "
            "possible. The intervals allow for how much one study differs from another.",
            indent=2,
        )


def _show_toll(page: Page, answer: "buckler.Simulation") -> None:
    page.heading("How often at least one of a side is down, or pays another price")
    kinds = [
        kind
        for kind in next(iter(answer.toll.values()))
        if kind == "down" or any(toll[kind] for toll in answer.toll.values())
    ]
    rows = [
        (side, *(percent(toll[kind] / answer.fights) for kind in kinds))
        for side, toll in answer.toll.items()
    ]
    page.table(["side", *(f">{kind}" for kind in kinds)], rows)


def _show_lengths(page: Page, answer: "buckler.Simulation") -> None:
    short, median, long = (answer.rounds_at(share) for share in (0.05, 0.5, 0.95))
    page.heading(
        f"Rounds: mean {answer.mean_rounds:.1f}, median {median}, 90% from {short} to {long}"
    )
    first, last = min(answer.lengths), max(answer.lengths)
    width = -(-(answer.rounds_at(0.99) - first + 1) // _MOST_BARS)
    starts = list(range(first, answer.rounds_at(0.99) + 1, width))
    spans = zip(starts, [start - 1 for start in starts[1:]] + [last], strict=True)
    page.bars(
        (
            f"{low}" if low == high else f"{low} to {high}",
            sum(n for rounds, n in answer.lengths.items() if low <= rounds <= high) / answer.fights,
        )
        for low, high in spans
    )


def _show_combatants(page: Page, answer: "buckler.Simulation") -> None:
    page.heading("What each loses in an average fight")
    losses = [f">{plain(name)}" for name in answer.combatants[0].losses]
    rows = []
    for who in answer.combatants:
        total = sum(who.defenses.values())
        ranked = sorted(who.defenses.items(), key=lambda entry: -entry[1])
        used = ", ".join(
            f"{spoken(defense)} {percent(uses / total, 0)}" for defense, uses in ranked
        )
        rows.append((who.name, percent(who.out), *map(amount, who.losses.values()), used))
    page.table(["combatant", ">put out", *losses, "defenses used"], rows)
    breaks = [
        (
            who.name,
            ", ".join(f"{item} {percent(rate)}" for item, rate in who.broken.items() if rate),
        )
        for who in answer.combatants
        if any(who.broken.values())
    ]
    if breaks:
        page.heading("What breaks")
        page.table(["", ""], breaks)
