"""Which GPUs a stage runs on."""

from contextlib import AbstractContextManager, nullcontext

from embodiflow.ops.pipeline.graph import Stage
from embodiflow.ops.system.gpus import claimed
from embodiflow.ops.system.paths import Workspace
from embodiflow.params.files import read_values
from embodiflow.params.wiring import settings_of

ONE_GPU_EACH = ("sft.processes", "core.processes")


def devices_for(stage: Stage, workspace: Workspace) -> AbstractContextManager[None]:
    """A stage of the `gpu` queue waits until it has a GPU for each of its processes."""
    if stage.meta.queue != "gpu":
        return nullcontext()
    settings = settings_of(stage, read_values(stage.root))
    return claimed(workspace, max(settings.get(key, 1) for key in ONE_GPU_EACH))
