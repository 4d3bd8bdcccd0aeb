"""The goal interpreter in torch: making one, saving it and loading it."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from embodiflow.goals.config import PoolConfig, SftConfig
from embodiflow.goals.model.answering import Answerer
from embodiflow.goals.model.calibration import Calibration
from embodiflow.goals.model.codec import Codec, PromptFormat, write_answer
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.model.shortlist import MOST, Shortlist
from embodiflow.goals.schema import Example, load_examples, save_examples
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest, write_manifest
from embodiflow.learning.random_backbones import RANDOM
from embodiflow.lm.chat import Frame
from embodiflow.lm.loading import load_language_model
from embodiflow.lm.model import LanguageModel

NAME = "goal-interpreter"
MEMORY = "memory.jsonl"
SHORTLIST = "shortlist"
BASE = "base"  # A copy of the backbone, where no hub revision can stand for it.


@dataclass(kw_only=True)
class GoalInterpreter(Answerer[LanguageModel]):
    backbone: Backbone
    source: Backbone  # Where the backbone's weights were read from.
    shortlist: Shortlist | None = None

    @classmethod
    def create(
        cls,
        config: SftConfig,
        examples: Sequence[Example],
        seed: int,
        commands: Sequence[Example] = (),
        shortlist: Shortlist | None = None,
    ) -> "GoalInterpreter":
        """The backbone with a fresh adapter. Practice commands add only to its vocabulary."""
        both = [*examples, *commands]
        format, backbone = PromptFormat(), backbones.pin(config.backbone)
        corpus = (
            f"{format.system} {format.request(e, e.objects[:MOST])}{write_answer(e.goal)}"
            for e in both
        )
        network, tokenizer = load_language_model(backbone, corpus, config.sharded)
        network.attach_adapter(config.rank, config.alpha, seed)
        return cls(
            network,
            Codec.create(tokenizer, format, network.context, shortlist),
            Vocabulary.of(examples, commands),
            examples,
            backbone=backbone,
            source=backbone,
            shortlist=shortlist,
        )

    def taking_on(self, examples: Sequence[Example]) -> "GoalInterpreter":
        """The same network, with those examples as its memory and their words in its vocabulary."""
        return replace(self, examples=examples, vocabulary=self.vocabulary.extended(examples))

    @classmethod
    def load(
        cls, folder: Path, trainable: bool = False, sharded: bool = False
    ) -> "GoalInterpreter":
        manifest = read_manifest(folder, NAME)
        backbone = Backbone(**manifest["backbone"])
        source = backbone if backbone.revision else Backbone(str(folder.absolute() / BASE))
        network, tokenizer = load_language_model(source, sharded=sharded)
        network.load_adapter(folder)
        if not trainable:
            network.merge_adapter()
        format, frame = PromptFormat(**manifest["prompt"]), Frame(**manifest["frame"])
        shortlist = Shortlist.load(folder / SHORTLIST) if manifest["shortlist"] else None
        return cls(
            network,
            Codec(tokenizer, format, frame, manifest["context"], shortlist),
            Vocabulary(**manifest["vocabulary"]),
            load_examples(folder / MEMORY),
            PoolConfig(**manifest["pooling"]),
            Calibration(**manifest["calibration"]),
            backbone=backbone,
            source=source,
            shortlist=shortlist,
        )

    def save(self, folder: Path) -> None:
        # Never this folder's own path, which may be a scratch one and differs from run to run.
        is_random = self.backbone.name.startswith(RANDOM)
        self.network.save_adapter(folder, Backbone(BASE) if is_random else self.backbone)
        save_examples(folder / MEMORY, self.examples)
        if self.shortlist:
            self.shortlist.save(folder / SHORTLIST)
        if not self.backbone.revision:
            dtype = self.network.runtime.dtype
            backbones.copy_language_model(self.source, self.codec.tokenizer, dtype, folder / BASE)
        write_manifest(
            folder,
            NAME,
            backbone=asdict(self.backbone),
            prompt=asdict(self.codec.format),
            frame=self.codec.frame._asdict(),
            context=self.codec.context,
            vocabulary=asdict(self.vocabulary),
            pooling=asdict(self.pooling),
            calibration={key: list(value) for key, value in vars(self.calibration).items()},
            shortlist=bool(self.shortlist),
        )


def make_shortlist(encoder: Backbone, synonyms: Sequence[Sequence[str]]) -> Shortlist:
    """Of the encoder it takes only the word vectors."""
    corpus = (" ".join(names).replace("_", " ") for names in synonyms)
    model, tokenizer = backbones.load(encoder, causal=False, corpus=corpus)
    if not hasattr(tokenizer, "backend_tokenizer"):  # Only that kind can be saved as one file.
        return make_shortlist(Backbone(f"{RANDOM}tiny-bert"), synonyms)
    table = model.get_input_embeddings().weight.detach().numpy()
    return Shortlist.create(tokenizer.backend_tokenizer, table, synonyms)
