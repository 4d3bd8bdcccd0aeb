"""Training in two processes, with and without sharding, against training in one."""

from dataclasses import replace
from functools import partial

import pytest
import torch
from safetensors.torch import load_file

from embodiflow.errors import DownloadError
from embodiflow.learning import parallel
from embodiflow.learning.job import Job
from tiny_models import save_decoder
from two_processes import train, train_every_way

pytestmark = pytest.mark.skipif(torch.cuda.device_count() == 1, reason="needs no GPU, or two")


def test_two_processes_train_the_same_adapter_as_one(sft_config, examples, tmp_path, monkeypatch):
    monkeypatch.setenv("EMBODIFLOW_PRECISION", "fp32")
    monkeypatch.setenv("EMBODIFLOW_CHECKPOINT_SECONDS", "0")
    config = replace(sft_config, backbone=save_decoder(tmp_path / "backbone"), epochs=1)
    work = partial(train_every_way, config, examples[:17], tmp_path)
    # An error in a process reaches the caller as itself. One launch shows both, to save time.
    with pytest.raises(DownloadError, match=r"^the end$"):
        parallel.launch(work, Job(quiet=True), 2)
    train(config, examples[:17], tmp_path / "one", Job(quiet=True))

    def adapter(name):
        return load_file(tmp_path / name / "adapter_model.safetensors")

    for name in ("whole/sft", "whole/core", "sharded/sft", "sharded/core"):
        expected = adapter(f"one/{name.partition('/')[2]}")
        # Each step moves a weight by 0.01.
        torch.testing.assert_close(adapter(name), expected, atol=1e-3, rtol=0)
    torch.testing.assert_close(adapter("resumed/sft"), adapter("sharded/sft"), atol=0, rtol=0)
    assert [(tmp_path / f"held by {rank}").read_text() for rank in "01"] == ["0.5", "0.5"]
