"""The device and precision, chosen where the code runs."""

import os
from dataclasses import dataclass

import torch

from embodiflow.errors import EmbodiflowError

PRECISIONS = {"fp32": torch.float32, "bf16": torch.bfloat16}


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def detect(cls) -> "Runtime":
        """CUDA if there is one, and bf16 if the hardware multiplies in it."""
        if torch.cuda.is_available():
            device = torch.device("cuda", torch.cuda.current_device())
            # cuDNN's attention builds a plan for each new shape, which takes longer than using it.
            torch.backends.cuda.enable_cudnn_sdp(False)
            has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            device = torch.device("cpu")
            has_bf16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        precision = os.environ.get("EMBODIFLOW_PRECISION", "bf16" if has_bf16 else "fp32")
        if precision not in PRECISIONS:
            raise EmbodiflowError(f"EMBODIFLOW_PRECISION is {precision!r}; use fp32 or bf16")
        return cls(device, PRECISIONS[precision])

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"

    def autocast(self) -> torch.autocast:
        """For training, where the weights stay in fp32."""
        return torch.autocast(self.device.type, torch.bfloat16, self.dtype == torch.bfloat16)


def finite(values: torch.Tensor) -> torch.Tensor:
    """A broken model has to fail, and not to answer."""
    if not values.isfinite().all():
        raise FloatingPointError("the model gives NaN")
    return values
