"""Baselines that train nothing: zero-shot, few-shot, chain of thought and knowledge graph."""

import json
import os
import re
import urllib.request
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.goals.data.responses import parse_response
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.schema import Example, Goal
from embodiflow.learning.config import Backbone
from embodiflow.learning.templates import Messages
from embodiflow.lm.chat import Template, shortened
from embodiflow.lm.loading import load_language_model
from embodiflow.lm.sampling import Request, Sampling, sample_pools
from embodiflow.studies.goals.config import Endpoint

Chat = Callable[[Sequence[Messages], int], list[str]]  # Conversations and a token limit.

ANSWER_TOKENS, REASONING_TOKENS = 64, 128
SYSTEM = """You turn a household task into the conditions that hold once it is done.
Write each condition as STATE(object), RELATION(object, object) or ACTION, and separate them with \
semicolons, like this: CLOSED(box); INSIDE(toy, box); SLEEP
States: {states}
Relations: {relations}
Actions: {actions}
Use only the listed objects. The robot is called character. Leave out intermediate steps."""
ASK = "Reply with the conditions only."


@dataclass(frozen=True)
class Prompter:
    chat: Chat
    vocabulary: Vocabulary

    def zero_shot(self, examples: Sequence[Example]) -> list[Goal]:
        return self._goals([self._talk(_request(e, ASK)) for e in examples])

    def few_shot(
        self, examples: Sequence[Example], shots: Sequence[Sequence[Example]]
    ) -> list[Goal]:
        """`shots` has each example's demonstrations, the most similar first."""
        talks = []
        for example, similar in zip(examples, shots, strict=True):
            turns = (
                t for s in reversed(similar) for t in (_request(s, ASK), str(s.goal.as_answer()))
            )
            talks.append(self._talk(*turns, _request(example, ASK)))
        return self._goals(talks)

    def chain_of_thought(self, examples: Sequence[Example]) -> list[Goal]:
        asked = [_request(e, "Think step by step about what is true at the end.") for e in examples]
        thoughts = self.chat([self._talk(question) for question in asked], REASONING_TOKENS)
        return self._goals([self._talk(*turns, ASK) for turns in zip(asked, thoughts, strict=True)])

    def knowledge_graph(
        self, examples: Sequence[Example], facts: Sequence[Sequence[str]]
    ) -> list[Goal]:
        known = (f"Known about the scene: {'; '.join(some)}\n{ASK}" for some in facts)
        return self._goals(
            [self._talk(_request(*pair)) for pair in zip(examples, known, strict=True)]
        )

    def _talk(self, *turns: str) -> Messages:
        kinds = ("states", "relations", "actions")
        words = {kind: ", ".join(getattr(self.vocabulary, kind)).upper() for kind in kinds}
        said = [{"role": ("user", "assistant")[n % 2], "content": t} for n, t in enumerate(turns)]
        return [{"role": "system", "content": SYSTEM.format(**words)}, *said]

    def _goals(self, talks: Sequence[Messages]) -> list[Goal]:
        return [self._read(reply) for reply in self.chat(talks, ANSWER_TOKENS)]

    def _read(self, reply: str) -> Goal:
        """Generously: EAI's JSON, or whatever looks like a condition amid the prose."""
        atoms = list(parse_response(reply) or ())
        for found in (
            re.findall(r"\b[A-Za-z_]+\([^()]*\)|\b[A-Z_]{3,}\b", reply) if not atoms else ()
        ):
            with suppress(EmbodiflowError):
                if "(" in found or found.lower() in self.vocabulary.actions:
                    atoms += Goal.parse(found)
        return Goal(atoms).as_answer()


def _request(example: Example, ending: str) -> str:
    task = ". ".join(filter(None, (example.title, example.instruction)))
    return f"Task: {task}\nObjects: {', '.join(example.objects)}\n{ending}"


def local_chat(backbone: Backbone) -> Chat:
    network, tokenizer = load_language_model(backbone)
    template = Template(tokenizer)

    def request(talk: Messages, limit: int) -> Request:
        prompt = tuple(tokenizer.encode(template.render(talk), add_special_tokens=False))
        if network.context:
            limit = min(limit, network.context // 2)
            prompt = shortened(prompt, network.context - limit)
        return Request(prompt, limit)

    def chat(talks: Sequence[Messages], limit: int) -> list[str]:
        requests = (request(talk, limit) for talk in talks)
        return [
            tokenizer.decode(reply, skip_special_tokens=True)
            for grown in sample_pools(network, requests, Sampling(template.end()))
            for [reply] in grown.pools
        ]

    return chat


def endpoint_chat(endpoint: Endpoint) -> Chat:
    """Any OpenAI-compatible server. Its key is read from OPENAI_API_KEY, never from params.yaml.

    No token limit is sent, since a reasoning model would spend it before answering.
    """

    def ask(talk: Messages) -> str:
        body = json.dumps({"model": endpoint.model, "messages": talk, "temperature": 0}).encode()
        url = f"{endpoint.url.rstrip('/')}/chat/completions"
        request = urllib.request.Request(url, body, {"Content-Type": "application/json"})
        if key := os.environ.get("OPENAI_API_KEY"):
            request.add_unredirected_header("Authorization", f"Bearer {key}")
        try:
            with urllib.request.urlopen(request, timeout=600) as response:
                return json.load(response)["choices"][0]["message"]["content"] or ""
        except (OSError, ValueError, LookupError) as error:
            raise DownloadError(f"{url} gave no chat completion: {error}") from error

    def chat(talks: Sequence[Messages], limit: int) -> list[str]:
        with ThreadPoolExecutor(4) as pool:
            return list(pool.map(ask, talks))

    return chat
