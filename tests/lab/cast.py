"""Small encounters, and the command in a process of its own."""

import subprocess
import sys

import buckler

HOSTILE = '<script>alert(1)</script> $x^$ & "q"'
GREEDY = {"tactics": {"defense": "greedy"}}


def _build(system, hero, foes, rules):
    sheets = [{"name": "Hero", "side": "us"} | hero]
    sheets += [{"name": "Foe", "side": "them"} | foe for foe in foes]
    return buckler.build({"system": system, "rules": rules, "combatants": sheets})


def twentyfour(hero=None, *foes, **rules):
    """Hero against Foe, who has a sword."""
    armed = [{"weapons": "sword"} | foe for foe in foes or [{}]]
    return _build("24-system", hero or {}, armed, rules)


def echelon(hero=None, *foes, **rules):
    """Hero against Foe, both armed experts."""
    usual = {"tier": 3, "weapons": "sword"}
    return _build("echelon", usual | (hero or {}), [usual | foe for foe in foes or [{}]], rules)


def start(*args, **options):
    command = [sys.executable, "-m", "buckler", *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes, **options)
