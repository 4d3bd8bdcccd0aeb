"""The whole loop on real services, by the commands of docs/tutorial.md."""

import json
import re
import shlex
import signal
import subprocess
from contextlib import ExitStack

import pytest
from selenium.webdriver.common.keys import Keys

from browsing import chromium, page_text, press_keys
from embodiflow.files import read_json
from embodiflow.ops.pipeline.locks import edited_yaml
from embodiflow.ops.system.processes import python_env, supervised
from embodiflow.params.editing import edit_params
from support import AirflowApi, command, free_port, wait_until

pytestmark = pytest.mark.cluster

WET = [{"name": "fern", "state": "WET"}]


def leave_only_the_interpreter(root):
    """To save time. The nightly run goes too, so that only the new example can start training."""
    for study in root.glob("studies/*/dvc.yaml"):
        study.unlink()
    with edited_yaml(root / "dvc.yaml") as pipeline:
        for name, stage in list(pipeline["stages"].items()):
            if stage.get("meta", {}).get("dag") in ("policy", "encoder", "follower"):
                del pipeline["stages"][name]
        del pipeline["stages"]["policy"]
    # `up` makes up for the last time that a schedule missed, so `data` runs once, straight away.
    edit_params(root / "params.yaml", {"schedules": {"data": "0 0 * * *", "goals": None}})


def test_a_request_that_is_corrected_in_the_browser_is_then_answered_rightly(trained, pytestconfig):
    leave_only_the_interpreter(root := trained.root)
    page = (pytestconfig.rootpath / "docs/tutorial.md").read_text()
    port, airflow_port = free_port(), free_port()
    lines = "".join(re.findall(r"(?ms)^```sh\n(.*?)^```", page)).replace(":5001", f":{port}")
    serve, ask, review, data_list, up, ask_again, history, lineage, rollback = map(
        shlex.split, lines.splitlines()
    )

    def started(stack, *arguments):
        options = {"cwd": root, "env": python_env(), "stdout": subprocess.PIPE}
        return stack.enter_context(supervised(arguments, **options))

    def answer(request):
        reply = json.loads(command(root, *request, "--noproxy", "*", "--max-time", "120").stdout)
        return reply["version"], reply["predictions"][0]["node goals"]

    with ExitStack() as running:
        server = started(running, *serve, f"--port={port}")
        assert "POST to" in server.stdout.readline()
        version, goal = answer(ask)
        assert version == 1
        assert goal != WET

        with ExitStack() as reviewing:
            browser = reviewing.enter_context(chromium())
            browser.get(started(reviewing, *review, "--port=0").stdout.readline().split()[-1])
            assert "give the fern a drink" in page_text(browser)
            press_keys(browser, "p", "t", "WET(fern)", Keys.ENTER)
            assert "saved: WET(fern) (train, pinned)" in page_text(browser)
        assert "WET(fern)" in command(root, *data_list).stdout

        services = started(
            running, *up, f"--airflow-port={airflow_port}", f"--mlflow-port={free_port()}"
        )
        assert any("The schedules are on" in line for line in services.stdout)
        api = AirflowApi(airflow_port, read_json(trained.home / "airflow/passwords.json")["admin"])

        def finished(dag):
            """Its first run that an asset started, once that has succeeded."""
            runs = [run for run in api.runs("~") if run["dag_id"] in ("data", dag)]
            assert "failed" not in [run["state"] for run in runs], runs
            wanted = (dag, "asset_triggered", "success")
            return any((run["dag_id"], run["run_type"], run["state"]) == wanted for run in runs)

        wait_until(lambda: finished("goals"), 1500, every=5)
        wait_until(lambda: finished("promote-goal-interpreter"), 600, every=5)
        assert api.runs("data")[0]["run_type"] == "scheduled"
        services.send_signal(signal.SIGINT)
        assert services.wait(120) == 0

        moves = json.loads(command(root, *history, "--json").stdout)
        assert [(move["version"], move["by"]) for move in moves] == [(1, "gate"), (2, "gate")]
        wait_until(lambda: answer(ask_again) == (2, WET), every=1)
        assert "\nparent: 1\n" in command(root, *lineage).stdout
        command(root, *rollback)
        wait_until(lambda: answer(ask) == (1, goal), every=1)
