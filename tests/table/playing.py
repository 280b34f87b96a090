"""A fight at a table in this process."""

from types import SimpleNamespace

import buckler
from buckler.table.combatants import state_of
from buckler.table.scene import new_fight
from buckler.web.gm import dialogs, pages
from buckler.web.players import watch as players
from buckler.web.shared.addresses import Addresses
from buckler.web.shared.site import Site


class Playing:
    def __init__(self, table, source, start=True, **rules):
        """`source` is an example's name, or an encounter as data. Turns go as listed."""
        rules = {"initiative": "listed"} | rules
        read = buckler.load if isinstance(source, str) else buckler.build
        self.table = table
        self.id = table.create(new_fight.from_encounter("Test", read(source, rules)))
        if start:
            self.do("start")

    @classmethod
    def at(cls, table, number):
        """A fight that is in the store already."""
        fight = cls.__new__(cls)
        fight.table, fight.id = table, number
        return fight

    def pages(self, who=None, **aim):
        """The game master's page, the players', and the forms of the combatant `who`."""
        site, request = Site(self.table, Addresses(0)), SimpleNamespace(query_params=aim)
        drawn = [pages.table(site, request, self.now), players.watch(self.seen)]
        for form in (dialogs.combatant, dialogs.edit) if who else ():
            drawn.append(form(self.now, self.scene[who].id))
        return [page.body.decode() for page in drawn]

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
        action = {"do": do, **fields}
        return self.table.act(self.id, self.now.head.revision, action).entries

    def state(self, name):
        return state_of(self.scene[name].who)
