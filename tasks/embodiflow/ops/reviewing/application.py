"""The review page's routes. Each needs the token, which is in the page's address."""

from hmac import compare_digest

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.reviewing.desk import SHOWN, Desk
from embodiflow.reports import review


class Decision(BaseModel):
    number: int = Field(ge=0, lt=2**63)
    goal: str | None  # None takes an earlier decision back.
    pin: bool = False


def application(desk: Desk, token: str) -> Starlette:
    async def page(request: Request) -> Response:
        if not compare_digest(request.query_params.get("token", "").encode(), token.encode()):
            return PlainTextResponse("Open the address that `embodiflow review` printed.", 401)
        try:
            if request.method != "POST":
                return await run_in_threadpool(shown)
            decision = Decision.model_validate_json(await request.body())
            return await run_in_threadpool(decided, decision)
        except (EmbodiflowError, ValidationError, OSError) as error:
            return PlainTextResponse(str(error), 400)

    def shown() -> Response:
        html = review.render(desk.log.model, desk.waiting(), desk.log.days(), limit=SHOWN)
        return HTMLResponse(html, headers={"Cache-Control": "no-store"})

    def decided(decision: Decision) -> Response:
        if decision.goal is None:
            desk.undo(decision.number)
            return JSONResponse({})
        example = desk.decide(decision.number, decision.goal, decision.pin)
        return JSONResponse({"goal": str(example.goal), "split": example.split})

    return Starlette(routes=[Route("/", page, methods=["GET", "POST"])])
