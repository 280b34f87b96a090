"""What `--help` says of a command beyond its options: its arguments, and an example."""

from typing import Any

from typer.core import TyperArgument, TyperCommand

EXAMPLES = {
    "serve": ("serve ambush --lan", "Set up the ambush, and let phones on your network join."),
    "odds": ("odds ford Bandit Mara", "Compare Mara's defenses against the bandit's axe."),
    "advise": ("advise bridge Ogre Knight", "Find the knight's best answer to the ogre."),
    "fight": ("fight bridge --seed 1", "Tell one fight. The same seed tells it again."),
    "stand": ("stand bridge Knight --rounds 3", "Find the chance that the knight lasts 3 rounds."),
    "solve": ("solve duel", "Find the knight's exact chance against the troll."),
    "simulate": ("simulate bridge --fights 10000", "Play the fight 10,000 times."),
    "day": (
        "day duel duel --with duel --days 2000",
        "Find the knight's chance against two trolls in a row, with no rest.",
    ),
    "fit": (
        "fit duel --vary 'Troll.hp=50..60' --side party --win 80%",
        "Find the troll that the knight beats four times in five.",
    ),
    "upgrades": ("upgrades duel Knight", "Rank what the knight could learn or buy next."),
    "tune": (
        "tune bridge Knight --rounds 2 --changes 1",
        "Look for one house rule under which the knight needs both defenses.",
    ),
    "sweep": (
        "sweep ford --vary 'Mara.athletics=0..6' --odds Bandit Mara",
        "See how each rank of Athletics changes the bandit's chance to hit.",
    ),
    "report": ("report duel -o report.html", "Write the duel's balance report as one page."),
    "cards": ("cards skirmish party -o party.html", "Write a card for each of the four heroes."),
    "check": ("check ford", "See how the file was read, and what its numbers come to."),
    "rules": ("rules 24-system", "List the 24-System's house rules."),
    "examples": ("examples ford > mine.yaml", "Copy an example, to edit as your own."),
    "bestiary": ("bestiary echelon wolf", "Print the sheet of Echelon's wolf."),
    "schema": ("schema > buckler.schema.json", "Save the schema for your editor."),
    "export": ("export skirmish -o roster.csv", "Save the skirmish for a spreadsheet."),
    "import": ("import roster.csv -o fight.yaml", "Turn a spreadsheet into an encounter file."),
}
"""Each command's example, and what it does. The tests run them in this order."""


def argument_name(argument: TyperArgument) -> str:
    """Such as FILE, or [WHO]... for any number."""
    name = (argument.metavar or str(argument.name)).upper().strip("[].")
    return (name if argument.required else f"[{name}]") + "..." * (argument.nargs != 1)


class Command(TyperCommand):
    """Typer would name each argument's Python type, which means nothing to most readers."""

    @property
    def arguments(self) -> list[TyperArgument]:
        return [param for param in self.params if isinstance(param, TyperArgument)]

    def get_short_help_str(self, limit: int = 0) -> str:
        """The list of commands wraps the first sentence, in place of cutting it short."""
        return super().get_short_help_str(len(self.help or ""))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return [*map(argument_name, self.arguments), "[OPTIONS]"]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        options = (param for param in self.get_params(ctx) if param not in self.arguments)
        sections = {
            "Arguments": [(argument_name(each), each.help or "") for each in self.arguments],
            "Options": [row for option in options if (row := option.get_help_record(ctx))],
        }
        for title, rows in sections.items():
            if rows:
                with formatter.section(title):
                    formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        if self.name in EXAMPLES:
            line, does = EXAMPLES[self.name]
            with formatter.section("Example"):
                formatter.write_text(does)
                # One line, however long, so that it can be copied.
                formatter.write(f"  $ buckler {line}\n")
