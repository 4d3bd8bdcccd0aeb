"""All of a saved interpreter but its network and tokenizer. It needs no torch."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from embodiflow.goals.config import PoolConfig
from embodiflow.goals.model.answering import Answerer
from embodiflow.goals.model.calibration import Calibration
from embodiflow.goals.model.codec import Codec, PromptFormat
from embodiflow.goals.model.continued import LESSONS
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.model.lexicon import Lexicon
from embodiflow.goals.schema import load_examples, save_examples
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.lm.chat import Frame

NAME = "goal-interpreter"
MEMORY, LEXICON = "memory.jsonl", "lexicon"


def read_parts(folder: Path, tokenizer: Any) -> dict[str, Any]:
    """The arguments of an `Answerer`, but for its network."""
    manifest = read_manifest(folder, NAME)
    format, frame = PromptFormat(**manifest["prompt"]), Frame(**manifest["frame"])
    lexicon = Lexicon.load(folder / LEXICON) if manifest["lexicon"] else None
    return {
        "codec": Codec(tokenizer, format, frame, manifest["context"], lexicon),
        "vocabulary": Vocabulary(**manifest["vocabulary"]),
        "examples": load_examples(folder / MEMORY),
        "pooling": PoolConfig(**manifest["pooling"]),
        "calibration": Calibration(**manifest["calibration"]),
        "lessons": manifest.get(LESSONS, ()),
    }


def write_parts(folder: Path, model: Answerer[Any], **more: Any) -> None:
    """`more` goes into the manifest."""
    save_examples(folder / MEMORY, model.examples)
    if model.codec.lexicon:
        model.codec.lexicon.save(folder / LEXICON)
    write_manifest(
        folder,
        NAME,
        prompt=asdict(model.codec.format),
        frame=model.codec.frame._asdict(),
        context=model.codec.context,
        vocabulary=asdict(model.vocabulary),
        pooling=asdict(model.pooling),
        calibration={key: list(value) for key, value in vars(model.calibration).items()},
        lexicon=bool(model.codec.lexicon),
        **more,
    )
