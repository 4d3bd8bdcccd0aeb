"""The action prior: a text encoder reads the state and predicts the oracle's next action."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from embodiflow.grid import text as state_text
from embodiflow.grid.trajectories import Split
from embodiflow.grid.walks import Labelled
from embodiflow.grid.world import ACTIONS
from embodiflow.learning import backbones
from embodiflow.learning.choices import any_optimal_loss, optimal_mask
from embodiflow.learning.config import Backbone
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.runtime import Runtime, finite
from embodiflow.learning.text_encoder import TextEncoder
from embodiflow.learning.weights import load_into
from embodiflow.learning.windows import Window
from embodiflow.policy.config import PriorConfig
from embodiflow.policy.words import windows_of

NAME = "action-prior"
MISTAKES_SHARE = 0.7  # Of the draws after the first epoch.


class Prior(nn.Module):
    def __init__(
        self, body: TextEncoder, words: dict[str, list[int]], window: Window, backbone: Backbone
    ) -> None:
        super().__init__()
        self.body, self.words, self.window, self.backbone = body, words, window, backbone
        self.head = nn.Linear(body.width, len(ACTIONS))
        # [CLS] sums up a text, but some models have none, and a causal one's sees nothing.
        self.mode = "cls" if window.start and not body.is_causal else "mean"
        self.runtime = body.runtime
        self.to(self.runtime.device).eval()

    @classmethod
    def create(cls, backbone: Backbone, seed: int, layers: int | None = None) -> "Prior":
        """`layers` is how many of a BERT's layers to keep. Another model keeps all of its own."""
        backbone = backbones.pin(backbone)
        model, tokenizer = backbones.load(backbone, causal=False, corpus=state_text.WORDS)
        body, window = TextEncoder(model, Runtime.detect()), Window.of(tokenizer, model)
        words = {w: tokenizer.encode(f" {w}", add_special_tokens=False) for w in state_text.WORDS}
        if body.fast:
            words, window = _drop_unused_embeddings(model, words, window)
            model.encoder.layer = model.encoder.layer[:layers]
            model.config.num_hidden_layers = len(model.encoder.layer)
        else:  # Other models give meaning to particular ids, so their table stays as it is.
            model.get_input_embeddings().requires_grad_(False)
        torch.manual_seed(seed)
        return cls(body, words, window, backbone)

    @classmethod
    def load(cls, folder: Path) -> "Prior":
        """For inference, in the runtime's precision."""
        manifest = read_manifest(folder, NAME)
        body = TextEncoder(backbones.load_model(folder / "bert", causal=False), Runtime.detect())
        window, backbone = Window(**manifest["window"]), Backbone(**manifest["backbone"])
        prior = cls(body, manifest["words"], window, backbone)
        load_into(prior.head.state_dict(), folder / "head.safetensors")
        return prior.frozen()

    def frozen(self) -> "Prior":
        self.body.freeze()
        return self.requires_grad_(False)

    def save(self, folder: Path) -> None:
        self.body.model.save_pretrained(folder / "bert")
        save_file(self.head.state_dict(), folder / "head.safetensors")
        write_manifest(
            folder,
            NAME,
            backbone=asdict(self.backbone),
            prompt=state_text.FORMAT,
            words=self.words,
            window=self.window._asdict(),
        )

    def tokenize(self, text: str) -> list[list[int]]:
        return windows_of(text, self.words, self.window)

    def features(self, texts: Sequence[str], dropout: float = 0.0) -> Tensor:
        """A vector for each text. With dropout, a repeated text gets fresh masks."""
        tokenized = {text: self.tokenize(text) for text in set(texts)}
        return self.body([tokenized[text] for text in texts], [self.mode], dropout)

    @torch.no_grad()
    def probabilities(self, texts: Sequence[str], dropout: float = 0.0) -> Tensor:
        return finite(self.head(self.features(texts, dropout)).float().softmax(-1).cpu())

    def judge(self, states: Sequence[Labelled]) -> tuple[np.ndarray, np.ndarray]:
        """For each state, the top probability and whether that action is an optimal one."""
        confidence, chosen = self.probabilities([state.text for state in states]).max(-1)
        right = [a in state.actions for a, state in zip(chosen.tolist(), states, strict=True)]
        return confidence.numpy(), np.array(right)


def _drop_unused_embeddings(
    bert: Any, words: dict[str, list[int]], window: Window
) -> tuple[dict[str, list[int]], Window]:
    """Keep the rows that a state's text can use, and renumber the tokens. Row 0 is for padding."""
    used = sorted({*window.start, *window.end, *(t for word in words.values() for t in word)})
    table = bert.get_input_embeddings().weight[[0, *used]].detach()
    bert.set_input_embeddings(nn.Embedding.from_pretrained(table, freeze=False))
    bert.config.vocab_size, bert.config.pad_token_id = len(table), 0

    def renumbered(tokens: Sequence[int]) -> list[int]:
        return [used.index(token) + 1 for token in tokens]

    window = Window(renumbered(window.start), renumbered(window.end), window.size)
    return {word: renumbered(tokens) for word, tokens in words.items()}, window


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
