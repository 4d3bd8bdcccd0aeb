"""The goal interpreter as an export. Only writing one needs torch."""

import shutil
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from embodiflow.goals.model.answering import Answerer
from embodiflow.goals.model.saved import read_parts
from embodiflow.goals.schema import Answer, Example
from embodiflow.lm.tree import Tokens
from embodiflow.portable.language import Decoder
from embodiflow.portable.tokenizer import Tokenizer

NETWORK = "network"


class ExportedInterpreter(Answerer[Decoder]):
    def answers(self, examples: Sequence[Example]) -> list[Answer]:
        """The memory's candidates will be scored in any case, and sampling often follows them."""
        if len(examples) == 1 and self.pooling.recall_weight:  # Several share their passes anyway.
            [recalled] = self.memory.recall(examples)
            self.network.expect(self.question(examples[0], recalled.goals()).sequences())
        return super().answers(examples)


def load(folder: Path) -> ExportedInterpreter:
    parts = read_parts(folder, Tokenizer(folder / NETWORK))
    model = ExportedInterpreter(Decoder(folder / NETWORK), **parts)
    model.network.remember(shared_opening(model))
    return model


def shared_opening(model: Answerer[Any]) -> Tokens:
    """The tokens that every prompt starts with."""
    one, other = (model.codec.prompt(Example(text)) for text in "ab")
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))
    return tuple(token for token, _ in shared)


def write(trained: Path, folder: Path, precision: str) -> None:
    from embodiflow.conversion.language import write_decoder
    from embodiflow.conversion.naming import naming
    from embodiflow.conversion.text import write_tokenizer
    from embodiflow.goals.model.interpreter import BASE, GoalInterpreter
    from embodiflow.lm.model import ADAPTER_CONFIG, ADAPTER_WEIGHTS

    model = GoalInterpreter.load(trained)
    replaced = shutil.ignore_patterns(BASE, ADAPTER_CONFIG, ADAPTER_WEIGHTS)
    shutil.copytree(trained, folder, ignore=replaced, dirs_exist_ok=True)
    with naming(model.backbone):
        write_decoder(model.network, folder / NETWORK, precision)
        write_tokenizer(model.codec.tokenizer, folder / NETWORK)
