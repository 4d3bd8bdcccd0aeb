"""Data-parallel training under Accelerate: each process takes a share of every batch."""

import os
import tempfile
from collections.abc import Callable
from typing import TypeVar

import torch
import torch.distributed as dist
from torch import Tensor

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.job import Job

T = TypeVar("T")


def launch(work: Callable[[Job], None], job: Job, processes: int) -> None:
    """Run `work(job)` in that many processes, each on its own GPU if there are GPUs."""
    if processes == 1:
        return work(job)
    if 0 < (gpus := torch.cuda.device_count()) < processes:
        raise EmbodiflowError(f"processes is {processes}, but this machine has {gpus} GPUs")
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(_join, (processes, folder, work, job), processes)


def _join(rank: int, processes: int, folder: str, work: Callable[[Job], None], job: Job) -> None:
    from accelerate import PartialState

    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), MASTER_ADDR="127.0.0.1")
    os.environ.update(WORLD_SIZE=str(processes), LOCAL_WORLD_SIZE=str(processes))
    # The processes meet through a file and talk on loopback: torchrun would listen everywhere.
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    on_gpu = torch.cuda.is_available()
    backend = "nccl" if on_gpu else "gloo"
    dist.init_process_group(backend, f"file://{folder}/meet", rank=rank, world_size=processes)
    torch.set_num_threads(max(1, torch.get_num_threads() // processes))
    os.environ["OMP_NUM_THREADS"] = str(torch.get_num_threads())
    state = PartialState(cpu=not on_gpu)
    work(job if state.is_main_process else job.follower())
    state.destroy_process_group()


def is_main() -> bool:
    return not dist.is_initialized() or dist.get_rank() == 0


def share(batch: list[T]) -> list[T]:
    return batch[dist.get_rank() :: dist.get_world_size()] if dist.is_initialized() else batch


def sum_gradients(weights: list[Tensor], loss: float) -> float:
    """Add up the processes' gradients in place, and return the sum of their losses.

    Shares differ in their number of passes and may be empty, which a DDP wrapper cannot follow.
    An adapter's gradients are small enough to travel as one message after the last pass.
    """
    if not dist.is_initialized():
        return loss
    from accelerate.utils import reduce

    gradients = [weight.grad.view(-1) for weight in weights if weight.grad is not None]
    message = torch.cat([*gradients, weights[0].new_tensor([loss])])
    *parts, total = reduce(message, "sum").split([*map(len, gradients), 1])
    for gradient, part in zip(gradients, parts, strict=True):
        gradient.copy_(part)
    return float(total)
