"""What a continuation trains on, and the samples on which it is measured."""

import random
from collections import Counter

import pytest

from embodiflow.goals.config import ContinuationConfig
from embodiflow.goals.model.continued import lesson_id, sample, with_each_task
from embodiflow.goals.model.continuing import LEAST_DRAWS, draws, neighbours
from embodiflow.goals.schema import Example, Goal

CONFIG = ContinuationConfig(200, 10, 8, replay=1.5, practice=0, rate=1, validation=9, test=9)


def numbered(verb, count, state="ON"):
    return [Example(f"{verb} {n}", goal=Goal.parse(f"{state}(thing_{n})")) for n in range(count)]


@pytest.mark.parametrize(("count", "total", "each"), [(50, 1000, 8), (1, LEAST_DRAWS, 24)])
def test_the_work_grows_with_the_lessons_and_not_with_the_old_examples(
    sft_config, count, total, each
):
    old, lessons = numbered("start", 3000), numbered("water", count, "WET")
    pinned = Example("stop", goal=Goal.parse("OFF(radio)"), id="pin:")
    examples, earlier = [*old, pinned, *lessons], {lesson_id(old[-1])}
    drawn = draws(examples, lessons, earlier, [], CONFIG, sft_config, random.Random(0))
    shown = Counter(example.goal for example in drawn)
    assert len(drawn) == total
    assert {shown[lesson.goal] for lesson in lessons} == {each}
    assert min(shown[pinned.goal], shown[old[-1].goal]) >= 2


def test_each_lesson_gets_its_nearest_example_before_any_gets_a_second():
    texts = "water the rose", "water the tulips", "read a book", "feed the dog"
    rose, _, _, dog = others = list(map(Example, texts))
    assert neighbours([Example("water the roses"), Example("feed a dog")], others, 2) == [rose, dog]


def test_a_sample_hardly_changes_as_examples_come_and_it_shows_each_common_task():
    examples = [Example(f"do {n}", family=str(n % 20)) for n in range(400)]
    some = sample(examples, 30)
    assert len(set(some) - set(sample([*examples, Example("one more")], 30))) <= 1
    filled = with_each_task(some, examples, tasks=20, each=2)
    tasks = Counter(example.task for example in filled)
    assert set(some) <= set(filled)
    assert (len(tasks), min(tasks.values())) == (20, 2)
