"""What loads is what was meant, or else the error names the cause."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from peft import AutoPeftModelForCausalLM
from safetensors.torch import load_file, save_file
from transformers import AutoModel, BertConfig, BertForMaskedLM

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.learning import backbones, hub
from embodiflow.learning.config import Backbone
from tiny_models import BERT, byte_level, save_decoder, save_encoder

WEIGHTS, COMMIT = "model.safetensors", "a" * 40


def tensors(change, name=WEIGHTS):
    return lambda folder: save_file(change(load_file(folder / name)), folder / name)


def settings(name="config.json", **changes):
    def change(folder):
        (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | changes))

    return change


def without(*patterns):
    return lambda folder: [path.unlink() for each in patterns for path in folder.glob(each)]


def cut(name):
    return lambda folder: (folder / name).write_bytes((folder / name).read_bytes()[:-40])


def lose_a_shard(folder):
    AutoModel.from_pretrained(folder).save_pretrained(folder, max_shard_size="100KB")
    without(WEIGHTS, "model-00002-*")(folder)


def add_a_word(folder):
    tokenizer = byte_level(causal=False)
    tokenizer.add_tokens([f"word{n}" for n in range(700)])
    tokenizer.save_pretrained(folder)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (tensors(lambda t: {k: v for k, v in t.items() if ".1." not in k}), "16 missing.*layer.1"),
        (tensors(lambda t: {f"module.{k}": v for k, v in t.items()}), "missing"),
        (settings(num_hidden_layers=1), "16 unexpected.*layer.1"),
        (settings(intermediate_size=64), "wrong shape.*intermediate"),
        (settings(model_type="mine", auto_map={"AutoModel": "mine.Model"}), "remote code"),
        (settings(model_type="mine"), "config.json.*mine"),
        (cut("config.json"), "config.json is missing or damaged"),
        (without("config.json"), "no config.json"),
        (cut(WEIGHTS), "model.safetensors is damaged"),
        (lambda folder: (folder / WEIGHTS).rename(folder / "pytorch_model.bin"), "Pickled"),
        (lose_a_shard, "model-00002-of-.* is missing"),
        (without("tokenizer*"), "tokenizer .* is missing"),
        (without("tokenizer.json"), "the tokenizer in"),
        (cut("tokenizer.json"), "cannot load the tokenizer"),
        (add_a_word, "ids up to .* only 700 embeddings"),
    ],
)
def test_a_damaged_backbone_is_refused(tmp_path, damage, message):
    backbone = save_encoder(tmp_path)
    damage(tmp_path)
    with pytest.raises(EmbodiflowError, match=message) as caught:
        backbones.load(backbone, causal=False)
    assert not isinstance(caught.value, DownloadError)


def test_an_unused_head_and_a_missing_pooler_are_fine_but_bert_is_no_causal_model(tmp_path):
    backbone = save_encoder(tmp_path)
    BertForMaskedLM(BertConfig(**BERT)).save_pretrained(tmp_path)
    assert not backbones.load(backbone, causal=False)[0].pooler.dense.weight.any()
    with pytest.raises(EmbodiflowError, match="not a causal language model"):
        backbones.load(backbone, causal=True)


ADAPTER = "adapter_model.safetensors"


@pytest.mark.parametrize("name", ["llama", "gpt2"])
@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (tensors(lambda t: dict(list(t.items())[1:]), ADAPTER), "1 missing"),
        (tensors(lambda t: t | {"extra": next(iter(t.values())) * 2}, ADAPTER), "1 unexpected"),
        (settings("adapter_config.json", r=2), "wrong shape"),
        (settings("adapter_config.json", use_rslora=True), "plain LoRA"),
        (cut(ADAPTER), "damaged"),
    ],
)
def test_a_damaged_adapter_is_refused(sft_config, examples, tmp_path, name, damage, message):
    config = replace(sft_config, backbone=save_decoder(tmp_path / "backbone", name))
    GoalInterpreter.create(config, examples, seed=0).save(tmp_path / "saved")
    damage(tmp_path / "saved")
    with pytest.raises(EmbodiflowError, match=message):
        GoalInterpreter.load(tmp_path / "saved")


def test_saved_files_do_not_depend_on_where_they_are(sft_config, examples, tmp_path, monkeypatch):
    def contents(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    GoalInterpreter.create(sft_config, examples, seed=0).save(tmp_path / "a")
    GoalInterpreter.load(tmp_path / "a", trainable=True).save(tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b")
    assert not any(bytes(tmp_path) in content for content in contents(tmp_path / "b").values())
    monkeypatch.chdir(tmp_path / "b")
    assert AutoPeftModelForCausalLM.from_pretrained(".").peft_config["default"].r == 4


def test_a_folder_is_named_by_its_absolute_path_or_from_home(tmp_path, monkeypatch):
    backbone = save_encoder(tmp_path / "models/bert")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert backbones.pin(Backbone("~/models/bert")) == backbone
    for name in ("models/bert", "./nothing", "../models/bert"):
        with pytest.raises(EmbodiflowError, match="relative path"):
            backbones.pin(Backbone(name))


@pytest.fixture
def cached(tmp_path, monkeypatch):
    """A hub model as transformers leaves it in the cache, on a machine that is offline."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    return Path(save_decoder(tmp_path / "hub/models--some--model/snapshots" / COMMIT).name)


def test_an_adapter_names_its_hub_backbone_and_revision(cached, sft_config, examples, tmp_path):
    config = replace(sft_config, backbone=Backbone("some/model", COMMIT))
    GoalInterpreter.create(config, examples, seed=0).save(tmp_path / "saved")
    peer = AutoPeftModelForCausalLM.from_pretrained(tmp_path / "saved")
    assert peer.peft_config["default"].revision == COMMIT
    assert not (tmp_path / "saved/base").exists()


@pytest.mark.parametrize("name", [WEIGHTS, "config.json", "tokenizer_config.json"])
def test_offline_a_part_filled_cache_names_what_it_lacks(cached, name):
    (cached / name).unlink()
    with pytest.raises(DownloadError, match=f"lacks {name}"):
        backbones.pin(Backbone("some/model", COMMIT))


def test_a_cache_with_a_list_of_files_is_held_to_it(cached, monkeypatch):
    names = [*(path.name for path in cached.iterdir()), "README.md", "1_Pooling/config.json"]
    listed = [SimpleNamespace(path=name) for name in names]
    monkeypatch.setattr(hub, "get_cached_repo_tree", lambda *_, **__: listed)
    with pytest.raises(DownloadError, match=r"lacks 1_Pooling/config.json\."):
        backbones.pin(Backbone("some/model", COMMIT))


def test_a_failed_download_names_the_model_and_the_way_round(cached):
    shutil.rmtree(cached)
    with pytest.raises(DownloadError, match=r"some/model.*absolute path"):
        backbones.pin(Backbone("some/model"))
