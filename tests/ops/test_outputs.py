"""The server, the report, the scorer and the study, on a trained workspace."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import requests

from embodiflow.files import read_json, write_json
from embodiflow.goals.data.responses import as_responses
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.ops import inference
from embodiflow.ops.examples import conflicts
from embodiflow.ops.release.versions import Event, Registry
from embodiflow.ops.scoring import score
from support import (
    challenger,
    cli_json,
    command,
    family,
    free_port,
    listening,
    start,
    wait_until,
)


def test_the_server_follows_the_champion_and_drops_no_request(trained):
    name, registry, port = "action-prior", Registry(trained), free_port()
    url, state = f"http://127.0.0.1:{port}", "key ahead 1 target left 2"
    number = challenger(trained)
    with start(trained.root, "serve", name, f"--port={port}") as server:
        try:
            wait_until(lambda: url in server.stdout.readline(), 60)

            def ask(request):
                if request == 300:
                    registry.move(
                        name, registry.history(name), Event("promoted", number, 1, "me", "")
                    )
                if request == 990:
                    wait_until(lambda: requests.get(f"{url}/ping").json()["version"] == number)
                response = requests.post(f"{url}/invocations", json={"inputs": [state]})
                return response.status_code, response.json()["version"]

            with ThreadPoolExecutor(8) as clients:
                assert set(clients.map(ask, range(1000))) == {(200, 1), (200, number)}
            assert listening(family(server.pid)) == {"127.0.0.1"}

            def post(body, kind="application/json"):
                response = requests.post(f"{url}/invocations", body, headers={"Content-Type": kind})
                return response.status_code, response.json().get("message", "")

            assert post(f"state\n{state}\n", "text/csv") == (200, "")
            assert post(
                json.dumps({"dataframe_split": {"columns": ["state"], "data": [[state]]}})
            ) == (200, "")
            for body, status, cause in [
                ("{", 400, "cannot read"),
                ('{"inputs": [7]}', 400, "needs text"),
                ('{"inputs": ["a dragon"]}', 400, "is not a word"),
                (" " * (4 * 2**20 + 1), 413, "limit of 4 MB"),
            ]:
                assert (answer := post(body))[0] == status
                assert cause in answer[1]
        finally:
            server.terminate()


def test_the_scorer_cannot_be_fooled(first_run, tmp_path):
    examples = load_examples(first_run[0] / "build/eai.jsonl")
    [example, *_] = (e for e in examples if e.goal == Goal.parse("ON(computer)"))
    rows = as_responses([example], [Goal(example.goal * 5)])
    write_json(
        path := tmp_path / "a.json",
        [*rows, {"identifier": examples[0].id, "llm_output": "no idea"}],
    )
    found = cli_json(tmp_path, "score", path)
    assert 0 < found["all_f1"] < 0.3
    assert (len(found["missing"]), found["unreadable"]) == (340, [examples[0].id])
    assert example.id not in found["differences"]
    assert (
        score(first_run[0] / "build/metrics/evaluate_goals/embodiflow_outputs.json").unreadable
        == []
    )


def test_near_duplicates_with_different_goals_are_pointed_out(trained, monkeypatch):
    on, off = Goal.parse("ON(lamp)"), Goal.parse("OFF(lamp)")
    examples = [
        Example("turn on the lamp", goal=on),
        Example("Turn on the lamp!", goal=off),
        Example("turn on the lamp", ("lamp", "desk"), goal=off),
        Example("light the lamp", goal=off),
        Example("put out the lamp", goal=off),
    ]
    assert conflicts(examples[:3], trained) == [(examples[0], examples[1])]
    vectors = defaultdict(lambda: [1, 0], {"light the lamp": [1, 0.1], "put out the lamp": [0, 1]})
    monkeypatch.setattr(inference, "embed", lambda said, **_: np.array([vectors[t] for t in said]))
    assert conflicts(examples) == [(examples[0], examples[1]), (examples[0], examples[3])]


@pytest.mark.cluster
def test_a_fold_of_the_study_scores_every_method(trained):
    address = "studies/goals/dvc.yaml"
    (study := trained.root / address).write_text(
        "".join(
            line
            for line in study.read_text().splitlines(True)
            if "{size" not in line or "small-unseen-1" in line
        )
    )
    command(trained.root, "embodiflow", "run", "goal-study")
    [scores] = read_json(trained.root / "studies/goals/results.json").values()
    assert scores.keys() >= {
        "lookup",
        "few-shot",
        "knowledge graph",
        "sft voting",
        "dpo",
        "interpreter",
    }
    assert scores["sft best"]["all_f1"] >= scores["sft greedy"]["all_f1"]
    assert list(
        trained.root.glob(
            "build/responses/virtualhome/goal_interpretation/*-interpreter_outputs.json"
        )
    )
