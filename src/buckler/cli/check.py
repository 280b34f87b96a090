import buckler
from buckler.cli import options
from buckler.cli.rules import show_rules
from buckler.cli.terminal import Page, print_json
from buckler.core.words import counted, listed, plain, shown, spoken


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
    if encounter.places:
        page.say(f"Places, in a line: {', '.join(encounter.places)}")
    for team in read.get("allies", ()):
        page.say(f"Allies: {listed(team)}")
    if "bystanders" in read:
        page.say(f"Bystanders: {listed(read['bystanders'])}")
    for facts in read["combatants"]:
        if not encounter.places:
            del facts["tactics"]["move"]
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
    return {plain(key): _part_in_words(key, value) for key, value in fact.items()}


def _part_in_words(name: str, value: object) -> object:
    if isinstance(value, dict):
        return f"({shown(value)})"
    # Names of weapons and of enemies keep their own spelling.
    return value if name in ("weapon", "target") else plain(shown(value))
