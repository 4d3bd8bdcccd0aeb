"""What lm/test_processes.py runs in each process, which has to be able to import it."""

from contextlib import suppress
from dataclasses import replace

import torch.distributed as dist

from embodiflow.errors import DownloadError
from embodiflow.goals.config import CoreConfig
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.model.training import train_core, train_sft
from embodiflow.learning import parallel
from embodiflow.learning.job import Job

CORE = CoreConfig(1, 8, 0.01, 0, 0, 0, 1, True, 1, 1, 0.5, 0.25, 2)


class Stopping(Job):
    def checkpoint(self, state, last=False):
        super().checkpoint(state, last)
        raise InterruptedError


class Resuming(Job):
    def log(self, step, **values):
        assert step > 1, "it started again from the beginning"


def train(config, examples, folder, job):
    """SFT and then CORE. Shares differ in their passes, and the last batch is one example."""

    def save(name):
        if parallel.is_main():
            model.save(folder / name)
        if dist.is_initialized():
            dist.barrier()

    model = GoalInterpreter.create(config, examples, seed=0)
    model.network.tokens_per_pass = 200
    train_sft(model, examples, config, job)
    save("sft")
    model = GoalInterpreter.load(folder / "sft", trainable=True, sharded=config.sharded)
    train_core(model, [(example, [example.goal]) for example in examples], CORE, Job(quiet=True))
    save("core")
    return model


def train_every_way(config, examples, folder, job):
    train(config, examples, folder / "whole", Job(quiet=True))
    config = replace(config, sharded=True)
    model = train(config, examples, folder / "sharded", Job(quiet=True))
    frozen = [weight for weight in model.network.parameters() if not weight.requires_grad]
    held = sum(w.to_local().numel() for w in frozen) / sum(w.numel() for w in frozen)
    (folder / f"held by {dist.get_rank()}").write_text(str(held))

    own = {"checkpoints": folder / "checkpoints", "quiet": True, "_saves": parallel.is_main()}
    with suppress(InterruptedError):
        train(config, examples, folder / "resumed", Stopping(**own))
    dist.barrier()
    train(config, examples, folder / "resumed", Resuming(**own))
    if parallel.is_main():
        raise DownloadError("the end")
