"""The action prior: BERT reads the state as text and predicts the oracle's next action."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from transformers import BertModel

from embodiflow.errors import EmbodiflowError
from embodiflow.grid import text as state_text
from embodiflow.grid.trajectories import Labelled, Split
from embodiflow.grid.world import ACTIONS
from embodiflow.learning import backbones
from embodiflow.learning.bert import check_bert, encode, freeze, in_batches
from embodiflow.learning.choices import any_optimal_loss, optimal_mask
from embodiflow.learning.config import Backbone
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import Runtime, finite
from embodiflow.policy.config import PriorConfig

NAME = "action-prior"
START, END = "[CLS]", "[SEP]"
MISTAKES_SHARE = 0.7  # Of the draws after the first epoch.


class Prior(nn.Module):
    def __init__(self, bert: Any, words: dict[str, list[int]], backbone: Backbone) -> None:
        super().__init__()
        self.bert, self.words, self.backbone = bert, words, backbone
        self.head = nn.Linear(bert.config.hidden_size, len(ACTIONS))
        self.runtime = Runtime.detect()
        self.to(self.runtime.device).eval()

    @classmethod
    def create(cls, backbone: Backbone, seed: int) -> "Prior":
        """The backbone, keeping only the embeddings that a state's text can use."""
        backbone = backbones.pin(backbone)
        bert, tokenizer = backbones.load(backbone, causal=False, corpus=state_text.WORDS)
        check_bert(bert, backbone.name)
        pieces = {w: tokenizer.encode(w, add_special_tokens=False) for w in state_text.WORDS}
        pieces[START], pieces[END] = ([token] for token in tokenizer.encode(""))
        used = [tokenizer.pad_token_id, *sorted({t for word in pieces.values() for t in word})]
        table = bert.embeddings.word_embeddings.weight[used].detach()
        bert.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
        bert.config.vocab_size, bert.pooler = len(used), None
        torch.manual_seed(seed)
        return cls(bert, {w: [used.index(t) for t in ids] for w, ids in pieces.items()}, backbone)

    @classmethod
    def load(cls, folder: Path) -> "Prior":
        """For inference, in the runtime's precision."""
        manifest = read_manifest(folder, NAME)
        bert = BertModel.from_pretrained(folder / "bert", add_pooling_layer=False)
        prior = cls(bert, manifest["words"], Backbone(**manifest["backbone"]))
        prior.head.load_state_dict(load_file(folder / "head.safetensors"))
        return prior.frozen()

    def frozen(self) -> "Prior":
        freeze(self.bert, self.runtime)
        return self.requires_grad_(False)

    def save(self, folder: Path) -> None:
        self.bert.save_pretrained(folder / "bert")
        save_file(self.head.state_dict(), folder / "head.safetensors")
        backbone = asdict(self.backbone)
        write_manifest(folder, NAME, backbone=backbone, prompt=state_text.FORMAT, words=self.words)

    def tokenize(self, text: str) -> list[int]:
        try:
            tokens = [t for word in (START, *text.split(), END) for t in self.words[word]]
        except KeyError as error:
            raise EmbodiflowError(f"{error} is not a word of a state's description") from None
        if len(tokens) > (limit := self.bert.config.max_position_embeddings):
            raise EmbodiflowError(f"the state takes {len(tokens)} tokens; the limit is {limit}")
        return tokens

    def features(self, texts: Sequence[str], dropout: float = 0.0) -> Tensor:
        """The [CLS] vector of each text. With dropout, a repeated text gets fresh masks."""
        tokenized = {text: self.tokenize(text) for text in set(texts)}
        forward = partial(encode, self.bert, dropout=dropout, first_only=True)
        return in_batches(forward, [tokenized[text] for text in texts], self.runtime)[:, 0]

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str], dropout: float = 0.0) -> Tensor:
        return finite(self.head(self.features(texts, dropout)).float().softmax(-1).cpu())

    def judge(self, states: Sequence[Labelled]) -> tuple[np.ndarray, np.ndarray]:
        """For each state, the top probability and whether that action is an optimal one."""
        confidence, chosen = self.probabilities([state.text for state in states]).max(-1)
        right = [a in state.actions for a, state in zip(chosen.tolist(), states, strict=True)]
        return confidence.numpy(), np.array(right)


def train_prior(
    prior: Prior, train: Split, validation: Sequence[Labelled], config: PriorConfig, job: Job
) -> None:
    """A state is drawn more often if episodes often pass it, and if the prior still gets it wrong.

    Most distinct states are easy, early ones. Drawn evenly, the few that end every episode go
    unlearned.
    """

    def losses(batch: list[Labelled], step: int) -> Iterator[Tensor]:
        with prior.runtime.autocast():
            features = prior.features([state.text for state in batch], config.dropout)
        optimal = optimal_mask([state.actions for state in batch], len(ACTIONS)).to(features.device)
        yield any_optimal_loss(prior.head(features), optimal).sum()

    def validate() -> dict[str, float]:
        with prior.runtime.autocast():
            _, right = prior.judge(validation)
        return {"validation_accuracy": 100 * float(right.mean())}

    def shares(epoch: int) -> list[float]:
        passed = torch.tensor(train.visits) ** config.visit_exponent
        if epoch == 0:
            return passed.tolist()
        with prior.runtime.autocast():
            chances = prior.probabilities([state.text for state in train.states])
        optimal = optimal_mask([state.actions for state in train.states], len(ACTIONS))
        wrong = passed * (chances * ~optimal).sum(-1).clamp_min(1e-6).sqrt()
        return torch.lerp(passed / passed.sum(), wrong / wrong.sum(), MISTAKES_SHARE).tolist()

    rates = {"head": config.head_learning_rate}
    fit(prior, train.states, losses, config, job, validate, shares, config.draws, rates)
