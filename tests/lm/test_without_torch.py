"""The logic of inference runs on any `Network`, and never imports torch."""

import subprocess
import sys

from tiny_models import byte_level

SCRIPT = """
import sys
from dataclasses import replace

import numpy as np
import tokenizers

from embodiflow.goals.config import GREEDY
from embodiflow.goals.model.answering import Answerer
from embodiflow.goals.model.codec import Codec, PromptFormat
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.schema import Example, Goal
from embodiflow.lm.chat import Frame
from embodiflow.lm.tree import TokenTree


class Tokenizer:
    inner = tokenizers.Tokenizer.from_file(sys.argv[1])

    def encode(self, text, **options):
        return self.inner.encode(text).ids


codec = Codec(Tokenizer(), PromptFormat(), Frame("<|im_start|>", "\\n", 1), None)
example = Example("light it", ("lamp", "box"), Goal.parse("ON(lamp)"))
said = codec.prompt(example)[-1:] + codec.answer(example.goal)
table = np.full((700, 700), -20.0)
table[said[:-1], said[1:]] = 0


class Bigrams:
    reads_trees, tokens_per_pass, tokens_per_reader = True, 100, 100

    def __init__(self):
        self.tree = TokenTree()

    def reader(self):
        return Bigrams()

    def logits(self, nodes, tokens):
        return table[[self.tree.tokens[node] for node in nodes]][:, tokens]

    def log_probs(self, nodes, picks):
        return self.logits(nodes, slice(None))[tuple(picks.T)]


known = [Example("shut it", ("box",), Goal.parse("CLOSED(box)"))]
pooling = replace(GREEDY, temperatures=(50.0,), group_size=4, top_k=5, recall_weight=0.1)
model = Answerer(Bigrams(), codec, Vocabulary.of([example, *known]), known, pooling)
[answer] = model.answers([example])
print(answer.goal, len(answer.candidates) > 1, "torch" in sys.modules)
"""


def test_another_runtime_needs_only_a_network(tmp_path):
    byte_level().save_pretrained(tmp_path)
    command = [sys.executable, "-c", SCRIPT, tmp_path / "tokenizer.json"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.stdout == "ON(lamp) True False\n", done.stderr
