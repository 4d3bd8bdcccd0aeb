"""From an instruction to a finished task, in VirtualHome's simulator."""

import math
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.goals.config import FetchConfig
from embodiflow.goals.kind import UNSURE
from embodiflow.goals.schema import Example, Goal, load_examples
from embodiflow.household import pddl, success
from embodiflow.household.benchmark import Benchmark
from embodiflow.household.robot import TIME_LIMIT, Outcome, Robot
from embodiflow.kind import Result
from embodiflow.learning.job import stable_hash
from embodiflow.ops.system.events import warn
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.files import read_section
from embodiflow.sources import PACKAGE

DEFAULT_SCENE = "201_1"  # A flat with a dishwasher, a plate and dish soap.
MOST_MEASURED = 400  # Task success is of a sample, if more examples have a scene.
KEPT_WHEEL = "build/household/eai.whl"


def act(
    text: str = "",
    scene: str | Path = DEFAULT_SCENE,
    goal: Goal | str | None = None,
    time_limit: float = TIME_LIMIT,
    version: int | str | None = None,
    workspace: Workspace | None = None,
) -> Outcome:
    """Interpret `text` against the whole scene, plan, and run the plan in the simulator.

    `scene` is an EAI task's id or the path of a scene graph. A `goal` takes the interpreter's
    place, and then `text` only helps to choose among things that share a name.
    """
    if not 0 < time_limit < math.inf:
        raise EmbodiflowError(f"the time limit is {time_limit}; give a positive number of seconds")
    if isinstance(goal, str):
        goal = Goal.parse(goal)
    if goal is None and not text.strip():
        raise EmbodiflowError("give an instruction, or a goal with --goal")
    benchmark = _benchmark(workspace)
    robot = Robot(benchmark, benchmark.scene(scene), text, time_limit=time_limit)
    if goal is not None:
        return robot.pursue(goal)

    from embodiflow.ops.inference import interpret

    [answer] = interpret([Example(text, robot.scene.names)], version, workspace)
    return robot.obey(answer)


def write_pddl(outcome: Outcome, folder: Path) -> None:
    """Write domain.pddl and problem.pddl, for another planner."""
    if not outcome.problem:
        raise EmbodiflowError(f"there is no problem to write as PDDL: {outcome.reason}")
    if folder.is_file():
        raise EmbodiflowError(f"{folder} is a file: name a folder for the PDDL files")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "domain.pddl").write_text(pddl.domain())
    (folder / "problem.pddl").write_text(pddl.problem(outcome.problem))


def task_success(
    examples: Sequence[Example], goals: Sequence[Goal], workspace: Workspace | None = None
) -> list[bool | None]:
    """Whether each predicted goal gets its example's task done. None where there is no scene."""
    workspace = workspace or Workspace.find()
    return success.task_success(examples, goals, _benchmark(workspace), workspace.root)


def success_of(results: Sequence[Result], data: Path, workspace: Workspace) -> list[float | None]:
    """The task success of an interpreter's results on a file, for `evaluate` and the gate."""
    examples, scores = load_examples(data), dict[int, float]()
    places = [place for place, example in enumerate(examples) if success.may_have_scene(example)]
    places.sort(key=lambda place: stable_hash(examples[place].instruction))
    faults: list[EmbodiflowError] = []
    for place in places[:MOST_MEASURED]:
        example, declined = examples[place], results[place].answer == UNSURE
        goal = Goal() if declined else Goal.parse(results[place].answer)
        try:
            [done] = task_success([example], [goal], workspace)
        except EmbodiflowError as error:
            faults.append(error)
            if isinstance(error, DownloadError):
                break
        else:
            if done is not None:
                scores[place] = 100.0 * (not example.goal if declined else done)
    if faults:
        warn(f"task success leaves out examples whose scene cannot be read: {faults[0]}")
    return list(map(scores.get, range(len(examples))))


def _benchmark(workspace: Workspace | None) -> Benchmark:
    """A typed goal needs no model, so outside a workspace the template's pinned wheel serves."""
    try:
        root = (workspace or Workspace.find()).root
    except EmbodiflowError:
        root = PACKAGE / "template"
    return _opened(root)


@lru_cache(maxsize=2)
def _opened(root: Path) -> Benchmark:
    return Benchmark.open(read_section(FetchConfig, "fetch", root), root / KEPT_WHEEL)
