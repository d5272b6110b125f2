"""The routes, and the status that each kind of mistake gets."""

import asyncio
from collections.abc import AsyncIterator, Coroutine
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import asynccontextmanager
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi_offline import FastAPIOffline
from pydantic_core import to_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ..model.answers import Answer, DocumentAnswer
from ..model.config.errors import InputError
from ..model.config.version import __version__
from ..model.table_task import TableAnswer, as_table_answer
from .answerer import Answerer, Prepared
from .batching import SMALL_WORK, Batcher, Limits, QueueFull, TooLarge
from .schema import BODY, Health, Refusal, TableAsking, parse

# A client that stalls would otherwise hold its memory, and hold up a shutdown, for ever.
BODY_SECONDS = 60
# Larger bodies are checked one at a time, so that they cannot take up all the threads that check small ones.
_SMALL_BODY_BYTES = 64_000

_ROUTES = "POST / answers questions, GET /health says that the server is up, and GET /docs describes both."
_REFUSALS = {
    400: "A mistake in the request, which `error` names.",
    408: f"The body took more than {BODY_SECONDS} seconds to arrive.",
    413: "The request has too many bytes or questions, or asks for too much work.",
    503: "The queue is full. Try again after `Retry-After` seconds.",
}

_Reply = Answer | DocumentAnswer | list[Answer | DocumentAnswer] | TableAnswer  # to one question


def build_app(answerer: Answerer, limits: Limits, worker: Executor | None = None) -> FastAPI:
    """Small requests are answered in `worker`'s thread. Large ones have a queue and a thread of their own."""
    small, large = Batcher(answerer.answer, limits, worker), Batcher(answerer.answer, limits)
    checking_large = ThreadPoolExecutor(max_workers=1)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        running = [asyncio.create_task(batcher.run()) for batcher in (small, large)]
        yield
        for task in running:
            task.cancel()
        checking_large.shutdown(wait=False)

    def check(body: bytes) -> tuple[Prepared, bool]:
        parsed = parse(body)
        return answerer.prepare(parsed, limits), isinstance(parsed, TableAsking)

    async def reply_to(body: bytes) -> bytes:
        threads = checking_large if len(body) > _SMALL_BODY_BYTES else None
        asked, is_table_task = await asyncio.get_running_loop().run_in_executor(threads, check, body)
        batcher = large if asked.work > SMALL_WORK else small
        found: list[Any] = await batcher.submit(asked.rows, asked.arguments, asked.work)
        if asked.top_k == 1:
            found = [as_table_answer(best) if is_table_task else best for [best] in found]
        return to_json(found[0] if asked.single else found, inf_nan_mode="null")

    app = FastAPIOffline(title="drop-multispan", version=__version__, redoc_url=None, lifespan=lifespan)

    @app.post(
        "/",
        response_model=_Reply | list[_Reply],
        responses={status: {"model": Refusal, "description": text} for status, text in _REFUSALS.items()},
    )
    async def answer(request: Request) -> Response:
        """The answer, or with `top_k` above 1 a list, best first. Several questions get a list of such replies."""
        body = await _read_body(request, limits.max_request_bytes)
        return Response(await _while_connected(request, reply_to(body)), media_type="application/json")

    @app.get("/health")
    async def health() -> Health:
        """The model is loaded. This is answered at once, even when the queue is full."""
        return Health(status="ok", waiting=small.waiting + large.waiting)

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


async def _while_connected(request: Request, work: Coroutine[Any, Any, bytes]) -> bytes:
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
