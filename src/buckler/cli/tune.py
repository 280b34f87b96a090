from typing import Annotated

import typer

import buckler
from buckler import limits
from buckler.cli import options
from buckler.cli.terminal import Page, print_json, progress
from buckler.core.words import counted, percent, printable


def tune(
    file: options.File,
    defender: Annotated[str, typer.Argument(metavar="DEFENDER", help="Whose defenses to weigh.")],
    rounds: options.Rounds = 4,
    changes: Annotated[
        int,
        options.number(f"The most house rules to change, from 0 to {limits.TUNE_CHANGES}."),
    ] = 3,
    workers: options.Workers = None,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Search for house rules under which every defense is worth having."""
    from buckler.jobs.pool import processes, worker_count

    encounter = options.encounter(file, rule, more, best)
    with progress("Tuning", "sets tried") as tell, processes(worker_count(workers)) as executor:
        found = buckler.tune(
            encounter, defender, rounds, changes=changes, executor=executor, progress=tell
        )
    if json:
        print_json(found.as_json())
    else:
        _show(Page(), found)


def _show(page: Page, found: "buckler.Tuning") -> None:
    from buckler.lab.balance.section import setting
    from buckler.lab.tune import HOPELESS, WORTH_HAVING

    first, now, side = found.candidates[0], found.in_force, found.side
    if now.survive < HOPELESS:
        verdict = "Try fewer rounds or enemies: this stand is too hopeless to tune"
    elif first.cheapest < WORTH_HAVING and found.tried == 1:
        verdict = "Under the rules in force, some ban costs less than a point"
    elif first.cheapest < WORTH_HAVING:
        verdict = "No set that was tried makes every ban cost a point"
    else:
        verdict = "Every defense is worth having under " + (
            "set 1" if first.rules else "the rules in force"
        )
    page.say(f"{verdict}, for {found.defender} over {counted(found.rounds, 'round')}.", "bold")
    changed = [one for one in found.candidates if one.rules]
    if changed and first.cheapest < WORTH_HAVING:
        page.say("The sets below are the near misses.")
    sets = {str(n): one for n, one in enumerate(changed, 1)} | {"now": now}
    rules = (
        " ".join(setting(*rule) for rule in one.rules.items()) or "none" for one in sets.values()
    )
    page.table(
        ["set", f"changes ({counted(found.tried, 'set')} tried)"], zip(sets, rules, strict=True)
    )

    page.heading("What a ban takes from the chance to last, in points (exact: the stand)")
    page.table(
        ["set", ">lasts", *(f">{name}" for name in now.bans)],
        [
            [name, percent(one.survive), *(f"{cost * 100:.1f}" for cost in one.bans.values())]
            for name, one in sets.items()
        ],
    )
    page.heading(f"The whole fight, for {side}")
    page.table(
        ["set", ">wins", ">someone down", ">rounds", "basis of wins"],
        [
            [name, str(f.win(side)), str(f.toll(side)), f"{f.sampled.mean_rounds:.1f}", f.basis]
            for name, one in sets.items()
            if (f := one.fight)
        ],
    )
    if found.in_force.fight:
        page.say(printable(found.in_force.fight.assumes))
