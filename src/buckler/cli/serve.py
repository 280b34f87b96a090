import json as json_text
from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from buckler.cli import options
from buckler.cli.terminal import remark
from buckler.core.words import printable
from buckler.errors import BadInput

if TYPE_CHECKING:
    from buckler.files.disk import Say
    from buckler.table.scene import Scene
    from buckler.web.shared.site import Site


def serve(
    file: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE]", help="Set up a new fight from this encounter, example or roster."
        ),
    ] = None,
    port: Annotated[
        int | None,
        options.number("The port to listen on, or 0 for any. Default: 8024, if it is free."),
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep the fights here, not in your own folder."),
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the link.")] = False,
    lan: Annotated[
        bool, typer.Option("--lan", help="Let other devices on your network connect.")
    ] = False,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="End every link that was handed out before.")
    ] = False,
    system: options.System = None,
    best: options.Best = None,
    more: options.With = None,
    rule: options.Rules = None,
    json: options.Json = False,
) -> None:
    """Run a live fight in the browser, with odds and advice at every attack."""
    import threading
    import webbrowser

    from buckler.core.fields import whole
    from buckler.table.fights import Fights
    from buckler.table.storage.store import Store, usual_folder
    from buckler.web.server.listening import Server, listen
    from buckler.web.shared.addresses import Addresses
    from buckler.web.shared.site import Site

    remarks: list[str] = []
    scene = _first_scene(file, system, rule, more, best, remarks.append)
    for text in remarks:
        remark(text)
    wanted = None if port is None else whole(port, 0, 65_535, "--port")
    folder = data or usual_folder()
    with listen(wanted, lan) as listener, closing(Store(folder)) as store:
        if new_links:
            store.renew_tokens()
        site = Site(Fights(store), Addresses.find(listener.getsockname()[1], lan))
        server = Server(site)
        links = _links(site, site.fights.create(scene, remarks=remarks) if scene else None)
        print(json_text.dumps(links) if json else _welcome(links), flush=True)
        if not no_browser:
            # A browser in the terminal would block until it was closed.
            threading.Thread(target=webbrowser.open, args=[links["url"]], daemon=True).start()
        with suppress(KeyboardInterrupt):
            server.run([listener])


def _first_scene(
    file: str | None,
    system: str | None,
    rule: list[str] | None,
    more: list[str] | None,
    best: list[str] | None,
    say: "Say",
) -> "Scene | None":
    from buckler.files.reading import read_part
    from buckler.table.scene import new_fight

    if file is None:
        if rule:
            raise BadInput("House rules belong to a fight, so give a FILE too.", "--rule")
        if more or best:
            raise BadInput(
                "This changes a fight, so give a FILE too.", "--with" if more else "--best"
            )
        return None
    first = read_part(file, system, options.settings(rule), say, part=bool(more))
    encounter = options.completed(first, more, best, say)
    return new_fight.from_encounter(new_fight.title_for(file), encounter)


def _links(site: "Site", fight: int | None) -> dict[str, Any]:
    store, addresses = site.fights.store, site.addresses
    path = f"/fights/{fight}" if fight else "/"
    return {
        "url": f"{addresses.local}{path}?token={store.token}",
        "lan": [f"{base}{path}?token={store.token}" for base in addresses.shared if addresses.lan],
        "players": fight and f"{addresses.shared[0]}/watch/{store.head(fight).watch}",
        "api": f"{addresses.local}/api",
        "manual": f"{addresses.local}/help",
        "token": store.token,
        "fight": fight,
        "store": str(store.path),
    }


def _welcome(links: dict[str, Any]) -> str:
    rows = [
        ("Game master", links["url"]),
        *(("From a tablet", link) for link in links["lan"]),
        ("Players", links["players"]),
        ("Manual", links["manual"]),
        ("Saved in", printable(links["store"])),
    ]
    lines = [f"{label + ':':15}{value}" for label, value in rows if value]
    return "\n".join([*lines, "Keep the game master's link to yourself. Ctrl+C stops the table."])
