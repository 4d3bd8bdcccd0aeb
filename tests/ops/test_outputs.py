"""The report, the scorer and the study, on a trained workspace."""

import re
from collections import defaultdict

import numpy as np
import pytest

from embodiflow.files import read_json, write_json
from embodiflow.goals.data.responses import as_responses
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.ops import inference
from embodiflow.ops.examples import conflicts
from embodiflow.ops.scoring import score
from support import (
    cli_json,
    command,
)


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
    lines = (study := trained.root / address).read_text().splitlines(True)
    one_fold = "".join(line for line in lines if "{size" not in line or "small-unseen-1" in line)
    study.write_text(re.sub(r"matrix: .*", "matrix: {setting: [unseen], fold: [1]}", one_fold))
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
    success = read_json(trained.root / "studies/goals/success.json")
    assert success["unseen, whole scene, best goal only"]["tasks"] == scores["dpo"]["examples"]
    assert list(
        trained.root.glob(
            "build/responses/virtualhome/goal_interpretation/*-interpreter_outputs.json"
        )
    )
