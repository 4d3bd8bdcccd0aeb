"""The life of a request to `/invocations`: admitted, read, answered, sent and logged."""

import asyncio
import io
import time
import traceback
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from email.message import Message
from functools import partial
from pathlib import Path
from typing import Any

from starlette.requests import ClientDisconnect, Request
from starlette.types import Receive, Scope, Send

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting.rows import encode
from embodiflow.ops.server.access import Access
from embodiflow.ops.server.capacity import Capacity, Claim
from embodiflow.ops.server.champion import Champion
from embodiflow.ops.server.job import Job
from embodiflow.ops.server.metrics import Metrics
from embodiflow.ops.server.reading import CSV, JSON, MAX_BYTES, read_request
from embodiflow.ops.server.refusals import Refusal
from embodiflow.ops.server.request_log import RequestLog

SMALL_BYTES = 2**14  # A body this small is read at once, ahead of the large ones.
WAIT_SECONDS = 0.1  # Between looks for a version, while there is none in service.


class Invocations:
    """An ASGI application, since a request holds its place in the queue until its reply is sent."""

    def __init__(
        self,
        champion: Champion,
        access: Access,
        log: RequestLog,
        metrics: Metrics,
        timeout: float,
        scratch: Path,
    ) -> None:
        self._champion, self._access, self._log, self._metrics = champion, access, log, metrics
        self._timeout, self._scratch, self._capacity = timeout, scratch, Capacity()
        self._reader = ThreadPoolExecutor(1)  # Parsed JSON can take 30 times the body's memory.
        metrics.watch(self._capacity)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        start, request = time.perf_counter(), Request(scope, receive)
        with ExitStack() as held:
            try:
                self._access.check(request.headers)
                claim = held.enter_context(self._capacity.claim())
                async with asyncio.timeout(self._timeout):
                    job, version = await self._answered(request, claim)
            except Exception as error:
                response = self._refusal(error).response()
            else:
                held.callback(self._log.keep, job, version)
                self._metrics.request(200, time.perf_counter() - start)
                with suppress(TimeoutError):  # The client has stopped reading.
                    async with asyncio.timeout(self._timeout):
                        await self._reply(job, version, send)
                return
        self._metrics.request(response.status_code, time.perf_counter() - start)
        await response(scope, receive, send)

    async def _answered(self, request: Request, claim: Claim) -> tuple[Job, int]:
        content_type, body = await _receive(request, claim)
        with ExitStack() as holding, ExitStack() as unless_answered:
            while not (batcher := holding.enter_context(self._champion.held())):
                holding.close()
                await asyncio.sleep(WAIT_SECONDS)
            read = partial(read_request, body, content_type, batcher.signature)
            if len(body) <= SMALL_BYTES:
                rows = read()
            else:
                rows = await _while_connected(request, self._reader.submit(read))
            claim.take("rows", len(rows))
            batcher.submit(job := Job(rows, self._scratch))
            unless_answered.callback(job.close)
            if refusal := await _while_connected(request, job.outcome):
                raise refusal
            unless_answered.pop_all()
            return job, batcher.version

    async def _reply(self, job: Job, version: int, send: Send) -> None:
        head = b'{"predictions":['
        tail = b'],"name":%b,"version":%d}' % (encode(self._champion.name), version)
        length = b"%d" % (len(head) + job.size + len(tail))
        headers = [(b"content-type", JSON.encode()), (b"content-length", length)]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        for chunk in job.answers_with_commas():
            await send({"type": "http.response.body", "body": head + chunk, "more_body": True})
            head = b""
            await asyncio.sleep(0)  # Other requests get their turn during a long reply.
        await send({"type": "http.response.body", "body": tail})

    def _refusal(self, error: Exception) -> Refusal:
        match error:
            case TimeoutError():
                advice = "send fewer rows, or raise the server's --timeout"
                refusal = Refusal(504, f"there was no answer in {self._timeout:g} s: {advice}")
            case ClientDisconnect():
                refusal = Refusal(499, "the client has left")
            case _:
                if not isinstance(error, Refusal | EmbodiflowError):
                    traceback.print_exception(error)
                refusal = Refusal.of(error)
        # They lead to the body through a cycle, which the collector may not visit for hours.
        error.__traceback__ = error.__context__ = error.__cause__ = None
        return refusal


async def _receive(request: Request, claim: Claim) -> tuple[str, bytes]:
    declared = Message()
    declared["content-type"] = request.headers.get("content-type", "")
    if (content_type := declared.get_content_type()) not in (JSON, CSV):
        raise Refusal(415, f"send {JSON} or {CSV}")
    _check_size(int(request.headers.get("content-length", 0)))
    with io.BytesIO() as received:
        async for chunk in request.stream():
            _check_size(received.tell() + len(chunk))
            claim.take("bytes", received.write(chunk))
        body = received.getvalue()
    if declared.get_content_charset("utf-8") not in ("utf-8", "utf8") and not body.isascii():
        raise Refusal(415, "send text in the UTF-8 encoding")
    return content_type, body


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise Refusal(413, f"the request is over the limit of {MAX_BYTES >> 20} MB")


async def _while_connected[T](request: Request, work: Future[T]) -> T:
    """Once the body has been read, the only message left is that the client has gone."""
    working, left = asyncio.wrap_future(work), asyncio.ensure_future(request.receive())
    either: list[asyncio.Future[Any]] = [working, left]
    try:
        await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        left.cancel()
