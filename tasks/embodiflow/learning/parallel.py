"""Training in several processes: each takes a share of every batch, and maybe of the weights."""

import os
import tempfile
from collections.abc import Callable, Iterable
from multiprocessing.queues import SimpleQueue

import torch
import torch.distributed as dist
from torch import Tensor, nn

from embodiflow.errors import EmbodiflowError
from embodiflow.learning.job import Job


def launch(work: Callable[[Job], None], job: Job, processes: int) -> None:
    """Run `work(job)` in that many processes, each on its own GPU if there are GPUs."""
    if processes == 1:
        return work(job)
    if 0 < (gpus := torch.cuda.device_count()) < processes:
        raise EmbodiflowError(f"processes is {processes}, but this machine has {gpus} GPUs")
    failures = torch.multiprocessing.get_context("spawn").SimpleQueue()
    with tempfile.TemporaryDirectory() as folder:
        try:
            torch.multiprocessing.spawn(_join, (processes, folder, work, job, failures), processes)
        except torch.multiprocessing.ProcessRaisedException:
            if failures.empty():
                raise
            raise failures.get() from None


def _join(
    rank: int,
    processes: int,
    folder: str,
    work: Callable[[Job], None],
    job: Job,
    failures: "SimpleQueue[EmbodiflowError]",
) -> None:
    # The processes meet through a file and talk on loopback: torchrun would listen everywhere.
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo", LOCAL_RANK=str(rank))
    if on_gpu := torch.cuda.is_available():
        torch.cuda.set_device(rank)
    store = dist.FileStore(os.path.join(folder, "meet"), processes)
    backend = "nccl" if on_gpu else "gloo"
    dist.init_process_group(backend, store=store, rank=rank, world_size=processes)
    torch.set_num_threads(max(1, torch.get_num_threads() // processes))
    try:
        work(job if rank == 0 else job.follower())
    except EmbodiflowError as error:
        failures.put(error)
        raise
    dist.destroy_process_group()


def processes() -> int:
    return dist.get_world_size() if dist.is_initialized() else 1


def is_main() -> bool:
    return not dist.is_initialized() or dist.get_rank() == 0


def share[T](batch: list[T]) -> list[T]:
    return batch[dist.get_rank() :: processes()] if dist.is_initialized() else batch


def most(count: int, device: torch.device) -> int:
    """The highest of the processes' counts."""
    dist.all_reduce(highest := torch.tensor(count, device=device), dist.ReduceOp.MAX)
    return int(highest)


def shard_frozen(model: nn.Module, layers: Iterable[nn.Module], device: torch.device) -> None:
    """Leave each process its part of the frozen weights, moving a layer at a time to its device.

    The weights that train are few, so every process keeps them whole, as it does without sharding.
    From here on, all processes have to make the same number of passes.
    """
    from torch.distributed.device_mesh import init_device_mesh
    from torch.distributed.fsdp import fully_shard

    trained = {weight for weight in model.parameters() if weight.requires_grad}
    for weight in trained:
        weight.data = weight.data.to(device)
    mesh = init_device_mesh(device.type, (processes(),))
    for module in (*layers, model):
        fully_shard(module, mesh=mesh, ignored_params=trained)


def sum_gradients(weights: list[Tensor], loss: float) -> float:
    """Add up the processes' gradients in place, and return the sum of their losses.

    Shares differ in their number of passes and may be empty, which a DDP wrapper cannot follow.
    An adapter's gradients are small enough to travel as one message after the last pass.
    """
    if not dist.is_initialized():
        return loss
    gradients = [weight.grad.view(-1) for weight in weights if weight.grad is not None]
    dist.all_reduce(message := torch.cat([*gradients, weights[0].new_tensor([loss])]))
    *parts, total = message.split([*map(len, gradients), 1])
    for gradient, part in zip(gradients, parts, strict=True):
        gradient.copy_(part)
    return float(total)
