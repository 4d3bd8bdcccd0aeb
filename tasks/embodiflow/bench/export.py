"""Exports beside our torch path, CTranslate2 and sentence-transformers, on one thread."""

import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import torch

from embodiflow.bench.timing import WARM_UP, Row, one_thread, rates_in_turns
from embodiflow.encoder.commands import THINGS, Move
from embodiflow.encoder.kind import EncoderKind
from embodiflow.files import read_json
from embodiflow.goals.export import shared_opening
from embodiflow.goals.kind import GoalKind
from embodiflow.goals.schema import Example
from embodiflow.hosting.client import FOR_EXPORT
from embodiflow.kind import Kind
from embodiflow.learning import backbones
from embodiflow.learning.runtime import PRECISIONS, Runtime
from embodiflow.lm.sampling import Request, Sampling, sample_pools

REQUESTS, TEXTS, SINGLE_TEXTS = 32, 1000, 96


def interpreter(trained: Path, unseen: Sequence[Example]) -> Iterator[Row]:
    """`unseen` are tasks that it was not trained on. Each request is asked once, by itself."""
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        ours, original = _exported(GoalKind, trained, Path(scratch)), GoalKind.load(trained).model

        # Each side writes as many tokens as the right goal has, so that the work is the same.
        def request(example: Example) -> Request:
            return Request(ours.codec.prompt(example), len(ours.codec.answer(example.goal)))

        def greedy(examples: Sequence[Example]) -> None:
            list(sample_pools(ours.network, map(request, examples), Sampling(end=-1)))

        calls = [_singly(each.answers) for each in (ours, original)]
        whole, torchs = rates_in_turns(calls, _commands(REQUESTS))
        yield Row("export, interpret, commands", "answers/s", whole, torchs, "our torch path")
        calls += map(_singly, (greedy, _ctranslate2(original, trained, Path(scratch), request)))
        whole, torchs, one, theirs = rates_in_turns(calls, unseen[:REQUESTS])
        yield Row("export, interpret, tasks", "answers/s", whole, torchs, "our torch path")
        against = "one greedy answer of CTranslate2 in int8"
        yield Row("export, interpret, tasks", "answers/s", whole, theirs, against)
        yield Row("export, one greedy answer", "answers/s", one, theirs, against)


def encoder(trained: Path) -> Iterator[Row]:
    from sentence_transformers import SentenceTransformer

    texts = list(dict.fromkeys(each.instruction for each in _commands(2 * TEXTS)))[
        : TEXTS + WARM_UP
    ]
    with tempfile.TemporaryDirectory() as scratch, one_thread():
        ours = _exported(EncoderKind, trained, Path(scratch))
        # A CPU without bf16 only imitates it, which is slower than fp32.
        names = ["fp32", "bf16"] if Runtime.detect().dtype == torch.bfloat16 else ["fp32"]
        peers = [
            SentenceTransformer(f"{trained}/bert", device="cpu", model_kwargs={"dtype": dtype})
            for dtype in map(PRECISIONS.get, names)
        ]
        calls = [ours.embed, *(peer.encode for peer in peers)]
        for work, (rate, *theirs) in {
            "1 text": rates_in_turns(list(map(_singly, calls)), texts[:SINGLE_TEXTS]),
            f"{TEXTS} texts": rates_in_turns(calls, texts, turns=1),
        }.items():
            for name, peer_rate in zip(names, theirs, strict=True):
                against = f"sentence-transformers in {name}"
                yield Row(f"export, embed, {work}", "texts/s", rate, peer_rate, against)


def _exported(kind: type[Kind], trained: Path, folder: Path) -> Any:
    """In its fastest precision. As under `embodiflow export`, another process writes it."""
    assert kind.exports
    script = (
        f"import sys, pathlib, {kind.__module__} as it;"
        f"it.{kind.__name__}.export(*map(pathlib.Path, sys.argv[1:3]), sys.argv[3])"
    )
    arguments = [sys.executable, "-c", script, trained, folder, kind.exports.precisions[0]]
    subprocess.run(list(map(str, arguments)), env=os.environ | FOR_EXPORT, check=True)
    return kind.load_export(folder).model


def _ctranslate2(
    model: Any, trained: Path, scratch: Path, request: Callable[[Example], Request]
) -> Callable[[Sequence[Example]], object]:
    """The same merged weights. Like the export, it reads the system prompt only once."""
    import ctranslate2
    from peft import PeftModel

    base, tokenizer = backbones.load(model.source, causal=True, dtype=torch.float32)
    for name in ("bos_token", "unk_token"):  # CTranslate2 needs them named, and uses neither here.
        setattr(tokenizer, name, getattr(tokenizer, name) or tokenizer.eos_token)
    for part in (PeftModel.from_pretrained(base, trained).merge_and_unload(), tokenizer):
        part.save_pretrained(scratch / "merged")
    converter = ctranslate2.converters.TransformersConverter(str(scratch / "merged"))
    converted = converter.convert(str(scratch / "ctranslate2"), quantization="int8")
    generator = ctranslate2.Generator(converted, compute_type="int8", intra_threads=1)
    vocabulary, opening = read_json(Path(converted, "vocabulary.json")), len(shared_opening(model))

    def generate(examples: Sequence[Example]) -> object:
        [(prompt, length, _)] = map(request, examples)
        spelled = [vocabulary[token] for token in prompt]
        return generator.generate_batch(
            [spelled[opening:]],
            static_prompt=spelled[:opening],
            min_length=length,
            max_length=length,
            include_prompt_in_result=False,
        )

    return generate


def _singly(call: Callable[[Any], object]) -> Callable[[Sequence[Any]], object]:
    return lambda items: [call([item]) for item in items]


def _commands(count: int) -> list[Example]:
    """Generated commands of one sentence, each in a scene of its own objects and six others."""
    rng = random.Random(1)
    return [
        Example(move.wordings(rng)[0], (move.a[1], move.b[1], *rng.sample(THINGS["train"], 6)))
        for move in (Move.draw(rng) for _ in range(count))
    ]
