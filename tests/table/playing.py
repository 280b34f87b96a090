"""A fight at a table in this process."""

import buckler
from buckler.table import openings
from buckler.table.actions import read_action
from buckler.table.muster import state_of


class Playing:
    def __init__(self, table, source, start=True, **rules):
        """`source` is an example's name, or an encounter as data. Turns go as listed."""
        rules = {"initiative": "listed"} | rules
        read = buckler.load if isinstance(source, str) else buckler.build
        self.table = table
        self.id = table.create(openings.opening("Test", read(source, rules)))
        if start:
            self.do("start")

    @property
    def now(self):
        return self.table.moment(self.id)

    @property
    def scene(self):
        return self.now.scene

    @property
    def turn(self):
        return self.scene.current and self.scene.current.name

    @property
    def order(self):
        return [seat.name for seat in self.scene.in_order]

    @property
    def log(self):
        """Every entry that stands, oldest first."""
        items = reversed(self.table.log(self.now.head, 10_000))
        return [entry for item in items for entry in item.entries]

    @property
    def seen(self):
        return self.table.watch(self.now.head.watch)

    def do(self, do, **fields):
        action = read_action({"do": do, **fields})
        return self.table.act(self.id, self.now.head.revision, action).entries

    def state(self, name):
        return state_of(self.scene.seat(name).who)
