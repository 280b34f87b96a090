import buckler
from buckler.cli import options
from buckler.cli.terminal import Page, print_json


def fight(
    file: options.File,
    seed: options.Seed = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """One whole fight, told blow by blow."""
    told = buckler.fight(options.encounter(file, rule), seed)
    if json:
        print_json(told.as_json())
        return
    page = Page()
    page.say(f"Seed {told.seed}")
    for line in told.log():
        indent = len(line) - len(line.lstrip())
        if indent:
            page.say(line.lstrip(), "bold" if indent == 2 else "", indent)
        else:
            page.heading(line)
