"""The application: its routes behind its guards."""

from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware

import buckler
from buckler.table import limits
from buckler.web import api, dialogs, pages, players, questions, refusals, seats
from buckler.web.guard import Guard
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
    for router in (api.router, questions.router, seats.handing_out):
        app.include_router(router, prefix="/api", dependencies=[Depends(_BEARER)])
    for router in (pages.router, dialogs.router, players.router, seats.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(packages=[("buckler.web", "static")]))
    # The guard refuses a stated length, in better words. This counts a body that states none.
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=limits.REQUEST_BYTES)
    app.add_middleware(Guard, site=site)
    app.add_middleware(
        TrustedHostMiddleware, allowed_hosts=site.addresses.hosts, www_redirect=False
    )
    return app
