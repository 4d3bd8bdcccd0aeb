"""Teaching a trained interpreter a few more examples, without its forgetting the others.

The new and corrected examples are its lessons. They are shown many times, among old examples and
practice commands. Those that resemble a lesson are the likeliest to be forgotten, so they go first.
"""

import math
import random
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import cycle, islice

import numpy as np

from embodiflow.goals.config import ContinuationConfig, SftConfig
from embodiflow.goals.data.split import is_pinned
from embodiflow.goals.model.augment import partial_view
from embodiflow.goals.model.continued import lesson_id
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import task_shares, train_sft
from embodiflow.goals.schema import Example
from embodiflow.learning.job import Job

LEAST_DRAWS = 400  # With fewer steps, even a single lesson may not be learned.
MOST_REPEATS = 3  # A few lessons fill those draws with up to so many times their usual repeats.
# Shares of the replay. The rest of it is drawn from all the old examples.
NEIGHBOURS, EARLIER_LESSONS = 0.4, 0.25
REMINDERS = 2  # The most times that an earlier lesson or a pinned example is replayed.
PARTIAL = 0.3  # The share of the draws that are shown in another scene, or in none.


def lessons_for(parent: GoalInterpreter, examples: Sequence[Example]) -> list[Example]:
    known = set(parent.examples)
    return [example for example in examples if example not in known]


def train_on(
    model: GoalInterpreter,
    lessons: Sequence[Example],
    earlier: Collection[int],
    config: ContinuationConfig,
    sft: SftConfig,
    job: Job,
    commands: Sequence[Example] = (),
) -> None:
    """`model` has taken on every example. `earlier` has the ids of its ancestors' lessons."""
    commands, rng = commands if sft.practice else (), random.Random(job.seed)
    drawn = draws(model.examples, lessons, earlier, commands, config, sft, rng)
    once = replace(
        sft,
        epochs=1,
        budget=len(drawn),
        learning_rate=config.rate * sft.learning_rate,
        practice=config.practice,
        balance=0,
        partial_views=0,
        renamed=0,  # A correction is often about what an object is called.
    )
    train_sft(model, drawn, once, job, commands)


def draws(
    examples: Sequence[Example],
    lessons: Sequence[Example],
    earlier: Collection[int],
    commands: Sequence[Example],
    config: ContinuationConfig,
    sft: SftConfig,
    rng: random.Random,
) -> list[Example]:
    """All that a continuation trains on, each example as often as it is to be shown."""
    usual = len(lessons) * config.repeats
    total = max(LEAST_DRAWS, round(usual * (1 + config.replay)))
    taught = min(MOST_REPEATS * usual, math.ceil(total / (1 + config.replay)))
    new, room = set(lessons), total - taught
    old = [example for example in examples if example not in new] or list(lessons)

    kept = [example for example in old if is_pinned(example) or lesson_id(example) in earlier]
    rng.shuffle(kept)
    replayed = (kept * REMINDERS)[: round(EARLIER_LESSONS * room)]
    replayed += neighbours(lessons, [*old, *commands], round(NEIGHBOURS * room))
    replayed += rng.choices(old, task_shares(old, sft)(0), k=room - len(replayed))

    shown = list(islice(cycle(lessons), taught))
    partial = PARTIAL * sft.partial_views
    return [partial_view(e, old, rng) if rng.random() < partial else e for e in shown + replayed]


def neighbours(lessons: Sequence[Example], others: Sequence[Example], most: int) -> list[Example]:
    """Each lesson's nearest example, then each one's second nearest, and so on."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    def texts(examples: Iterable[Example]) -> list[str]:
        return [f" {example.instruction} {example.goal}".replace("_", " ") for example in examples]

    # Groups of letters serve for any script.
    letters = TfidfVectorizer(analyzer="char", ngram_range=(4, 4), sublinear_tf=True)
    known = letters.fit_transform(texts(others))
    similarities = (letters.transform(texts(lessons)) @ known.T).toarray()
    ranks = np.argsort(-similarities, kind="stable")[:, :most]
    return [others[index] for index in islice(dict.fromkeys(ranks.T.ravel().tolist()), most)]
