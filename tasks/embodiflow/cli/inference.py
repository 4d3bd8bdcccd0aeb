"""Commands that use a model."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from embodiflow.cli.common import Json, Version, show_result
from embodiflow.errors import EmbodiflowError

app = Typer()

Model = Annotated[str | None, Option(help="Another registered model of the same kind.")]


@app.command()
def interpret(
    text: Annotated[str | None, Argument()] = None,
    objects: Annotated[str, Option(metavar="A,B", help="The objects in the scene.")] = "",
    file: Annotated[Path | None, Option("--input", help="A file of instructions.")] = None,
    version: Version = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Turn instructions into goals."""
    from embodiflow.goals.data.user_files import read_examples
    from embodiflow.goals.schema import Example, split_objects
    from embodiflow.ops import inference

    if file and text is None and not objects:
        examples = read_examples(file, need_goal=False)
    elif text is not None and not file:
        examples = [Example(text, split_objects(objects))]
    else:
        raise EmbodiflowError("give either TEXT, with or without --objects, or --input FILE")
    answers = inference.interpret(examples, version, name=model)
    show_result(as_json, [answer.to_json() for answer in answers], "answers", answers)


@app.command()
def embed(
    texts: Annotated[list[str] | None, Argument()] = None,
    file: Annotated[Path | None, Option("--input", help="A text a line, or examples.")] = None,
    version: Version = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Turn instructions into vectors."""
    from embodiflow.goals.data.user_files import read_instructions
    from embodiflow.ops import inference

    if bool(texts) == bool(file):
        raise EmbodiflowError("give either texts or --input FILE")
    vectors = inference.embed(read_instructions(file) if file else texts or [], version, name=model)
    show_result(as_json, vectors.astype(float).round(6).tolist(), "vectors")


@app.command()
def play(
    env_id: str,
    seeds: Annotated[str, Option(metavar="A:B", help="Reset seeds from A to B-1.")] = "0:1",
    oracle: Annotated[bool, Option("--oracle", help="Let A* play.")] = False,
    say: Annotated[str | None, Option(help="Word a BabyAI mission yourself.")] = None,
    learned: Annotated[
        bool, Option("--learned", help="Let the follower's learned policy move, not its planner.")
    ] = False,
    show: Annotated[bool, Option("--show", help="Draw each step in the terminal.")] = False,
    gif: Annotated[Path | None, Option(help="Save the first episode as an animation.")] = None,
    version: Version = None,
    model: Model = None,
    as_json: Json = False,
) -> None:
    """Play MiniGrid episodes with the policy, or BabyAI ones with the follower."""
    from embodiflow.grid.episodes import parse_seeds
    from embodiflow.ops import inference
    from embodiflow.reports import replay

    rows: list[dict[str, Any]] = []
    played = inference.play(
        env_id, parse_seeds(seeds), oracle, say, version, name=model, learned=learned
    )
    for episode in played:
        if gif and not rows:
            gif.write_bytes(replay.as_gif(env_id, episode))
        if show:
            print(replay.as_text(env_id, episode), file=sys.stderr if as_json else sys.stdout)
        rows.append({"seed": episode.seed, "success": episode.success, "actions": episode.actions})
        if reason := getattr(episode, "reason", ""):
            rows[-1]["reason"] = reason
    show_result(as_json, rows, "episodes")


@app.command()
def predict(
    name: str,
    values: Annotated[list[str] | None, Argument(help="A row each: its first column.")] = None,
    file: Annotated[Path | None, Option("--input", help="A file of rows.")] = None,
    version: Version = None,
    as_json: Json = False,
) -> None:
    """Ask any registered model, your own included."""
    from embodiflow.ops import inference

    if bool(values) == bool(file):
        raise EmbodiflowError("give either values or --input FILE")
    answers = inference.predict(name, file or values or [], version)
    show_result(as_json, answers if isinstance(answers, list) else answers.tolist(), "predictions")
