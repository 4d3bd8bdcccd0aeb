"""Each built-in model of a `smoke` run, from the registry to a folder that runs by itself."""

import json
import subprocess
import sys

import numpy as np
import pytest

from embodiflow.ops import inference
from embodiflow.ops.export import export

SEEN = {"image": [[[1, 0, 0]] * 7] * 7, "direction": 0}
ROWS = {
    "goal-interpreter": {"instruction": "turn on the lamp", "objects": ["lamp", "sofa"]},
    "instruction-encoder": {"text": "sit down"},
    "action-prior": {"state": "key ahead 1 target left 2"},
    "ulps-policy": {"state": "key ahead 1 target left 2"},
    "instruction-follower": {"mission": "go to the red ball", **SEEN},
}


@pytest.mark.parametrize("name", ROWS)
def test_its_export_answers_with_no_heavy_library(trained, tmp_path, name):
    made = export(name, folder := tmp_path / "export", workspace=trained)
    assert made.examples and made.version == 1
    command = [sys.executable, "-I", "-X", "importtime", folder]
    lines = f"{json.dumps(ROWS[name])}\n{{}}\n"
    done = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    imported = {line.rpartition("| ")[2].strip() for line in done.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"torch", "transformers", "mlflow", "scipy", "sklearn", "pandas"}
    answer, refusal = map(json.loads, done.stdout.splitlines())
    assert refusal["error"].startswith("line 2: ")
    [expected] = inference.predict(name, [ROWS[name]], workspace=trained)
    if isinstance(expected, dict):
        assert answer.keys() >= expected.keys() - {"reason", "missing"}
    else:
        assert np.corrcoef(answer, expected)[0, 1] > 0.98
