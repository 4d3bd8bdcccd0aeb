"""The prior's advice on a state, estimated by Monte Carlo dropout."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import Any, NamedTuple

import torch
from torch import Tensor

from embodiflow.policy.config import GuidanceConfig
from embodiflow.policy.prior import Prior

MAX_REMEMBERED = 100_000


class Advice(NamedTuple):
    features: Tensor
    probabilities: Tensor


class Adviser:
    """The frozen prior's features for a state, and the mean of its dropout passes.

    Features are computed once for each text. Dropout passes are kept in a bank for each text: a
    revisit adds one fresh pass while there is room, and averages `passes` of them drawn without
    replacement. Those are independent passes, so each estimate has the plain one's distribution.
    """

    def __init__(self, prior: Prior, config: GuidanceConfig) -> None:
        self.prior, self.config = prior, config
        self.forget()

    def changed(self, **changes: Any) -> "Adviser":
        twin = copy(self)
        twin.config = replace(self.config, **changes)
        if twin.config.dropout != self.config.dropout:
            twin._banks = {}
        return twin

    def forget(self) -> None:
        self._features: dict[str, Tensor] = {}
        self._banks: dict[str, list[list[float]]] = {}

    def memory(self) -> dict[str, Any]:
        """For a checkpoint: a resumed run has to draw from the same banks."""
        return {"features": self._features, "banks": self._banks}

    def restore(self, memory: dict[str, Any]) -> None:
        self._features, self._banks = memory["features"], memory["banks"]

    @torch.no_grad()
    def features(self, texts: Sequence[str]) -> Tensor:
        if len(self._features) > MAX_REMEMBERED:
            self.forget()
        if new := [text for text in dict.fromkeys(texts) if text not in self._features]:
            self._features.update(zip(new, self.prior.features(new).cpu(), strict=True))
        return torch.stack([self._features[text] for text in texts])

    @torch.no_grad()
    def advise(self, texts: Sequence[str]) -> Advice:
        config, features = self.config, self.features(texts)
        if not config.dropout or config.rule == "agent":
            logits = self.prior.head(features.to(self.prior.runtime.device))
            return Advice(features, logits.softmax(-1).cpu())
        if config.bank < config.passes:
            repeated = [text for text in texts for _ in range(config.passes)]
            passes = self.prior.probabilities(repeated, config.dropout)
            return Advice(features, passes.unflatten(0, (-1, config.passes)).mean(1))
        wanted: list[str] = []
        for text in dict.fromkeys(texts):
            held = len(self._banks.setdefault(text, []))
            wanted += [text] * (int(held < config.bank) if held else config.passes)
        if wanted:
            fresh = self.prior.probabilities(wanted, config.dropout).tolist()
            for text, probabilities in zip(wanted, fresh, strict=True):
                self._banks[text].append(probabilities)
        banks = [self._banks[text] for text in texts]
        drawn = [[b[i] for i in torch.randperm(len(b))[: config.passes].tolist()] for b in banks]
        return Advice(features, torch.tensor(drawn).mean(1))
