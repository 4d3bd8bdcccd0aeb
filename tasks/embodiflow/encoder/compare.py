"""Measure an encoder beside its untrained backbone, on a labelled file of your own.

    python -m embodiflow.encoder.compare FILE [--model FOLDER] [--same goal|family]

Each instruction should find the others that have the same goal, or the same family.
"""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from embodiflow.encoder.evaluation import map_at_r
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.data.user_files import read_examples
from embodiflow.learning.measures import paired_interval


def compare(file: Path, model: Path, same: Literal["goal", "family"] = "goal") -> dict[str, Any]:
    """Both scores of MAP@R, and the encoder's gain with its paired 95% interval."""
    from embodiflow.encoder.model import InstructionEncoder

    examples = read_examples(file)
    if same == "goal":
        examples = [replace(example, family="") for example in examples]
    if len({example.task for example in examples}) in (1, len(examples)):
        raise EmbodiflowError(
            f"{file} needs two examples with the same {same}, and one with another"
        )
    encoder = InstructionEncoder.load(model)
    ours, theirs = (map_at_r(f, examples) for f in (encoder.embed, encoder.untrained_backbone()))
    return {
        "examples": len(ours.earned),
        "encoder": round(ours.value, 1),
        "backbone": round(theirs.value, 1),
        "gain": round(ours.value - theirs.value, 1),
        "gain_interval": [round(end, 1) for end in paired_interval(ours, theirs, 0.95)],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path, help="a file of examples, as `data add` takes")
    parser.add_argument("--model", type=Path, default=Path("build/encoder"), metavar="FOLDER")
    parser.add_argument("--same", choices=("goal", "family"), default="goal")
    try:
        print(json.dumps(compare(**vars(parser.parse_args()))))
    except (EmbodiflowError, OSError) as error:
        sys.exit(str(error))
