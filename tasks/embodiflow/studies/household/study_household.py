import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from embodiflow.files import write_json
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.household.scene import Scene, Step
from embodiflow.studies.household.trials import Trial, summary


def run(fetch: FetchConfig, wheel: Path, eai: Path, train: Path, out: Path, exports: Path) -> None:
    """Task success from the reference goals, and their plans in the official evaluator's layout."""
    trained = {example.id for example in load_examples(train)}
    passed: defaultdict[str, list[tuple[Example, bool]]] = defaultdict(list)
    reasons, responses = {}, []
    for trial in Trial.all(fetch, wheel, eai):
        id, goal = trial.example.id, trial.example.goal
        outcomes = {
            "reference goals": trial.ideal,
            **{f"their names, {key}": robot.pursue(goal) for key, robot in trial.robots.items()},
            "empty plan": trial.robots["whole scene"].pursue(Goal()),
        }
        for row, outcome in outcomes.items():
            passed[row].append((trial.example, trial.passes(outcome)))
        if not trial.ideal.success:
            reasons[id] = trial.ideal.reason
        responses.append({"identifier": id, "llm_output": _written(trial.ideal.plan, trial.scene)})
    rows = {
        row: {
            "all": summary(results),
            "held out": summary([(each, done) for each, done in results if each.id not in trained]),
        }
        for row, results in passed.items()
    }
    write_json(out, rows | {"no plan": reasons})
    write_json(exports / "virtualhome/action_sequencing/embodiflow_outputs.json", responses)


def _written(plan: Sequence[Step], scene: Scene) -> str:
    """As the official evaluator reads a plan: an object with repeated keys, and `[ ]` for `[]`.

    It fails an empty plan, and one that equals its own, so each starts with a turn on the spot.
    """
    entries = []
    for action, things in (Step("TURNTO", (scene.robot,)), *plan):
        objects = [word for thing in things for word in (thing.name, str(thing.id))]
        entries.append(f'"{action}": {json.dumps(objects) if objects else "[ ]"}')
    return "{" + ", ".join(entries) + "}"
