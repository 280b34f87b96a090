"""Errors as answers: a page for a person who followed a link, and JSON for everything else."""

from collections.abc import Iterator, Sequence

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from buckler.core.words import printable
from buckler.errors import BadInput, BucklerError, Problem
from buckler.limits import FILE_BYTES, WORKBOOK_FILE_BYTES
from buckler.table.errors import Busy, Forbidden, NotFound, Stale, StoreError
from buckler.web.shared.templating import page

_STATUS = {Forbidden: 403, NotFound: 404, Stale: 409, Busy: 429, StoreError: 507}
_MOST_PROBLEMS = 200
TOO_LARGE = (
    f"This is too large. The limit for a file is {FILE_BYTES:,} bytes, "
    f"and for a workbook {WORKBOOK_FILE_BYTES:,}."
)


class Fault(BaseModel):
    """One fault in a request or a file."""

    message: str = Field(description="What is wrong.")
    path: list[str | int] = Field(
        description="The field that it is in, as keys and list positions. Positions count from 0."
    )
    file: str | None = Field(description="The name of the file that it is in, if any.")
    line: int | None = Field(description="Its line in that file.")


class Refusal(BaseModel):
    """Why a request was refused."""

    error: str = Field(description="The reason, for a person to read.")
    problems: list[Fault] = Field(
        default=[], description="Each fault in the input, where that was the reason."
    )


def wants_page(request: HTTPConnection) -> bool:
    return "text/html" in request.headers.get("accept", "")


def refusal(
    request: HTTPConnection, status: int, message: str, problems: Sequence[Problem] = ()
) -> Response:
    if wants_page(request):
        return page("shared/refused.html", status, message=message)
    body = Refusal(error=message, problems=[Fault(**p._asdict()) for p in problems])
    return JSONResponse(body.model_dump(), status)


def _problems(error: RequestValidationError) -> Iterator[Problem]:
    if isinstance(error.body, bytes):
        yield Problem("Send the body as JSON, with the header Content-Type: application/json.")
        return
    for fault in error.errors():
        path = [printable(p) if isinstance(p, str) else p for p in fault["loc"][1:]]
        ours = fault.get("ctx", {}).get("error")
        if isinstance(ours, BadInput):
            yield from ours.under(*path).problems
        elif fault["type"] == "json_invalid":
            yield Problem("The body is not valid JSON.")
        else:
            yield Problem(f"{fault['msg']}.", tuple(path))


def _leads_nowhere(error: Exception) -> bool:
    if isinstance(error, RequestValidationError):
        return any(fault["loc"][0] == "path" for fault in error.errors())
    return isinstance(error, HTTPException) and error.status_code == 404


async def _refuse(request: Request, error: Exception) -> Response:
    if wants_page(request) and _leads_nowhere(error):
        return refusal(request, 404, "There is no page at this address.")
    if isinstance(error, HTTPException):
        message = TOO_LARGE if error.status_code == 413 else f"{error.detail}."
        return refusal(request, error.status_code, message)
    if isinstance(error, RequestValidationError):
        error = BadInput.of(_problems(error))
    if isinstance(error, BadInput):
        first = error.problems[:_MOST_PROBLEMS]
        return refusal(request, 422, str(BadInput.of(first)), first)
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 422)
    return refusal(request, status, str(error))


def install(app: FastAPI) -> None:
    for kind in (BucklerError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
