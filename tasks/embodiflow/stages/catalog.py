"""The kinds of registered model: how each is loaded, measured by the gate, and served."""

from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from embodiflow.goals.data.user_files import example_from
from embodiflow.goals.metrics import compare, f1_measure
from embodiflow.goals.schema import load_examples
from embodiflow.learning.measures import Measure


class Kind(NamedTuple):
    model_class: str  # By name, since importing it takes seconds.
    metric: str
    measure: Callable[[Any, Path], Measure]
    column: str  # The input that a request cannot do without.
    predict: Callable[[Any, Any], Any]  # On the data frame that MLflow makes of a request.

    def model(self) -> Any:
        return resolve_name(self.model_class)

    def load(self, folder: Path) -> Any:
        return self.model().load(folder)


def _goal_f1(model: Any, validation: Path) -> Measure:
    examples = load_examples(validation)
    return f1_measure(list(map(compare, model.interpret(examples), (e.goal for e in examples))))


def _accuracy(model: Any, validation: Path) -> Measure:
    from embodiflow.grid.trajectories import Split

    return Measure.mean(100 * model.judge(Split.load(validation).states)[1])


def _success(model: Any, validation: Path) -> Measure:
    from embodiflow.grid.trajectories import Split

    split = Split.load(validation)
    return Measure.mean([100 * episode.success for episode in model.play(split.env, split.seeds)])


def _retrieval(model: Any, validation: Path) -> Measure:
    from embodiflow.encoder.evaluation import map_at_r

    return map_at_r(model.embed, load_examples(validation))


def _following(model: Any, validation: Path) -> Measure:
    from embodiflow.follower.demonstrations import Episodes

    return model.success(Episodes.load(validation))


def _goals(model: Any, frame: Any) -> list[dict[str, Any]]:
    examples = [example_from(row, need_goal=False) for row in frame.fillna("").to_dict("records")]
    return [answer.to_json() for answer in model.answers(examples)]


def _prior_actions(model: Any, frame: Any) -> list[dict[str, Any]]:
    return _actions(model.probabilities(frame.iloc[:, 0].tolist()))


def _policy_actions(model: Any, frame: Any) -> list[dict[str, Any]]:
    return _actions(model.decide(frame.iloc[:, 0].tolist()).mixed)


def _follower_actions(model: Any, frame: Any) -> list[dict[str, Any]]:
    from embodiflow.follower.demonstrations import read_view

    rooms, poses = zip(*map(read_view, frame.to_dict("records")), strict=True)
    return _actions(model.probabilities(rooms, poses, model.vectors(frame["mission"].tolist())))


def _actions(probabilities: Any) -> list[dict[str, Any]]:
    return [{"action": row.index(max(row)), "probabilities": row} for row in probabilities.tolist()]


def _vectors(model: Any, frame: Any) -> Any:
    return model.embed(frame.iloc[:, 0].tolist())


KINDS = {
    "goal-interpreter": Kind(
        "embodiflow.goals.model.interpreter:GoalInterpreter",
        "all_f1",
        _goal_f1,
        "instruction",
        _goals,
    ),
    "action-prior": Kind(
        "embodiflow.policy.prior:Prior", "accuracy", _accuracy, "state", _prior_actions
    ),
    "ulps-policy": Kind(
        "embodiflow.policy.ulps:UlpsPolicy", "success", _success, "state", _policy_actions
    ),
    "instruction-encoder": Kind(
        "embodiflow.encoder.model:InstructionEncoder", "map_at_r", _retrieval, "text", _vectors
    ),
    "instruction-follower": Kind(
        "embodiflow.follower.model:Follower", "success", _following, "mission", _follower_actions
    ),
}
