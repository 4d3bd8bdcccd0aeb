"""HTTP inference with MLflow's `/invocations` protocol, following the champion as it moves."""

import json
import sys
import threading
from typing import Any, NamedTuple

import numpy as np
import uvicorn
from fastapi import FastAPI, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from mlflow.entities.model_registry import ModelVersion
from starlette.middleware.trustedhost import TrustedHostMiddleware

from embodiflow.errors import BrokenModelError, EmbodiflowError, TransientError
from embodiflow.hosting.client import Hosted
from embodiflow.hosting.rows import conform
from embodiflow.ops.release.files import package
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.services import HOST, listen
from embodiflow.ops.system.events import explain
from embodiflow.ops.system.paths import Workspace
from embodiflow.tables import rows_of_csv

MAX_BYTES, MAX_ROWS = 4 * 2**20, 10_000
POLL_SECONDS = 1.0
FORMS = ("inputs", "instances", "dataframe_records", "dataframe_split")


class Loaded(NamedTuple):
    version: int
    model: Hosted


class Champion:
    """The version in service. A new one is loaded beside it, and only then takes over."""

    def __init__(self, name: str, workspace: Workspace) -> None:
        self.name, self._registry = name, Registry(workspace)
        self.loaded = self._load(self._registry.resolve(name))

    def refresh(self) -> None:
        if int((version := self._registry.resolve(self.name)).version) != self.loaded.version:
            self.loaded = self._load(version)

    def _load(self, version: ModelVersion) -> Loaded:
        model = Hosted(package(self._registry.workspace, version)).loaded()
        print(f"Serving {self.name}/{version.version}", file=sys.stderr)
        return Loaded(int(version.version), model)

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
        version, model = self.loaded
        rows = _rows(body, content_type, next(iter(model.inputs)))
        predictions = model.predict(
            [conform(row, model.contract["signature"], f"row {n}") for n, row in enumerate(rows, 1)]
        )
        if isinstance(predictions, np.ndarray):
            predictions = predictions.tolist()
        return {"predictions": predictions, "name": self.name, "version": version}


def _rows(body: bytes, content_type: str, column: str) -> list[Any]:
    try:
        if content_type == "text/csv":
            rows = [row for _, row in rows_of_csv(body.decode("utf-8-sig"), column)]
        else:
            rows = _json_rows(json.loads(body), column)
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise EmbodiflowError(f"cannot read the request: {error}") from None
    if not 0 < len(rows) <= MAX_ROWS:
        raise EmbodiflowError(f"the request has {len(rows)} rows; it needs 1 to {MAX_ROWS}")
    return rows


def _json_rows(request: Any, column: str) -> list[Any]:
    if not isinstance(request, dict) or len(forms := request.keys() & FORMS) != 1:
        raise ValueError(f"it has to be an object with one of {', '.join(FORMS)}")
    data = request[form := forms.pop()]
    if form == "dataframe_split":
        columns, cells = data.get("columns", [column]), data["data"]
    elif isinstance(data, dict) and isinstance(data.get(column), list):
        columns, cells = list(data), zip(*data.values(), strict=True)
    else:
        return data if isinstance(data, list) else [data]
    return [dict(zip(columns, row, strict=True)) for row in cells]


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
        except (BrokenModelError, TransientError) as error:
            return refuse(500, str(error))
        except EmbodiflowError as error:
            return refuse(400, str(error))

    return app


def serve(name: str, port: int = 5001, workspace: Workspace | None = None) -> None:
    """Answer on loopback until interrupted."""
    with listen(port, "--port") as server:
        champion, stop = Champion(name, workspace or Workspace.find()), threading.Event()
        threading.Thread(target=champion.follow, args=[stop], daemon=True).start()
        print(f"POST to http://{HOST}:{server.getsockname()[1]}/invocations", flush=True)
        try:
            uvicorn.Server(uvicorn.Config(application(champion), log_level="warning")).run([server])
        finally:
            stop.set()
