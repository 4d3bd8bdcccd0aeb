"""The peers that `bench` builds for sampling and for exports do the work that they are timed on."""

from dataclasses import replace

from embodiflow.bench import export
from embodiflow.bench.generating import batched_pools
from embodiflow.bench.goals import POOLING
from embodiflow.goals.model.interpreter import GoalInterpreter
from embodiflow.learning import backbones
from embodiflow.lm.sampling import Request, Sampling, sample_pools


def test_batched_generate_gives_our_greedy_answer_and_then_samples(fp32, sft_config, examples):
    ours, config = (
        GoalInterpreter.create(sft_config, examples, 0),
        replace(POOLING, max_new_tokens=5),
    )
    peer, _ = backbones.load(sft_config.backbone, causal=True)
    prompts = sorted(map(ours.codec.prompt, examples[:3]), key=len)
    [grown] = sample_pools(ours.network, [Request(p, 5) for p in prompts], Sampling(ours.codec.end))
    pools = batched_pools(peer, config, ours.codec.end, 2, prompts)
    for [greedy], pool in zip(grown.pools, pools, strict=True):
        assert tuple(pool[0, : len(greedy)].tolist()) == greedy
        assert len(pool) == 9 and len(pool.unique(dim=0)) > 4


def test_an_interpreter_is_timed_beside_each_peer(sft_config, examples, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "REQUESTS", 6)
    GoalInterpreter.create(sft_config, examples[6:], 0).save(tmp_path)
    peers = [row.against for row in export.interpreter(tmp_path, examples)]
    assert peers == ["our torch path"] * 2 + ["one greedy answer of CTranslate2 in int8"] * 2
