import buckler
from buckler.cli import options
from buckler.cli.rules import show_rules
from buckler.cli.terminal import Page, print_json
from buckler.core.words import counted, plain, shown, spoken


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
            value = _in_words(name, value)
            lines = value if isinstance(value, list) else shown(value).splitlines()
            label = plain(name).replace("dc ", "DC, ")
            rows += [("" if index else label, line) for index, line in enumerate(lines)]
        page.table(["", ""], rows)
    page.heading("Rules in force")
    show_rules(page, encounter.rules.in_force(), meanings=False)


def _in_words(name: str, fact: object) -> object:
    if not isinstance(fact, dict):
        return fact
    if name.startswith("dc"):
        return ", ".join(f"{dc} for {spoken(defense)}" for defense, dc in fact.items())
    # Names of weapons and of enemies keep their own spelling.
    return {
        plain(key): value if key in ("weapon", "target") else plain(shown(value))
        for key, value in fact.items()
    }
