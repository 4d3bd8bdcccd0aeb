"""HTTP inference with MLflow's `/invocations` protocol, following the champion as it moves."""

import io
import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
import pandas
import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.middleware.trustedhost import TrustedHostMiddleware

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.services import HOST, listen
from embodiflow.ops.system.events import explain
from embodiflow.ops.system.paths import Workspace
from embodiflow.stages.catalog import KINDS

MAX_BYTES, MAX_ROWS = 4 * 2**20, 10_000
POLL_SECONDS = 1.0
FORMS = ("inputs", "instances", "dataframe_records", "dataframe_split")


class Loaded(NamedTuple):
    version: int
    model: Any


class Champion:
    """The version in service. A new one is loaded beside it, and only then takes over.

    torch keeps helper threads for each thread that calls it, and idle ones slow the busy ones. So
    one thread does all the predicting, and one that loads ends afterwards.
    """

    def __init__(self, name: str, workspace: Workspace) -> None:
        self.name, self._registry = name, Registry(workspace)
        self._predictor = ThreadPoolExecutor(1)
        self.loaded = Loaded(0, None)
        self.refresh()

    def refresh(self) -> None:
        version = self._registry.resolve(self.name)
        if (number := int(version.version)) != self.loaded.version:
            with ThreadPoolExecutor(1) as loader:
                loading = loader.submit(KINDS[self.name].load, self._registry.model_folder(version))
            self.loaded = Loaded(number, loading.result())
            print(f"Serving {self.name}/{number}", file=sys.stderr)

    def follow(self, stop: threading.Event) -> None:
        last = ""
        while not stop.wait(POLL_SECONDS):
            try:
                self.refresh()
            except Exception as error:  # Whatever went wrong, the loaded version still works.
                if (problem := explain(error) or repr(error)) != last:
                    print(
                        f"Still serving version {self.loaded.version}: {problem}", file=sys.stderr
                    )
                last = problem

    def answer(self, body: bytes, content_type: str) -> dict[str, Any]:
        kind = KINDS[self.name]
        frame = _frame(body, content_type, kind.column)
        version, model = self.loaded
        predictions = self._predictor.submit(kind.predict, model, frame).result()
        if isinstance(predictions, np.ndarray):
            predictions = predictions.tolist()
        return {"predictions": predictions, "name": self.name, "version": version}


def _frame(body: bytes, content_type: str, column: str) -> pandas.DataFrame:
    try:
        if content_type == "text/csv":
            frame = pandas.read_csv(io.BytesIO(body), dtype=str, keep_default_na=False)
        else:
            frame = _json_frame(json.loads(body), column)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise EmbodiflowError(f"cannot read the request: {error}") from None
    if column not in frame or not all(isinstance(text, str) for text in frame[column]):
        raise EmbodiflowError(f"each row needs text in `{column}`")
    if not 0 < len(frame) <= MAX_ROWS:
        raise EmbodiflowError(f"the request has {len(frame)} rows; it needs 1 to {MAX_ROWS}")
    return frame[[column, *(name for name in frame if name != column)]]


def _json_frame(request: Any, column: str) -> pandas.DataFrame:
    if not isinstance(request, dict) or len(forms := request.keys() & FORMS) != 1:
        raise ValueError(f"it has to be an object with one of {', '.join(FORMS)}")
    data = request[form := forms.pop()]
    if form == "dataframe_split":
        return pandas.DataFrame(data["data"], columns=data.get("columns", [column]))
    if isinstance(data, dict) and isinstance(data.get(column), list):
        return pandas.DataFrame(data)
    rows = data if isinstance(data, list) else [data]
    return pandas.DataFrame([row if isinstance(row, dict) else {column: row} for row in rows])


def application(champion: Champion) -> FastAPI:
    app = FastAPI(openapi_url=None)
    # Otherwise any web page could reach a loopback server through a name of its own.
    app.add_middleware(TrustedHostMiddleware, allowed_hosts=[HOST, "localhost"])

    def refuse(status: int, message: str) -> JSONResponse:
        return JSONResponse({"error_code": "BAD_REQUEST", "message": message}, status)

    @app.get("/ping")
    @app.get("/health")
    async def health() -> dict[str, Any]:
        return {"name": champion.name, "version": champion.loaded.version}

    @app.post("/invocations")
    async def invocations(request: Request) -> JSONResponse:
        content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if content_type not in ("application/json", "text/csv"):
            return refuse(415, "send application/json or text/csv")
        body = bytearray()
        async for chunk in request.stream():
            if len(body := body + chunk) > MAX_BYTES:
                return refuse(413, f"the request is over the limit of {MAX_BYTES >> 20} MB")
        try:
            return JSONResponse(await run_in_threadpool(champion.answer, bytes(body), content_type))
        except EmbodiflowError as error:
            return refuse(400, str(error))

    return app


def serve(name: str, port: int = 5001, workspace: Workspace | None = None) -> None:
    """Answer on loopback until interrupted."""
    if name not in KINDS:
        raise EmbodiflowError(f"there is no model called {name}; there are {', '.join(KINDS)}")
    with listen(port, "--port") as server:
        champion, stop = Champion(name, workspace or Workspace.find()), threading.Event()
        threading.Thread(target=champion.follow, args=[stop], daemon=True).start()
        print(f"POST to http://{HOST}:{server.getsockname()[1]}/invocations", flush=True)
        try:
            uvicorn.Server(uvicorn.Config(application(champion), log_level="warning")).run([server])
        finally:
            stop.set()
