"""Buckler: exact odds and the way to win, for Echelon and the 24-System.

    >>> import buckler
    >>> buckler.odds(buckler.load("ambush"), "Raider", "Mara").greedy
    'shield'

Each name is imported on first use, so that asking for odds never loads NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"

_HOMES = {
    "core.combatant": ("Combatant",),
    "core.encounter": ("Encounter",),
    "errors": ("BadInput", "BucklerError", "IllegalMove", "ReadingWarning", "TooLarge"),
    "files.encounters": ("build", "dumps", "load", "loads", "save"),
    "files.examples": ("example", "examples"),
    "files.roster": ("read_roster", "write_roster"),
    "engine.check": ("check",),
    "core.exchange": ("Exchange", "resolve"),
    "core.machine": (
        *("decision", "Over", "RollInitiative", "ChooseAction", "ChooseDefense", "RollDice"),
        *("ChooseEffect", "apply", "Start", "Declare", "Defend", "Rolls", "Pick", "EndTurn"),
        *("Delay", "RollStep", "ChoosePush", "ChooseTarget", "StepTo", "Push", "NextTarget"),
        *("Flee", "Stepped", "Fled"),
    ),
    "engine.advice": ("Adviser", "FightAdvice", "advise"),
    "engine.fight": ("Fight", "fight"),
    "engine.review.result": ("CombatantReview", "Review", "ReviewStep"),
    "engine.review.reviewing": ("review",),
    "engine.exact.odds": ("Odds", "OptionOdds", "odds"),
    "engine.exact.step_odds": ("StepOdds", "step_odds"),
    "engine.simulation.simulate": ("Simulation", "simulate"),
    "engine.exact.solve": ("Solution", "solve"),
    "engine.exact.stand": ("Stand", "StandResult", "stand"),
    "engine.exact.stand_walk": ("Advice", "Play"),
    "days.playing": ("day",),
    "days.results": ("Arrival", "Day", "DayFight"),
    "lab.fit": ("Fit", "fit"),
    "lab.forecast": ("Forecast", "Prospect", "forecast", "forecasts"),
    "lab.retreat": ("Retreat", "retreat"),
    "lab.tune": ("Tuning", "tune"),
    "lab.balance.upgrades": ("Upgrades", "upgrades"),
    "table.cards": ("cards",),
    "table.library.library": ("Library",),
    "table.library.saved": ("Saved",),
    "lab.report": ("report",),
    "lab.sweep": ("sweep",),
}

if TYPE_CHECKING:
    from buckler.core.combatant import Combatant as Combatant
    from buckler.core.encounter import Encounter as Encounter
    from buckler.core.exchange import Exchange as Exchange
    from buckler.core.exchange import resolve as resolve
    from buckler.core.machine import ChooseAction as ChooseAction
    from buckler.core.machine import ChooseDefense as ChooseDefense
    from buckler.core.machine import ChooseEffect as ChooseEffect
    from buckler.core.machine import ChoosePush as ChoosePush
    from buckler.core.machine import ChooseTarget as ChooseTarget
    from buckler.core.machine import Declare as Declare
    from buckler.core.machine import Defend as Defend
    from buckler.core.machine import Delay as Delay
    from buckler.core.machine import EndTurn as EndTurn
    from buckler.core.machine import Fled as Fled
    from buckler.core.machine import Flee as Flee
    from buckler.core.machine import NextTarget as NextTarget
    from buckler.core.machine import Over as Over
    from buckler.core.machine import Pick as Pick
    from buckler.core.machine import Push as Push
    from buckler.core.machine import RollDice as RollDice
    from buckler.core.machine import RollInitiative as RollInitiative
    from buckler.core.machine import Rolls as Rolls
    from buckler.core.machine import RollStep as RollStep
    from buckler.core.machine import Start as Start
    from buckler.core.machine import Stepped as Stepped
    from buckler.core.machine import StepTo as StepTo
    from buckler.core.machine import apply as apply
    from buckler.core.machine import decision as decision
    from buckler.days.playing import day as day
    from buckler.days.results import Arrival as Arrival
    from buckler.days.results import Day as Day
    from buckler.days.results import DayFight as DayFight
    from buckler.engine.advice import Adviser as Adviser
    from buckler.engine.advice import FightAdvice as FightAdvice
    from buckler.engine.advice import advise as advise
    from buckler.engine.check import check as check
    from buckler.engine.exact.odds import Odds as Odds
    from buckler.engine.exact.odds import OptionOdds as OptionOdds
    from buckler.engine.exact.odds import odds as odds
    from buckler.engine.exact.solve import Solution as Solution
    from buckler.engine.exact.solve import solve as solve
    from buckler.engine.exact.stand import Stand as Stand
    from buckler.engine.exact.stand import StandResult as StandResult
    from buckler.engine.exact.stand import stand as stand
    from buckler.engine.exact.stand_walk import Advice as Advice
    from buckler.engine.exact.stand_walk import Play as Play
    from buckler.engine.exact.step_odds import StepOdds as StepOdds
    from buckler.engine.exact.step_odds import step_odds as step_odds
    from buckler.engine.fight import Fight as Fight
    from buckler.engine.fight import fight as fight
    from buckler.engine.review.result import CombatantReview as CombatantReview
    from buckler.engine.review.result import Review as Review
    from buckler.engine.review.result import ReviewStep as ReviewStep
    from buckler.engine.review.reviewing import review as review
    from buckler.engine.simulation.simulate import Simulation as Simulation
    from buckler.engine.simulation.simulate import simulate as simulate
    from buckler.errors import BadInput as BadInput
    from buckler.errors import BucklerError as BucklerError
    from buckler.errors import IllegalMove as IllegalMove
    from buckler.errors import ReadingWarning as ReadingWarning
    from buckler.errors import TooLarge as TooLarge
    from buckler.files.encounters import build as build
    from buckler.files.encounters import dumps as dumps
    from buckler.files.encounters import load as load
    from buckler.files.encounters import loads as loads
    from buckler.files.encounters import save as save
    from buckler.files.examples import example as example
    from buckler.files.examples import examples as examples
    from buckler.files.roster import read_roster as read_roster
    from buckler.files.roster import write_roster as write_roster
    from buckler.lab.balance.upgrades import Upgrades as Upgrades
    from buckler.lab.balance.upgrades import upgrades as upgrades
    from buckler.lab.fit import Fit as Fit
    from buckler.lab.fit import fit as fit
    from buckler.lab.forecast import Forecast as Forecast
    from buckler.lab.forecast import Prospect as Prospect
    from buckler.lab.forecast import forecast as forecast
    from buckler.lab.forecast import forecasts as forecasts
    from buckler.lab.report import report as report
    from buckler.lab.retreat import Retreat as Retreat
    from buckler.lab.retreat import retreat as retreat
    from buckler.lab.sweep import sweep as sweep
    from buckler.lab.tune import Tuning as Tuning
    from buckler.lab.tune import tune as tune
    from buckler.table.cards import cards as cards
    from buckler.table.library.library import Library as Library
    from buckler.table.library.saved import Saved as Saved
else:
    __all__ = sorted(name for names in _HOMES.values() for name in names)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                return getattr(import_module(f"buckler.{home}"), name)
        raise AttributeError(f"module 'buckler' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
