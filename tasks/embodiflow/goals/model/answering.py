"""Generate a pool of candidates, then take the one that scores highest. It needs no torch."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import islice
from typing import Generic, TypeVar

from embodiflow.goals.config import GREEDY, PoolConfig
from embodiflow.goals.model.codec import Codec
from embodiflow.goals.model.grammar import Grammar, Vocabulary
from embodiflow.goals.model.memory import NOTHING, Memory, Recollection
from embodiflow.goals.schema import Answer, Candidate, Example, Goal
from embodiflow.lm.network import Network, Reader
from embodiflow.lm.sampling import Request, Sampling, sample_pools
from embodiflow.lm.scoring import Question, score

N = TypeVar("N", bound=Network)


@dataclass
class Answerer(Generic[N]):
    network: N
    codec: Codec
    vocabulary: Vocabulary
    examples: Sequence[Example]  # Those that it trained on.
    pooling: PoolConfig = GREEDY

    def __post_init__(self) -> None:
        self.memory = Memory(self.examples, self.codec.format.most_objects)

    def answers(self, examples: Sequence[Example]) -> list[Answer]:
        trees = self._trees(examples, seed=0)
        return [a for reader, some, samples in trees for a in self.rank(some, samples, reader)]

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
        room = self.codec.room_after(prompt := self.codec.prompt(example))
        return Question(prompt, [self.codec.answer(goal)[:room] for goal in candidates])

    def rank(
        self, examples: Sequence[Example], pools: Sequence[list[Goal]], reader: Reader | None = None
    ) -> list[Answer]:
        """Add what the memory recalls to each pool, and order it."""
        remembers = self.pooling.recall_weight or self.pooling.title_weight
        recalled = list(self.memory.recall(examples)) if remembers else [NOTHING] * len(examples)
        pools = [list(dict.fromkeys(p + r.goals())) for p, r in zip(pools, recalled, strict=True)]
        questions = list(map(self.question, examples, pools))
        scores = score(self.network, questions, reader)
        return list(map(self._ordered, examples, pools, questions, scores, recalled))

    def _ordered(
        self,
        example: Example,
        pool: list[Goal],
        question: Question,
        means: list[float],
        recalled: Recollection,
    ) -> Answer:
        """By mean token log-probability, plus the memory's support as far as the model is in doubt.

        Confidence is the probability of the whole answer, with no help from the grammar. What the
        model gives to no candidate is left to the memory's favourite.
        """
        chances = [math.exp(m * len(a)) for m, a in zip(means, question.answers, strict=True)]
        supports = list(map(recalled.support, pool))
        in_doubt = self.pooling.recall_weight * (1 - max(chances))
        weight = self.pooling.title_weight if recalled.same_title else in_doubt
        chances[supports.index(max(supports))] += max(0, 1 - sum(chances)) * max(supports)
        order = sorted(range(len(pool)), key=lambda i: -means[i] - weight * supports[i])
        # What the model was not shown of an instruction could have changed its answer.
        certainty = 0 if self.codec.cuts(example) else sum(chances)
        unsure = not pool[order[0]] or certainty < self.pooling.unsure_below
        return Answer([Candidate(pool[index], chances[index]) for index in order], unsure)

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
        prompt = self.codec.prompt(example)
        most = min(self.pooling.max_new_tokens, self.codec.room_after(prompt))
        return Request(prompt, most, self._grammar(example))

    def _grammar(self, example: Example) -> Grammar | None:
        if not self.pooling.constrained:
            return None
        # With no scene given, an object is one seen in training or a word of the instruction.
        said = re.findall(r"\b[^\W\d_]{3,30}\b", example.instruction.lower())
        objects = example.objects or list(dict.fromkeys([*self.vocabulary.objects, *said]))
        return Grammar(self.vocabulary, objects, self.codec.spell)
