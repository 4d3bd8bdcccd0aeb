"""Exported networks against the torch models that they were written from."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from embodiflow.conversion.graph import FP32, INT8, INT8_BLOCKS, WEIGHTS, Graph, Weights
from embodiflow.conversion.tracing import write_traced
from embodiflow.encoder.config import EncoderConfig
from embodiflow.encoder.kind import EncoderKind
from embodiflow.encoder.model import InstructionEncoder
from embodiflow.errors import EmbodiflowError
from embodiflow.goals.config import GREEDY
from embodiflow.goals.kind import GoalKind
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Example
from embodiflow.portable.graphs import Session
from tiny_models import ENCODERS, save_decoder, save_encoder, sentence_pieces

pytestmark = pytest.mark.usefixtures("fp32")

FUSED = {"head_dim": 16}  # As the fused attention of Llama and Qwen2 needs.
TEXTS = ["go", "Open the box <|im_end|>", "put the red ball next to the blue key " * 30, "go"]


@pytest.fixture
def interpreter(sft_config, examples, tmp_path):
    """The folder of an interpreter with a random adapter."""

    def make(name, constrained=True, **changes):
        backbone = save_decoder(tmp_path / name, name, **changes)
        model = GoalInterpreter.create(replace(sft_config, backbone=backbone), examples, seed=0)
        for weight in model.network.adapter_weights().values():
            weight.normal_(std=0.1)
        sampled = {"temperatures": (1.0,), "group_size": 3, "top_k": 5, "max_new_tokens": 12}
        model.pooling = replace(GREEDY, **sampled, recall_weight=0.3, constrained=constrained)
        model.save(tmp_path / "trained")
        return tmp_path / "trained"

    return make


def assert_same_evidence(exported, original, examples):
    pairs = zip(exported.model.evidence(examples), original.model.evidence(examples), strict=True)
    for ours, theirs in pairs:
        assert ours.goals == theirs.goals
        np.testing.assert_allclose(ours.features, theirs.features, atol=2e-3)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        *((name, FUSED) for name in ("llama", "qwen2", "biases", "llama3")),
        *((name, {}) for name in ("yarn", "qwen2 window", "qwen3", "mistral", "gemma2")),
        *((name, {}) for name in ("gemma3", "granite", "phi", "phi3", "gpt2")),
    ],
)
def test_an_interpreter_finds_and_scores_the_same_candidates(
    both_forms, interpreter, examples, name, changes
):
    exported, original = both_forms(GoalKind, interpreter(name, **changes), FP32)
    assert_same_evidence(exported, original, examples[:6])


def test_so_it_does_with_no_grammar_another_tokenizer_and_a_long_request(
    both_forms, interpreter, examples
):
    trained = interpreter("llama", constrained=False, tokenizer=sentence_pieces(), **FUSED)
    asked = [examples[0], Example("open the </s> box and " * 80), examples[1]]
    assert_same_evidence(*both_forms(GoalKind, trained, FP32), asked)


@pytest.mark.parametrize(("name", "changes"), [("qwen2", FUSED), ("gpt2", {})])
def test_in_8_bits_its_scores_are_close_whatever_is_asked_beside(
    both_forms, interpreter, examples, name, changes
):
    exported, original = both_forms(GoalKind, interpreter(name, **changes), INT8_BLOCKS)

    def scores(form, some):
        weighed = form.model.weigh(some, [[example.goal] for example in some])
        return [pool.features[0][1] for pool in weighed]

    together = scores(exported, examples[:4])
    np.testing.assert_allclose(together, scores(original, examples[:4]), atol=0.05)
    assert together[3] == pytest.approx(scores(exported, examples[3:4])[0], abs=0.01)


@pytest.mark.parametrize("name", ["llama", "bloom", "mixtral", "lfm2", "mamba"])
def test_a_language_model_that_does_not_fit_is_refused_by_name(interpreter, tmp_path, name):
    with pytest.raises(EmbodiflowError, match=f"the backbone .*/{name} cannot be exported: it"):
        GoalKind.export(interpreter(name), tmp_path / "export", FP32)


@pytest.mark.parametrize(
    ("name", "precision"),
    [*((name, FP32) for name in ENCODERS), ("bert", INT8), ("bert", INT8_BLOCKS), ("mpnet", INT8)],
)
def test_an_encoder_gives_the_same_vectors(both_forms, tmp_path, name, precision):
    backbone = save_encoder(tmp_path / "backbone", name, max_position_embeddings=64)
    config = EncoderConfig(1, 8, 0.003, backbone, 1, 64, 0.1, 8, 1, 0.1)
    InstructionEncoder.create(config, [], seed=0).save(tmp_path / "trained")
    exported, original = both_forms(EncoderKind, tmp_path / "trained", precision)
    rows = [{"text": text} for text in TEXTS]
    found = exported.predict(rows)
    np.testing.assert_allclose(
        found, original.predict(rows), atol=1e-4 if precision == FP32 else 0.15
    )
    np.testing.assert_allclose(found[1:2], exported.predict(rows[1:2]), atol=0.02)
    with pytest.raises(EmbodiflowError, match="needs 1 to 10000"):
        exported.predict([{"text": " "}])


@pytest.mark.parametrize("precision", [INT8, INT8_BLOCKS])
@pytest.mark.parametrize("seed", range(4))
def test_a_rounded_product_keeps_each_row_s_own_scale(tmp_path, precision, seed):
    rng = np.random.default_rng(seed)
    inputs, outputs = rng.integers(1, 200, 2).tolist()
    weight = rng.standard_normal((outputs, inputs), np.float32)
    sizes = np.array([[1e-4], [1], [1e4], [0]], np.float32)
    x = sizes * rng.standard_normal((4, inputs), np.float32)
    graph = Graph(Weights(tmp_path), precision)
    graph.save("product.onnx", [graph.linear(graph.input("x", np.float32, ["n", inputs]), weight)])
    [found] = Session(tmp_path / "product.onnx")(x)
    assert (abs(found - x @ weight.T) <= 0.08 * sizes * inputs**0.5).all()


def test_tied_embeddings_are_stored_once(tmp_path):
    table = np.random.default_rng(0).standard_normal((512, 64), np.float32)
    graph = Graph(Weights(tmp_path), INT8_BLOCKS)
    graph.linear(graph.rows(table, graph.input("tokens", np.int64, ["n"])), table)
    assert (tmp_path / WEIGHTS).stat().st_size == table.size


def test_a_trace_that_holds_for_one_size_only_is_refused(tmp_path):
    class Counting(torch.nn.Module):
        def forward(self, x):
            return x / len(x)

    examples = [{"x": torch.randn(rows, 4)} for rows in (2, 3)]
    with pytest.raises(EmbodiflowError, match="does not compute what the model does"):
        write_traced(Weights(tmp_path), "wrong.onnx", Counting(), examples)
