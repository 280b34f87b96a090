"""The application: its routes behind its guards."""

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.middleware.trustedhost import TrustedHostMiddleware

import buckler
from buckler.web import (
    advice,
    api,
    dialogs,
    library,
    pages,
    players,
    prep,
    questions,
    refusals,
    seat_advice,
    seats,
)
from buckler.web.guard import Guard, counting
from buckler.web.site import Site

# `Guard` checks the token. This only puts it in the schema.
_BEARER = HTTPBearer(auto_error=False, description="The token in the game master's link.")


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="Buckler",
        summary="Run a fight, and ask for its odds.",
        version=buckler.__version__,
        # These pages would load scripts from the internet.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        responses={"4XX": {"model": refusals.Refusal}, 507: {"model": refusals.Refusal}},
    )
    app.state.site = site
    refusals.install(app)
    for router in (api.router, questions.router, seats.handing_out, prep.asking, library.routes):
        app.include_router(router, prefix="/api", dependencies=[Depends(_BEARER)])
    for part in (pages, advice, prep, library, dialogs, players, seat_advice, seats):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(packages=[("buckler.web", "static")]))
    app.add_middleware(counting)
    app.add_middleware(Guard, site=site)
    app.add_middleware(
        TrustedHostMiddleware, allowed_hosts=site.addresses.hosts, www_redirect=False
    )
    return app
