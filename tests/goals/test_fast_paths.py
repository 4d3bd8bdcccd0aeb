"""Both forms of the language model, and the sampler, against transformers and PEFT.

These run on CUDA where there is a GPU.
"""

from collections import Counter
from dataclasses import replace

import pytest
import torch
from peft import AutoPeftModelForCausalLM

from embodiflow.bench.goals import plain_scores
from embodiflow.goals.config import GREEDY
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.goals.schema import Goal
from embodiflow.lm.fast.decoder import Decoder
from embodiflow.lm.sampling import Request, Sampling, sample_pools
from embodiflow.lm.scoring import Question, score
from tiny_models import DECODERS, FAST, save_decoder


@pytest.fixture
def make_pair(sft_config, examples, tmp_path, monkeypatch):
    """Our model with a random adapter, and PEFT's reading of that adapter in fp32."""

    def make(name="llama", precision="fp32"):
        monkeypatch.setenv("EMBODIFLOW_PRECISION", precision)
        backbone = save_decoder(tmp_path / "backbone", name)
        ours = GoalInterpreter.create(replace(sft_config, backbone=backbone), examples, seed=0)
        assert isinstance(ours.network, Decoder) == (name in FAST)
        for weight in ours.network.adapter_weights().values():
            weight.normal_(std=0.1)
        ours.save(tmp_path / "saved")
        peer = AutoPeftModelForCausalLM.from_pretrained(tmp_path / "saved", is_trainable=True)
        return ours, peer.to(ours.network.runtime.device).eval()

    return make


def questions_about(model, examples):
    return [
        model.question(e, [e.goal, Goal(e.goal[:1]), Goal(e.goal[1:]), Goal()]) for e in examples
    ]


def each_alone(peer, questions):
    return torch.cat(
        [
            plain_scores(peer, Question(p, [answer]))
            for p, answers in questions
            for answer in answers
        ]
    )


def grow(model, prompts, most, **sampling):
    requests = [Request(prompt, most) for prompt in prompts]
    grown = sample_pools(model.network, requests, Sampling(model.codec.end, **sampling))
    return [pool for each in grown for pool in each.pools]


@pytest.mark.parametrize(
    ("name", "precision", "checkpointing"),
    [
        *((name, "fp32", False) for name in DECODERS),
        *((name, "fp32", True) for name in ("llama", "gpt2", "gemma3")),
        *((name, "bf16", False) for name in ("llama", "qwen2", "mistral")),
    ],
)
def test_scores_and_gradients_equal_the_plain_ones(
    make_pair, examples, name, precision, checkpointing
):
    ours, peer = make_pair(name, precision)
    tolerance = {"fp32": 1e-4, "bf16": 0.08}[precision]
    ours.network.train().gradient_checkpointing = checkpointing
    ours.network.tokens_per_pass = 120  # Several passes, whose gradients have to add up.
    trained = [weight for weight in ours.network.parameters() if weight.requires_grad]
    for weight in trained:
        weight.grad = torch.zeros_like(weight)
    questions, found = questions_about(ours, examples[:3]), []
    for part in ours.network.scores(questions):
        torch.cat(part).sum().backward()
        found += [scores.detach() for scores in part]
    plain = each_alone(peer, questions)
    plain.sum().backward()

    torch.testing.assert_close(torch.cat(found), plain, atol=tolerance, rtol=tolerance / 4)
    for weight in trained:
        weight.data = weight.grad
    expected = {
        key.replace(".default", ""): torch.zeros_like(w) if w.grad is None else w.grad
        for key, w in peer.base_model.model.named_parameters()
        if w.requires_grad
    }
    gradients = ours.network.adapter_weights()
    assert gradients.keys() == expected.keys()
    for key, gradient in gradients.items():
        assert (gradient - expected[key]).norm() <= 2 * tolerance * expected[key].norm(), key


@pytest.mark.parametrize("name", DECODERS)
@torch.no_grad()
def test_a_loaded_model_samples_and_ranks_as_the_plain_one(make_pair, examples, tmp_path, name):
    _, peer = make_pair(name)
    ours = GoalInterpreter.load(tmp_path / "saved")
    questions = questions_about(ours, examples[:2])
    found = [each for scores in score(ours.network, questions) for each in scores]
    assert found == pytest.approx(each_alone(peer, questions).tolist(), abs=2e-4)

    # Branches split and end, so each token of each sample shows that it kept its own history.
    prompts = [ours.codec.prompt(example) for example in examples[:4]]
    widths = []
    ours.network.register_forward_pre_hook(lambda _, inputs: widths.append(inputs[0].shape[-1]))
    pools = grow(ours, prompts, 6, temperatures=[5.0] * 2, top_k=2)
    assert name in FAST or widths[-1] == 1, "it read a prompt again instead of using its cache"
    for prompt, (greedy, *samples) in zip(prompts, pools, strict=True):
        for answer, choices in [(greedy, 1), *((sample, 2) for sample in samples)]:
            for length, token in enumerate(answer):
                tokens = torch.tensor([prompt + answer[:length]], device=peer.device)
                assert token in peer(tokens).logits[0, -1].topk(choices).indices


def test_both_forms_of_a_model_give_the_same_answers(make_pair, examples, tmp_path, monkeypatch):
    make_pair()
    fast = GoalInterpreter.load(tmp_path / "saved")
    monkeypatch.setattr("embodiflow.lm.loading.matches", lambda config: False)
    general = GoalInterpreter.load(tmp_path / "saved")
    assert type(fast.network) is not type(general.network)
    fast.pooling = general.pooling = replace(
        GREEDY, temperatures=(1.0,), group_size=3, top_k=5, max_new_tokens=20
    )
    for one, other in zip(fast.answers(examples[:6]), general.answers(examples[:6]), strict=True):
        assert dict(one.candidates) == pytest.approx(dict(other.candidates), rel=1e-2, abs=0)


def test_samples_follow_the_tempered_top_k_distribution(make_pair, examples):
    ours, peer = make_pair()
    prompt = ours.codec.prompt(examples[0])
    [(_, *samples)] = grow(ours, [prompt], 1, temperatures=[0.5] * 4000, top_k=4)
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
    ours.network.tokens_per_pass = 250
    shared, afresh = (
        ours.answers(examples[:6]),
        ours.rank(examples[:6], list(ours.pools(examples[:6]))),
    )
    assert max(len(answer.candidates) for answer in shared) > 2
    for one, other in zip(shared, afresh, strict=True):
        assert dict(one.candidates) == pytest.approx(dict(other.candidates), rel=1e-2, abs=0)
