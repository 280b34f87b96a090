"""Forecasts and fits, as worker processes run them. Only those import the engines."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import buckler
from buckler.core.encounter import Encounter
from buckler.engine import assumptions
from buckler.errors import BadInput
from buckler.files.disk import silent
from buckler.jobs.queue import Tell
from buckler.table.actions import vary
from buckler.table.scene import Scene
from buckler.table.storage.stored import restored


def _file(scene: Scene) -> Encounter:
    return buckler.build(scene.as_file.written(), say=silent)


def warm_up(tell: Tell) -> None:
    """Load the kernels, so that the first forecast needn't."""
    buckler.forecast(buckler.load("ambush"), "party", rough=True, progress=lambda *_: tell(None))


def forecasts(scene: dict[str, Any], side: str, tell: Tell) -> None:
    for found in buckler.forecasts(_file(restored(scene)), side, progress=lambda *_: tell(None)):
        tell(found.as_json())


def retreat(scene: dict[str, Any], side: str, tell: Tell) -> None:
    tell(buckler.retreat(_file(restored(scene)), side, progress=lambda *_: tell(None)).as_json())


def fit(data: dict[str, Any], given: dict[str, Any], tell: Tell) -> None:
    """Each value is tried by the very edit that would apply it."""
    from buckler.lab.fit import fit_among, wanted
    from buckler.lab.forecast import against
    from buckler.lab.outlook import Judge

    scene, aim = restored(data), wanted(given["win"], given["down"])
    dial, side = vary.dial(scene, given["who"], given["field"]), scene.home_side

    def among(values: Iterable[int]) -> "buckler.Fit":
        options: dict[int, Encounter] = {}
        for value in sorted(values):
            tell(None)
            with suppress(BadInput):
                changed = vary.varied(scene, dial, value).as_file
                options[value] = against(changed, side, given["foes"] == "best")
        path, fights = f"{dial.who}.{dial.field}", list(options.values())
        given_all = scene.as_file, path, list(options), fights, side, aim, Judge()
        return fit_among(*given_all, lambda n, _: tell({"tried": n}))

    found, step = among({*dial.values, dial.now}), dial.values.step
    if step > 1:
        found = among(range(found.value - step, found.value + step + 1))
    action = {"do": "vary", "who": dial.who, "field": dial.field, "value": found.value}
    tell(found.as_json() | {"action": action, "assumes": assumptions.told(found.play)})
