"""Generate a pool of candidates, then take the likeliest or decline. It needs no torch."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import islice

from embodiflow.goals.config import GREEDY, PoolConfig
from embodiflow.goals.model.calibration import Calibration, Evidence, Features
from embodiflow.goals.model.codec import Codec
from embodiflow.goals.model.grammar import Grammar, Vocabulary
from embodiflow.goals.model.lexicon import WORD
from embodiflow.goals.model.memory import NOTHING, Memory, Recollection
from embodiflow.goals.model.shortlist import phrases
from embodiflow.goals.model.spelling import mended
from embodiflow.goals.schema import ACTOR, MAX_INSTRUCTION, Answer, Example, Goal, Reason
from embodiflow.lm.network import Network, Reader
from embodiflow.lm.sampling import Request, Sampling, sample_pools
from embodiflow.lm.scoring import Question, score

RARE = 0.3  # A goal that was never asked for in a scene counts as asked for so many times.


@dataclass
class Answerer[N: Network]:
    network: N
    codec: Codec
    vocabulary: Vocabulary
    examples: Sequence[Example]  # Those that it trained on.
    pooling: PoolConfig = GREEDY
    calibration: Calibration = field(default_factory=Calibration)
    lessons: Sequence[int] = ()  # The ids of the examples that it was continued on.

    def __post_init__(self) -> None:
        self.memory = Memory(self.examples, self.codec.format.most_objects, self.lessons)
        self._read = lru_cache(maxsize=1024)(self._mended)

    def answers(self, examples: Sequence[Example]) -> list[Answer]:
        return list(map(self.decide, examples, self.evidence(examples)))

    def evidence(self, examples: Sequence[Example]) -> Iterator[Evidence]:
        for reader, some, samples in self._trees(examples, seed=0):
            yield from self.weigh(some, samples, reader)

    def interpret(self, examples: Sequence[Example]) -> list[Goal]:
        return [answer.goal for answer in self.answers(examples)]

    def samples(self, examples: Sequence[Example], seed: int = 0) -> Iterator[list[Goal]]:
        """Each example's greedy answer and then its samples, repeats included."""
        return (goals for _, _, samples in self._trees(examples, seed) for goals in samples)

    def pools(self, examples: Sequence[Example], seed: int = 0) -> Iterator[list[Goal]]:
        """Each example's distinct candidates, the greedy one first."""
        return (list(dict.fromkeys(goals)) for goals in self.samples(examples, seed))

    def question(self, example: Example, candidates: Iterable[Goal]) -> Question:
        """A candidate that is longer than the context allows is scored on its beginning."""
        example = self._read(example)
        room = self.codec.room_after(prompt := self.codec.prompt(example))
        return Question(prompt, [self.codec.answer(goal, example)[:room] for goal in candidates])

    def rank(self, examples: Sequence[Example], pools: Sequence[list[Goal]]) -> list[Answer]:
        return list(map(self.decide, examples, self.weigh(examples, pools)))

    def weigh(
        self, examples: Sequence[Example], pools: Sequence[list[Goal]], reader: Reader | None = None
    ) -> list[Evidence]:
        """Add what the memory recalls to each pool, and score it."""
        remembers = self.pooling.recall_weight or self.pooling.title_weight
        recalled = list(self.memory.recall(examples)) if remembers else [NOTHING] * len(examples)
        pools = [list(dict.fromkeys(p + r.goals())) for p, r in zip(pools, recalled, strict=True)]
        questions = list(map(self.question, examples, pools))
        scores = score(self.network, questions, reader)
        return list(map(self._evidence, examples, pools, questions, scores, recalled))

    def decide(self, example: Example, pool: Evidence) -> Answer:
        candidates = self.calibration.ranked(pool)
        if not candidates[0].goal:
            chances = zip(self.calibration.chances(pool), pool.goals, pool.outcomes(), strict=True)
            _, likeliest = max((chance, goal) for chance, goal, outcome in chances if not outcome)
            missing = example.absent(likeliest)
            reason = Reason.ABSENT_OBJECT if missing else Reason.NO_COMMAND
            return Answer(candidates, True, reason, missing)
        # The memory can vouch for a goal that the model itself finds unlikely.
        known = max(pool.mass, *(f.namesakes + f.neighbours + f.taught for f in pool.features))
        # What the model was not shown of an instruction could have changed its answer.
        cut, precision = self.codec.cuts(example), self.pooling.precision
        known = 0 if cut else known
        sure = self.calibration.is_sure(candidates, precision)
        if not sure or (cut and precision) or known < self.pooling.unsure_below:
            return Answer(candidates, True, Reason.LOW_CONFIDENCE)
        return Answer(candidates, False)

    def _evidence(
        self,
        example: Example,
        pool: list[Goal],
        question: Question,
        means: list[float],
        recalled: Recollection,
    ) -> Evidence:
        """Without a known title, the memory counts only as far as the model is in doubt."""
        totals = [mean * len(answer) for mean, answer in zip(means, question.answers, strict=True)]
        in_doubt = self.pooling.recall_weight * (1 - math.exp(max(totals)))
        weights = (self.pooling.title_weight, 0) if recalled.same_title else (0, in_doubt)
        goals, features, listed = [], [], self.codec.listed(self._read(example))
        for written, total, mean in zip(pool, totals, means, strict=True):
            goal, readings = self.codec.grounded(written, example)
            namesakes, neighbours = (weight * recalled.support(goal) for weight in weights)
            habit = math.log1p(recalled.habits.get(goal, 0) / RARE)
            guessed = not all(listed.get(name, True) for atom in goal for name in atom.objects)
            kind = {"empty": not goal, "absent": bool(example.absent(goal)), "guessed": guessed}
            kind["taught"] = goal == recalled.taught
            goals.append(goal)
            share = total - math.log(readings)
            features.append(Features(share, mean, namesakes, neighbours, habit, **kind))
        return Evidence(goals, features, recalled.trust)

    def _mended(self, example: Example) -> Example:
        """Without typos. A word of a training example is never taken for one."""
        if not (lexicon := self.codec.lexicon):
            return example
        text = mended(example.instruction, example.objects, lexicon, self._familiar)
        fits = len(text) + len(example.title) <= MAX_INSTRUCTION
        return (
            replace(example, instruction=text) if fits and text != example.instruction else example
        )

    @cached_property
    def _familiar(self) -> set[str]:
        return set(WORD.findall(" ".join(e.instruction for e in self.examples).lower()))

    def _trees(
        self, examples: Sequence[Example], seed: int
    ) -> Iterator[tuple[Reader, list[Example], list[list[Goal]]]]:
        """As many examples at a time as fit in one reader, with their samples."""
        config, waiting = self.pooling, iter(examples)
        heats = [heat for heat in config.temperatures for _ in range(config.group_size)]
        sampling = Sampling(self.codec.end, heats, config.top_k, seed)
        for grown in sample_pools(self.network, map(self._request, examples), sampling):
            samples = [
                list(map(cache(partial(self.codec.goal, grammar=request.constraint)), pool))
                for request, pool in zip(grown.requests, grown.pools, strict=True)
            ]
            yield grown.reader, list(islice(waiting, len(samples))), samples

    def _request(self, example: Example) -> Request:
        prompt = self.codec.prompt(example := self._read(example))
        # There is always room for a goal that it trained on, if the scene allows that goal.
        usual = self.pooling.max_new_tokens
        longer = (n for goal, n in self._lengths.items() if n > usual and not example.absent(goal))
        most = min(max(longer, default=usual), self.codec.room_after(prompt))
        return Request(prompt, most, self._grammar(example))

    @cached_property
    def _lengths(self) -> dict[Goal, int]:
        return {goal: len(self.codec.answer(goal)) for goal in {e.goal for e in self.examples}}

    def _grammar(self, example: Example) -> Grammar | None:
        if not self.pooling.constrained:
            return None
        # The model names an absent object as the instruction does, and may with no scene too.
        vocabulary = self.vocabulary
        copies = vocabulary.absent_objects or not example.objects
        said = phrases(example.instruction).values() if copies else ()
        actors = [ACTOR] if ACTOR in vocabulary.objects else []
        scene = example.objects or vocabulary.objects
        objects = dict.fromkeys([*scene, *actors, *said, *vocabulary.implied])
        return Grammar(vocabulary, list(objects), self.codec.spell)
