"""The goal interpreter in torch: making one, saving it and loading it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from embodiflow.goals.config import SftConfig
from embodiflow.goals.model.answering import Answerer
from embodiflow.goals.model.codec import Codec, PromptFormat, write_answer
from embodiflow.goals.model.grammar import Vocabulary
from embodiflow.goals.model.lexicon import Lexicon, OtherNames
from embodiflow.goals.model.saved import NAME, read_parts, write_parts
from embodiflow.goals.model.shortlist import MOST
from embodiflow.goals.schema import Example
from embodiflow.learning import backbones
from embodiflow.learning.config import Backbone
from embodiflow.learning.manifest import read_manifest
from embodiflow.learning.random_backbones import RANDOM
from embodiflow.lm.loading import load_language_model
from embodiflow.lm.model import LanguageModel

BASE = "base"  # A copy of the backbone, where no hub revision can stand for it.


@dataclass(kw_only=True)
class GoalInterpreter(Answerer[LanguageModel]):
    backbone: Backbone
    source: Backbone  # Where the backbone's weights were read from.

    @classmethod
    def create(
        cls,
        config: SftConfig,
        examples: Sequence[Example],
        seed: int,
        commands: Sequence[Example] = (),
        lexicon: Lexicon | None = None,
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
            Codec.create(tokenizer, format, network.context, lexicon),
            Vocabulary.of(examples, commands),
            examples,
            backbone=backbone,
            source=backbone,
        )

    def taking_on(self, examples: Sequence[Example]) -> "GoalInterpreter":
        """The same network, with those examples as its memory and their words in its vocabulary."""
        return replace(self, examples=examples, vocabulary=self.vocabulary.extended(examples))

    @classmethod
    def load(
        cls, folder: Path, trainable: bool = False, sharded: bool = False
    ) -> "GoalInterpreter":
        backbone = Backbone(**read_manifest(folder, NAME)["backbone"])
        source = backbone if backbone.revision else Backbone(str(folder.absolute() / BASE))
        network, tokenizer = load_language_model(source, sharded=sharded)
        network.load_adapter(folder)
        if not trainable:
            network.merge_adapter()
        return cls(network, **read_parts(folder, tokenizer), backbone=backbone, source=source)

    def save(self, folder: Path) -> None:
        # Never this folder's own path, which may be a scratch one and differs from run to run.
        is_random = self.backbone.name.startswith(RANDOM)
        self.network.save_adapter(folder, Backbone(BASE) if is_random else self.backbone)
        if not self.backbone.revision:
            dtype = self.network.runtime.dtype
            backbones.copy_language_model(self.source, self.codec.tokenizer, dtype, folder / BASE)
        write_parts(folder, self, backbone=asdict(self.backbone))


def make_lexicon(encoder: Backbone, names: OtherNames, counts: Mapping[str, int]) -> Lexicon:
    """Of the encoder it takes only the tokenizer and the word vectors."""
    model, tokenizer = backbones.load(encoder, causal=False, corpus=counts)
    if not hasattr(tokenizer, "backend_tokenizer"):  # Only that kind can be saved as one file.
        return make_lexicon(Backbone(f"{RANDOM}tiny-bert"), names, counts)
    table = model.get_input_embeddings().weight.detach().numpy()
    return Lexicon.create(tokenizer.backend_tokenizer, table, names, counts)
