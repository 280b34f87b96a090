"""The bundled example encounters, which are the YAML files in this folder."""

from pathlib import Path

from buckler.core.words import choose

_FOLDER = Path(__file__).parent


def examples() -> dict[str, str]:
    """Each example's name, and the comment on its first line."""
    return {
        path.stem: path.read_text("utf-8").partition("\n")[0].removeprefix("# ")
        for path in sorted(_FOLDER.glob("*.yaml"))
    }


def example(name: str) -> str:
    """An example's text."""
    return (_FOLDER / f"{choose(name, examples(), 'example')}.yaml").read_text("utf-8")
