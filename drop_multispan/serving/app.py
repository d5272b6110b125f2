"""The routes, and the status that each kind of mistake gets."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Executor
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..model.answers import Answer
from ..model.config.errors import InputError
from ..model.config.version import __version__
from ..model.table_task import TableAnswer, as_table_answer
from .answerer import Answerer
from .batching import Batcher, QueueFull, TooLarge
from .schema import BODY, Health, Refusal, TableAsking, parse

# A client that stalls would otherwise hold its memory, and hold up a shutdown, for ever.
BODY_SECONDS = 60

_ROUTES = "POST / answers questions, GET /health says that the server is up, and GET /docs describes both."
_REFUSALS = {
    400: "A mistake in the request, which `error` names.",
    408: f"The body took more than {BODY_SECONDS} seconds to arrive.",
    413: "The request has too many bytes or questions.",
    503: "The queue is full. Try again after `Retry-After` seconds.",
}


def build_app(answerer: Answerer, max_request_bytes: int, max_queue: int, worker: Executor | None = None) -> FastAPI:
    batcher = Batcher(answerer.answer, max_queue, worker)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        worker = asyncio.create_task(batcher.run())
        yield
        worker.cancel()

    app = FastAPIOffline(title="drop-multispan", version=__version__, redoc_url=None, lifespan=lifespan)

    @app.post(
        "/",
        response_model=list[Answer] | list[list[Answer]] | TableAnswer | list[TableAnswer],
        responses={status: {"model": Refusal, "description": text} for status, text in _REFUSALS.items()},
    )
    async def answer(request: Request) -> Response:
        """The answers, best first; for several questions, one such list each. A table's `query` gets one answer."""
        body = parse(await _read_body(request, max_request_bytes))
        asked = answerer.prepare(body, max_queue)
        found: list[Any] = await _while_connected(request, batcher.submit(asked.rows, asked.arguments))
        if isinstance(body, TableAsking):
            found = [as_table_answer(answers[0]) for answers in found]
        reply = to_json(found[0] if asked.single else found, inf_nan_mode="null")
        return Response(reply, media_type="application/json")

    @app.get("/health")
    async def health() -> Health:
        """The model is loaded. This is answered at once, even when the queue is full."""
        return Health(status="ok", waiting=batcher.waiting)

    for kind in (InputError, TooLarge, QueueFull, ClientDisconnect, HTTPException, Exception):
        app.add_exception_handler(kind, _refuse)
    _describe_body(app.openapi())
    return app


async def _read_body(request: Request, limit: int) -> bytes:
    too_large = f"The request has more than {limit:,} bytes, which is the server's --max_request_bytes."
    if int(request.headers.get("content-length", 0)) > limit:
        raise TooLarge(too_large)

    async def read() -> bytes:
        body = bytearray()
        async for part in request.stream():  # a chunked body states no length
            body += part
            if len(body) > limit:
                raise TooLarge(too_large)
        return bytes(body)

    try:
        return await asyncio.wait_for(read(), BODY_SECONDS)
    except asyncio.TimeoutError:  # it is not the built-in one before Python 3.11
        raise HTTPException(408, _REFUSALS[408], {"Connection": "close"}) from None


async def _while_connected(request: Request, work: Coroutine[Any, Any, list[list[Answer]]]) -> list[list[Answer]]:
    """Under overload clients give up and ask again, and what nobody awaits must not keep its place in the queue."""
    answering = asyncio.create_task(work)
    leaving = asyncio.ensure_future(request.receive())  # after the body, the only message is that the client left
    try:
        await asyncio.wait([answering, leaving], return_when=asyncio.FIRST_COMPLETED)
        if not answering.done():
            raise ClientDisconnect
        return answering.result()
    finally:
        answering.cancel()
        leaving.cancel()


async def _refuse(request: Request, error: Exception) -> Response:
    """`{"error": ...}` is the form that the Hub's clients show."""
    match error:
        case InputError() | ClientDisconnect():
            return JSONResponse({"error": str(error)}, 400)
        case TooLarge():
            return JSONResponse({"error": str(error)}, 413)
        case QueueFull():
            return JSONResponse({"error": str(error)}, 503, {"Retry-After": "1"})
        case HTTPException():
            advice = f". {_ROUTES}" if error.status_code in (404, 405) else ""
            return JSONResponse({"error": f"{error.detail}{advice}"}, error.status_code, error.headers)
    return JSONResponse({"error": "The server failed on this request. Its log has the cause."}, 500)


def _describe_body(openapi: dict[str, Any]) -> None:
    """The route reads its own body, to limit it, so FastAPI does not know the schema."""
    schema = BODY.json_schema(ref_template="#/components/schemas/{model}")
    openapi["components"]["schemas"] |= schema.pop("$defs")
    schema["examples"] = openapi["components"]["schemas"]["Asking"]["examples"]
    content = {"application/json": {"schema": schema}}
    openapi["paths"]["/"]["post"]["requestBody"] = {"required": True, "content": content}
