"""The supervised training loop behind SFT, CORE, the prior and the encoder."""

import math
import random
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

from embodiflow.errors import EmbodiflowError
from embodiflow.learning import parallel
from embodiflow.learning.config import Training
from embodiflow.learning.job import Job, stable_hash
from embodiflow.learning.weights import fill

WARMUP_SHARE = 0.05
MAX_GRADIENT_NORM = 1.0


def fit[T](
    model: nn.Module,
    examples: Sequence[T],
    losses: Callable[[list[T], int], Iterable[Tensor]],
    config: Training,
    job: Job,
    validate: Callable[[], dict[str, float]] = dict,
    shares: Callable[[int], Sequence[float]] | None = None,
    draws: int | None = None,
    rates: Mapping[str, float] = {},
    stop: Callable[[], bool] = bool,
) -> None:
    """Train with AdamW, a linear warm-up and a linear decay. `rates` gives a child its own rate.

    `losses(batch, step)` yields parts that add up to the batch's summed loss. Each part is
    differentiated before the next is asked for, so a batch need not fit in memory.

    An epoch has so many `draws`, by default one for each example. They are spread evenly, or in
    proportion to `shares(epoch)`. Training ends early once `stop()` holds.
    All randomness comes from the seed and the step, so a resumed run repeats an unbroken one.
    """
    if not examples:
        raise EmbodiflowError("there are no training examples")
    weights = {name: p for name, p in model.named_parameters() if p.requires_grad}
    for weight in weights.values():
        # Gradients accumulate in tensors of their own, never in one that a CUDA graph will reuse.
        weight.grad = torch.zeros_like(weight)
    by_rate: dict[float, list[nn.Parameter]] = {}
    for name, weight in weights.items():
        rate = rates.get(name.partition(".")[0], config.learning_rate)
        by_rate.setdefault(rate, []).append(weight)
    optimizer = torch.optim.AdamW([{"params": group} for group in by_rate.values()], fused=True)
    draws = draws or len(examples)
    per_epoch = math.ceil(draws / config.batch_size)
    total = config.epochs * per_epoch
    done, order = 0, []
    if saved := job.resume():
        fill(weights, saved["weights"], "the checkpoint")
        optimizer.load_state_dict(saved["optimizer"])
        done, order = saved["step"], saved["order"]

    def state() -> dict[str, object]:
        return {
            "step": done,
            "order": order,
            "weights": weights,
            "optimizer": optimizer.state_dict(),
        }

    for epoch in range(done // per_epoch, config.epochs):
        if done % per_epoch == 0:
            rng = random.Random(stable_hash(job.seed, epoch))
            order = _draw(shares(epoch) if shares else [1] * len(examples), draws, rng)
        for start in range(done % per_epoch * config.batch_size, len(order), config.batch_size):
            if stop():
                return
            batch = [examples[index] for index in order[start : start + config.batch_size]]
            torch.manual_seed(stable_hash(job.seed, "step", done))
            model.train()
            loss = _backward(losses(parallel.share(batch), done), len(batch), weights.values())
            if not math.isfinite(loss):
                advice = "lower learning_rate" if done else "the backbone's weights may be damaged"
                raise EmbodiflowError(f"the loss is {loss} at step {done}; {advice}")
            nn.utils.clip_grad_norm_(weights.values(), MAX_GRADIENT_NORM, foreach=True)
            for group, rate in zip(optimizer.param_groups, by_rate, strict=True):
                group["lr"] = rate * _schedule(done, total)
            optimizer.step()
            optimizer.zero_grad(set_to_none=False)
            model.eval()
            done += 1
            job.log(done, loss=loss, **(validate() if done % per_epoch == 0 else {}))
            job.progress("step", done, total, loss=loss)
            job.checkpoint(state, last=done == total)
    model.eval()


def _draw(shares: Sequence[float], draws: int, rng: random.Random) -> list[int]:
    """Systematic sampling: each is drawn its expected number of times, rounded up or down."""
    ends, offset = list(accumulate(shares)), rng.random()
    spacing = ends[-1] / draws
    drawn = [bisect_left(ends, (index + offset) * spacing) for index in range(draws)]
    rng.shuffle(drawn)
    return drawn


def _backward(parts: Iterable[Tensor], size: int, weights: Iterable[Tensor]) -> float:
    """Leave the gradient of the batch's mean loss in `weights`, and return that loss."""
    means = []
    for part in parts:
        mean = part / size
        mean.backward()
        means.append(mean.detach())
    return parallel.sum_gradients(list(weights), float(sum(means)))


def _schedule(step: int, total: int) -> float:
    warmup = math.ceil(WARMUP_SHARE * total)
    return min((step + 1) / warmup, (total - step) / max(1, total - warmup))
