"""A question about a scene, as a worker answers it. Only the worker imports the engines."""

from pkgutil import resolve_name
from typing import Any

import buckler
from buckler.table.storage.stored import restored


def answer(function: str, scene: dict[str, Any], given: dict[str, Any]) -> Any:
    """It asks of the very file that a download gives, and so answers as the commands do."""
    file = restored(scene).as_file.written()
    found = resolve_name(function)(buckler.build(file), **given)
    return found.as_json() if hasattr(found, "as_json") else found
