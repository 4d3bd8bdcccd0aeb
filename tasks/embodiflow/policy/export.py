"""The action prior and the policy as exports. Only writing one needs torch."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from embodiflow.grid.episodes import Episode, play
from embodiflow.learning import manifest
from embodiflow.learning.windows import Window
from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.mixing import RULES, choose, entropy, mixture
from embodiflow.policy.words import windows_of
from embodiflow.portable.graphs import Session, finite
from embodiflow.portable.text import TextGraph

BODY, DROPOUT_BODY, HEAD, AGENT = "body.onnx", "dropout.onnx", "head.onnx", "agent.onnx"


class ExportedPrior:
    def __init__(self, folder: Path, body: str = BODY) -> None:
        saved = manifest.read_manifest(folder)
        self._words, self._window = saved["words"], Window(**saved["window"])
        self._body, self.head = TextGraph(folder / body), Session(folder / HEAD)

    def features(self, texts: Sequence[str]) -> np.ndarray:
        return self._body([windows_of(text, self._words, self._window) for text in texts])

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        return self.head(self.features(texts))[0]


class ExportedPolicy:
    def __init__(self, folder: Path) -> None:
        saved = manifest.read_manifest(folder)
        self.view, self._guidance = saved["view"], GuidanceConfig(**saved["guidance"])
        self._prior, self._agent = ExportedPrior(folder / "prior"), Session(folder / AGENT)
        has_dropout = (folder / "prior" / DROPOUT_BODY).exists()
        self._dropping = ExportedPrior(folder / "prior", DROPOUT_BODY) if has_dropout else None

    def mix(self, texts: list[str], revisits: list[int]) -> list[list[float]]:
        """Any dropout passes are drawn afresh."""
        features, passes = self._prior.features(texts), self._guidance.passes
        if self._dropping:
            drawn = self._dropping.probabilities([text for text in texts for _ in range(passes)])
            prior = drawn.reshape(len(texts), passes, -1).mean(1)
        else:
            [prior] = self._prior.head(features)
        granted = RULES[self._guidance.rule](entropy(prior), 1.0, np.array(revisits))
        agent, weight = self._agent(features, granted.astype(np.float32))
        return list(finite(mixture(prior, agent, weight)).tolist())

    def play(self, env_id: str, seeds: Sequence[int]) -> Iterator[Episode]:
        def act(episodes: list[Episode]) -> list[int]:
            texts, revisits = [e.text for e in episodes], [e.revisits for e in episodes]
            return list(map(choose, self.mix(texts, revisits), texts, revisits))

        return play(env_id, seeds, act, view=self.view)


def write_prior(trained: Path, folder: Path, precision: str, dropout: float = 0.0) -> None:
    """With `dropout`, it gets a second body that has it."""
    import torch

    from embodiflow.conversion.graph import Weights
    from embodiflow.conversion.naming import naming
    from embodiflow.conversion.text import write_text_encoder
    from embodiflow.conversion.tracing import write_traced
    from embodiflow.policy.prior import Prior

    prior, weights = Prior.load(trained), Weights(folder)
    shutil.copyfile(trained / manifest.FILE, folder / manifest.FILE)
    with naming(prior.backbone):
        for file, rate in {BODY: 0.0, **({DROPOUT_BODY: dropout} if dropout else {})}.items():
            write_text_encoder(
                weights, file, precision, prior.body, prior.window, [prior.mode], rate
            )
    examples = [{"features": torch.randn(rows, prior.body.width)} for rows in (2, 3)]
    write_traced(weights, HEAD, torch.nn.Sequential(prior.head, torch.nn.Softmax(-1)), examples)


def write_policy(trained: Path, folder: Path, precision: str) -> None:
    import torch

    from embodiflow.conversion.graph import Weights
    from embodiflow.conversion.tracing import write_traced
    from embodiflow.policy.ulps import UlpsPolicy

    policy = UlpsPolicy.load(trained)
    agent, width = policy.agent, policy.agent.sizes["inputs"]

    def decide(features: torch.Tensor, granted: torch.Tensor) -> tuple[Any, Any]:
        return agent(features)[0], agent.weight(features, granted)

    write_prior(trained / "prior", folder / "prior", precision, policy.adviser.config.dropout)
    shutil.copyfile(trained / manifest.FILE, folder / manifest.FILE)
    examples = [{"features": torch.randn(n, width), "granted": torch.rand(n)} for n in (2, 3)]
    write_traced(Weights(folder), AGENT, agent, examples, decide)
