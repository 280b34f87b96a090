import buckler
from buckler.cli import options
from buckler.cli.rules import show_rules
from buckler.cli.terminal import Page, print_json
from buckler.core.words import counted, plain, shown


def check(
    file: options.File,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """How a file was read: pools, DCs, states and the rules in force."""
    encounter = options.encounter(file, rule, more)
    read = buckler.check(encounter)
    if json:
        print_json(read)
        return
    page = Page()
    crowd = counted(len(encounter.combatants), "combatant")
    page.say(f"{encounter.game.title}: {crowd} on {counted(len(encounter.sides), 'side')}", "bold")
    for facts in read["combatants"]:
        page.heading(f"{facts.pop('name')} ({facts.pop('side')})")
        rows = []
        for name, value in facts.items():
            lines = value if isinstance(value, list) else shown(value).splitlines()
            label = plain(name).replace("dc ", "DC, ")
            rows += [("" if index else label, line) for index, line in enumerate(lines)]
        page.table(["", ""], rows)
    page.heading("Rules in force")
    show_rules(page, encounter.rules.in_force(), meanings=False)
