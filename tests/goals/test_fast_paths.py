"""The token tree, the fused adapters and the sampler, against transformers and PEFT.

These run on CUDA where there is a GPU.
"""

from collections import Counter
from dataclasses import replace

import pytest
import torch
from peft import PeftModel

from embodiflow.bench.goals import plain_scores
from embodiflow.goals.config import GREEDY
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Goal
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.lm.reader import Reader
from embodiflow.lm.sampling import Request, sample_pools


@pytest.fixture
def make_pair(sft_config, examples, tmp_path, monkeypatch):
    """Our model with a random adapter, and PEFT's reading of that adapter in fp32."""
    shape = (1024, 64, 128, 2, 4)
    qwen = ("qwen2", shape, {"num_key_value_heads": 2, "initializer_range": 0.15})
    monkeypatch.setitem(backbones.ARCHITECTURES, "tiny-qwen", qwen)
    load = backbones.load

    def with_biases(*arguments, **options):
        model, tokenizer = load(*arguments, **options | {"dtype": torch.float32})
        for name, weight in model.named_parameters():
            if name.endswith(("bias", "norm.weight")):
                weight.data += 0.3 * torch.randn_like(weight)
        return model, tokenizer

    monkeypatch.setattr(backbones, "load", with_biases)

    def make(name="tiny-llama", precision="fp32"):
        monkeypatch.setenv("EMBODIFLOW_PRECISION", precision)
        config = replace(sft_config, backbone=Backbone(f"random:{name}"))
        ours = GoalInterpreter.create(config, examples, seed=0)
        for weight in ours.decoder.parameters():
            torch.nn.init.normal_(weight, std=0.1)
        ours.save(tmp_path)
        peer = PeftModel.from_pretrained(ours.base, tmp_path, is_trainable=True)
        return ours, peer.to(ours.decoder.runtime.device)

    return make


def questions_about(model, examples):
    return [
        model.question(e, [e.goal, Goal(e.goal[:1]), Goal(e.goal[1:]), Goal()]) for e in examples
    ]


@pytest.mark.parametrize("checkpointing", [False, True])
@pytest.mark.parametrize(("precision", "tolerance"), [("fp32", 1e-4), ("bf16", 0.08)])
@pytest.mark.parametrize("name", ["tiny-llama", "tiny-qwen"])
def test_scores_and_gradients_equal_the_plain_ones(
    make_pair, examples, name, precision, tolerance, checkpointing
):
    ours, peer = make_pair(name, precision)
    ours.decoder.train().gradient_checkpointing = checkpointing
    ours.scorer.nodes_per_pass = 250  # Several passes, whose gradients have to add up.
    for weight in ours.decoder.parameters():
        weight.grad = torch.zeros_like(weight)
    questions, fast = questions_about(ours, examples[:8]), []
    for part in ours.scorer.scores(questions):
        torch.cat(part).sum().backward()
        fast += [scores.detach() for scores in part]
    plain = torch.cat([plain_scores(peer, question) for question in questions])
    plain.sum().backward()

    torch.testing.assert_close(torch.cat(fast), plain, atol=tolerance, rtol=tolerance / 4)
    for weight in ours.decoder.parameters():
        weight.data = weight.grad
    expected = {
        k.replace(".default", ""): p.grad for k, p in peer.named_parameters() if p.requires_grad
    }
    found = ours.decoder.adapter_weights()
    assert found.keys() == expected.keys()
    for key, gradient in found.items():
        assert (gradient - expected[key]).norm() < 2 * tolerance * expected[key].norm(), key


def test_a_loaded_model_with_merged_weights_scores_the_same(
    make_pair, examples, tmp_path, monkeypatch
):
    ours, _ = make_pair()
    monkeypatch.undo()
    monkeypatch.setenv("EMBODIFLOW_PRECISION", "fp32")
    questions = questions_about(ours, examples[:4])
    [before], [after] = (m.scorer.scores(questions) for m in (ours, GoalInterpreter.load(tmp_path)))
    torch.testing.assert_close(torch.cat(before), torch.cat(after), atol=1e-4, rtol=0)


@pytest.mark.parametrize("name", ["tiny-llama", "tiny-qwen"])
def test_greedy_answers_equal_those_of_generate(make_pair, examples, name):
    ours, peer = make_pair(name)
    prompts = [ours.codec.prompt(example) for example in examples[:30]]
    config = replace(
        GREEDY, temperatures=(1.0,), group_size=2, top_k=5, max_new_tokens=12, constrained=False
    )
    pools = sample_pools(
        Reader(ours.decoder), list(map(Request, prompts)), ours.codec.end, config, seed=0
    )
    for prompt, (greedy, *_) in list(zip(prompts, pools, strict=True))[::6]:
        tokens = torch.tensor([prompt], device=peer.device)
        options = {"max_new_tokens": 12, "do_sample": False, "eos_token_id": ours.codec.end}
        expected = peer.generate(
            input_ids=tokens, attention_mask=torch.ones_like(tokens), **options
        )
        assert list(greedy) == expected[0, len(prompt) :].tolist()


def test_samples_follow_the_tempered_top_k_distribution(make_pair, examples):
    ours, peer = make_pair()
    prompt = ours.codec.prompt(examples[0])
    config = replace(
        GREEDY, temperatures=(0.5,), group_size=4000, top_k=4, max_new_tokens=1, constrained=False
    )
    [(_, *samples)] = sample_pools(
        Reader(ours.decoder), [Request(prompt)], ours.codec.end, config, seed=0
    )
    logits, tokens = peer(torch.tensor([prompt], device=peer.device)).logits[0, -1].topk(4)
    shares = [Counter(samples)[(token,)] / 4000 for token in tokens.tolist()]
    assert shares == pytest.approx((logits / 0.5).softmax(0).tolist(), abs=0.025)


def test_a_pool_does_not_depend_on_its_neighbours(make_pair, examples):
    ours, _ = make_pair()
    ours.pooling = replace(
        GREEDY, temperatures=(0.7, 1.2), group_size=4, top_k=20, max_new_tokens=24
    )
    together = list(ours.samples(examples[:6]))
    assert [len(samples) for samples in together] == [9] * 6
    assert together[3] == next(ours.samples(examples[3:4]))


def test_ranking_on_the_sampler_s_tree_equals_ranking_afresh(make_pair, examples):
    ours, _ = make_pair()
    ours.pooling = replace(GREEDY, temperatures=(1.0,), group_size=3, top_k=5, recall_weight=0.3)
    ours.scorer.nodes_per_pass = 250
    shared, afresh = (
        ours.answers(examples[:6]),
        ours.rank(examples[:6], list(ours.pools(examples[:6]))),
    )
    assert max(len(answer.candidates) for answer in shared) > 2
    for one, other in zip(shared, afresh, strict=True):
        assert dict(one.candidates) == pytest.approx(dict(other.candidates), rel=1e-2, abs=0)
