"""One of EAI's tasks, tried with more or less help."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from embodiflow.goals.config import FetchConfig
from embodiflow.goals.schema import Example, load_examples
from embodiflow.household.benchmark import Benchmark
from embodiflow.household.robot import Outcome, Robot
from embodiflow.household.success import achieved, said
from embodiflow.learning.measures import Measure, with_interval

HELP = ("relevant objects known", "whole scene")


class Trial:
    def __init__(self, benchmark: Benchmark, example: Example) -> None:
        self.example = example
        self.scene = benchmark.scene(example.id)
        self.reference = benchmark.reference(example.id, self.scene)
        known = benchmark.relevant(example.id, self.scene), ()
        texts = said(example), example.instruction
        self.robots = {
            setting: Robot(benchmark, self.scene, text, ids)
            for setting, text, ids in zip(HELP, texts, known, strict=True)
        }

    @classmethod
    def all(cls, fetch: FetchConfig, wheel: Path, eai: Path) -> Iterator["Trial"]:
        return (cls(Benchmark.open(fetch, wheel), example) for example in load_examples(eai))

    @cached_property
    def ideal(self) -> Outcome:
        """From the reference's own things, so that only the planner can fail."""
        return self.robots[HELP[0]].achieve(self.reference.goal, [self.reference.facts])

    def passes(self, outcome: Outcome) -> bool:
        return achieved(outcome, self.reference)


def summary(trials: Sequence[tuple[Example, bool]]) -> dict[str, object]:
    """From whether each task was done. The interval resamples whole families."""
    measure = Measure.share(done for _, done in trials).grouped(each.task for each, _ in trials)
    value, *interval = (round(each, 1) for each in with_interval(measure))
    counts = {"tasks": len(trials), "families": len(measure.earned)}
    return {"success": value, "interval": interval, **counts}
