"""Encoders of many architectures, against transformers and sentence-transformers."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer import modules
from torch.nn import functional as F
from transformers import AutoModel, T5EncoderModel

from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.encoder.training import trained_encoder
from embodiflow.errors import EmbodiflowError
from embodiflow.grid.config import OracleConfig
from embodiflow.grid.trajectories import collect
from embodiflow.learning.config import Backbone, Training
from embodiflow.learning.fit import fit
from embodiflow.learning.job import Job
from embodiflow.learning.pooling import MODES
from embodiflow.policy.prior import Prior
from tiny_models import ENCODERS, save_decoder, save_encoder

pytestmark = pytest.mark.usefixtures("fp32")

CONFIG = EncoderConfig(1, 8, 0.003, Backbone("unset"), 1, 64, 0.1, 8, 1, 0.1)
TEXTS = ["Open the box", "put the red ball next to the blue key, please", "go"]


def create(backbone):
    return InstructionEncoder.create(replace(CONFIG, backbone=backbone), [], seed=0)


def library_states(backbone, name, tokens):
    model = (T5EncoderModel if name == "t5" else AutoModel).from_pretrained(backbone.name)
    return model(torch.tensor([tokens])).last_hidden_state[0]


@pytest.fixture(scope="module")
def states():
    train = collect(OracleConfig("MiniGrid-UnlockPickup-v0", 20, 1, 0.15, 1, 1), seed=0)["train"]
    return [state.text for state in train.states[:20:5]]


@pytest.mark.parametrize("name", ENCODERS)
def test_the_instruction_encoder_on_any_backbone(examples, tmp_path, monkeypatch, name):
    backbone = save_encoder(tmp_path / "backbone", name, max_position_embeddings=64)
    encoder = create(backbone)
    assert encoder.body.fast == (name == "bert")
    plain = [library_states(backbone, name, encoder.tokenizer.encode(t)).mean(0) for t in TEXTS]
    torch.testing.assert_close(encoder.pooled(TEXTS).cpu(), torch.stack(plain), atol=1e-4, rtol=0)

    trained = trained_encoder(examples[:8], replace(CONFIG, backbone=backbone), Job(quiet=True))
    assert not torch.allclose(trained.pooled(TEXTS), encoder.pooled(TEXTS), atol=1e-3)
    trained.save(tmp_path / "saved")
    texts = [*TEXTS, *("go " * count for count in range(50, 70, 3))]
    for precision, error in ("fp32", 1e-4), ("bf16", 0.3):
        monkeypatch.setenv("EMBODIFLOW_PRECISION", precision)
        loaded = InstructionEncoder.load(tmp_path / "saved")
        np.testing.assert_allclose(loaded.embed(texts), trained.embed(texts), atol=error)


@pytest.mark.parametrize("name", ENCODERS)
def test_the_prior_on_any_backbone(states, tmp_path, name):
    prior = Prior.create(backbone := save_encoder(tmp_path / "backbone", name), seed=0)
    tokens = create(backbone).tokenizer.encode(" ".join(states[0].split()))
    plain = library_states(backbone, name, tokens)
    expected = plain.mean(0) if name in ("t5", "qwen3", "bert decoder") else plain[0]
    torch.testing.assert_close(prior.features(states)[0].cpu(), expected, atol=1e-4, rtol=0)
    assert not torch.allclose(*prior.probabilities(states[:1] * 2, dropout=0.2))

    def losses(batch, step):
        yield -prior.head(prior.features(batch, 0.1)).log_softmax(-1)[:, 0].sum()

    before = prior.probabilities(states)
    fit(prior, states, losses, Training(3, 4, 0.003), Job(quiet=True))
    assert ((after := prior.probabilities(states)) > before)[:, 0].all()
    prior.save(tmp_path / "saved")
    torch.testing.assert_close(Prior.load(tmp_path / "saved").probabilities(states), after)


@pytest.mark.parametrize("include_prompt", [True, False])
@pytest.mark.parametrize("mode", [*MODES.values(), ("max", "cls")])
def test_a_sentence_transformer_s_recipe_is_followed_and_saved(tmp_path, mode, include_prompt):
    parts = [
        modules.Transformer(save_encoder(tmp_path / "bert").name, max_seq_length=40),
        pooling := modules.Pooling(32, mode, include_prompt),
        modules.Normalize(),
        modules.Dense(pooling.get_embedding_dimension(), 24),
        modules.Normalize(),
    ]
    peer = SentenceTransformer(modules=parts, prompts={"q": "the task:"}, default_prompt_name="q")
    peer.save(str(tmp_path / "peer"), create_model_card=False)
    create(Backbone(str(tmp_path / "peer"))).save(tmp_path / "saved")
    encoder = InstructionEncoder.load(tmp_path / "saved")
    assert encoder.window.size == 40
    found = F.normalize(encoder.pooled(TEXTS)).cpu()
    np.testing.assert_allclose(found, peer.encode(TEXTS), atol=1e-5)


def test_so_is_its_use_of_a_chat_template(tmp_path):
    parts = [
        modules.Transformer(save_decoder(tmp_path / "a").name),
        modules.Pooling(32, "lasttoken"),
    ]
    peer = SentenceTransformer(modules=parts, prompts={"q": "the task:"}, default_prompt_name="q")
    peer.save(str(tmp_path / "peer"), create_model_card=False)
    found = create(Backbone(str(tmp_path / "peer"))).pooled(TEXTS).detach().cpu()
    np.testing.assert_allclose(found, peer.encode(TEXTS), atol=1e-4)


def test_the_older_form_of_a_recipe_and_a_module_that_cannot_be_followed(tmp_path):
    def write(name, value):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(value))

    backbone = save_encoder(tmp_path)
    listed = [{"type": "models.Transformer", "path": ""}, {"type": "models.Pooling", "path": "1"}]
    write("modules.json", listed)
    with pytest.raises(EmbodiflowError, match=r"1/config.json is missing"):
        create(backbone)
    write("1/config.json", {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False})
    write("sentence_bert_config.json", {"max_seq_length": 20, "do_lower_case": True})
    encoder = create(backbone)
    assert (encoder.recipe.modes, encoder.window.size) == (["cls"], 20)
    torch.testing.assert_close(*encoder.pooled(["Open the BOX", "open the box"]))
    write("modules.json", [*listed, {"type": "models.LSTM", "path": "2"}])
    with pytest.raises(EmbodiflowError, match="LSTM module"):
        create(backbone)
