from buckler.cli import options
from buckler.cli.terminal import print_json


def schema(json: options.Json = True) -> None:
    """Print the JSON Schema of an encounter file, for editors."""
    from buckler.files.schema import schema

    print_json(schema())
