from typing import Annotated

import typer

import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json, progress, remark
from buckler.core.words import printable
from buckler.engine.assumptions import with_advice


def upgrades(
    file: options.File,
    who: Annotated[str, typer.Argument(metavar="WHO", help="The combatant to improve.")],
    fights: options.FightsEach = None,
    seed: options.SameSeed = None,
    workers: options.Workers = None,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """What each next rank, tier, talent, trait and piece of gear adds to the side's score."""
    from buckler.jobs.pool import processes, worker_count
    from buckler.lab.figures import signed

    encounter = options.encounter(file, rule, more, best)
    with progress("Trying upgrades", "done") as tell, processes(worker_count(workers)) as executor:
        found = buckler.upgrades(
            encounter, who, fights=fights, seed=seed, executor=executor, progress=tell
        )
    for change, why in found.untried.items():
        remark(f"{change} was not tried. {why}")
    if json:
        print_json(found.as_json())
        return
    page, sampled = Page(), any(one.down is not None for one in found.upgrades)
    page.say(f"Upgrades for {found.who}. Without any, {found.side} scores {found.score}.", "bold")
    page.say(f"{found.basis}. A gain is in points of score: wins plus half of draws.")
    rows = []
    for one in found.upgrades:
        down = "-" if one.down is None else signed(one.down)
        rows.append([one.label, one.told, *[down] * sampled, one.change])
    page.table(["upgrade", ">gain", *[">someone down"] * sampled, "change"], rows)
    page.say(printable(with_advice(found.play)))
