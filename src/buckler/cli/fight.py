import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json, progress
from buckler.core.words import printable
from buckler.engine.assumptions import with_advice


def fight(
    file: options.File,
    seed: options.Seed = None,
    best: options.Best = None,
    tactics: options.Tactics = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """One whole fight, told blow by blow."""
    encounter = options.encounter(file, rule, more, best, tactics)
    with progress("Studying the fight", "") as studying:
        told = buckler.fight(encounter, seed, studying=studying)
    if json:
        print_json(told.as_json())
        return
    page = Page()
    page.say(f"Seed {told.seed}")
    page.say(printable(with_advice(told.play)))
    for line in told.log():
        indent = len(line) - len(line.lstrip())
        if indent:
            page.say(line.lstrip(), "bold" if indent == 2 else "", indent)
        else:
            page.heading(line)
