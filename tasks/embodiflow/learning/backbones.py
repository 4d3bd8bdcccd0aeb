"""Pretrained models and their tokenizers, loaded whole or not at all."""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers import AutoConfig, AutoTokenizer
from transformers.models.auto import modeling_auto as auto

from embodiflow.errors import EmbodiflowError
from embodiflow.learning import hub
from embodiflow.learning.config import Backbone
from embodiflow.learning.random_backbones import RANDOM, learn_tokenizer, random_model
from embodiflow.learning.weights import check_file, check_fit

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

PROBE = "pick up a red ball and open the door"


def pin(backbone: Backbone) -> Backbone:
    """The same backbone, with a hub model's revision resolved to a commit."""
    if backbone.name.startswith(RANDOM):
        return Backbone(backbone.name)
    if local := hub.local_folder(backbone.name):
        return Backbone(str(local))
    return Backbone(backbone.name, hub.folder_of(backbone).name)


def folder_of(backbone: Backbone) -> Path | None:
    """Its files, fetched if need be. A random backbone has none."""
    return None if backbone.name.startswith(RANDOM) else hub.folder_of(backbone)


def load(
    backbone: Backbone,
    *,
    causal: bool,
    dtype: torch.dtype = torch.float32,
    corpus: Iterable[str] = (),
    device_map: str | None = None,
) -> tuple[Any, Any]:
    """A model and its tokenizer. A random backbone learns its tokenizer from `corpus`."""
    if folder := folder_of(backbone):
        model = load_model(folder, causal=causal, dtype=dtype, device_map=device_map)
        return model, _load_tokenizer(folder, model)
    model = random_model(backbone.name, causal, dtype)
    return model, learn_tokenizer(corpus, model.config.vocab_size, causal)


def load_model(
    folder: Path, *, causal: bool, dtype: torch.dtype = torch.float32, device_map: str | None = None
) -> Any:
    """Left to itself, transformers puts random weights in place of any that it does not find."""
    loader = _loader(folder, causal)
    _check_weight_files(folder)
    with _explained(f"the model in {folder}"):
        model, report = loader.from_pretrained(
            folder,
            dtype=dtype,
            device_map=device_map,
            use_safetensors=True,
            trust_remote_code=False,
            ignore_mismatched_sizes=True,  # They are reported below, by name.
            output_loading_info=True,
        )
    missing = report["missing_keys"]
    pooler = {key for key in missing if "pooler" in key.split(".")}
    unknown = (key for key in report["unexpected_keys"] if _belongs_in_body(key, model))
    misshapen = (key for key, *_ in report["mismatched_keys"])
    check_fit(str(folder), set(missing) - pooler, unknown, misshapen)
    for key in pooler:  # Nothing reads it, but random values would differ in every saved copy.
        torch.nn.init.zeros_(model.get_parameter(key))
    return model


def copy_language_model(source: Backbone, tokenizer: Any, dtype: torch.dtype, to: Path) -> None:
    """Write the backbone as it was before any training. `dtype` is that of random weights."""
    if not (folder := folder_of(source)):
        random_model(source.name, True, dtype).save_pretrained(to)
        tokenizer.save_pretrained(to)
    elif folder.resolve() != to.resolve():
        to.mkdir(parents=True, exist_ok=True)
        for path in hub.model_files(folder):
            shutil.copyfile(path, to / path.name)


def check_tokens(tokens: Iterable[int], model: Any) -> None:
    rows = model.get_input_embeddings().weight.shape[0]
    if (highest := max(tokens, default=0)) >= rows:
        raise EmbodiflowError(
            f"the tokenizer of {model.name_or_path} has ids up to {highest}, but the model has "
            f"only {rows} embeddings: use the tokenizer that it was trained with"
        )


def _loader(folder: Path, causal: bool) -> Any:
    """The class of transformers that loads this folder."""
    if not (folder / "config.json").exists():
        raise EmbodiflowError(f"{folder} is not a model folder: it has no config.json")
    settings = hub.read_settings(folder / "config.json")
    if "auto_map" in settings and settings.get("model_type") not in transformers.CONFIG_MAPPING:
        raise EmbodiflowError(
            f"{folder} needs remote code of its own, which embodiflow never runs: "
            "use a model whose architecture is part of transformers"
        )
    with _explained(str(folder / "config.json")):
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    kind = config.model_type
    if not causal:
        has_encoder_class = kind in auto.MODEL_FOR_TEXT_ENCODING_MAPPING_NAMES
        return auto.AutoModelForTextEncoding if has_encoder_class else auto.AutoModel
    # transformers gives BERT a causal head too, though its tokens still see those after them.
    masked = kind in auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES
    looks_ahead = masked and not (settings.get("is_decoder") or settings.get("causal"))
    if looks_ahead or kind not in auto.MODEL_FOR_CAUSAL_LM_MAPPING_NAMES:
        raise EmbodiflowError(f"{folder} holds a {kind} model, not a causal language model")
    return auto.AutoModelForCausalLM


def _check_weight_files(folder: Path) -> None:
    files = hub.weight_files(folder)
    if files == [folder / hub.WEIGHTS] and not files[0].exists():
        raise EmbodiflowError(
            f"{folder} has no {hub.WEIGHTS}. Pickled weights such as pytorch_model.bin can run "
            "code, and are never loaded: convert them to safetensors."
        )
    for path in files:
        check_file(path)


def _belongs_in_body(key: str, model: Any) -> bool:
    """Whether an unused tensor is a layer's weight, and not that of a head for another task."""
    first, *rest = key.removeprefix(f"{model.base_model_prefix}.").split(".")
    body = {name for name, _ in model.base_model.named_children()} - {"pooler"}
    return first in body and rest[-1:] in (["weight"], ["bias"])


def _load_tokenizer(folder: Path, model: Any) -> Any:
    with _explained(f"the tokenizer in {folder}"):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        probe = tokenizer.encode(PROBE)
    # With no vocabulary to read, transformers makes up a tokenizer of special tokens alone.
    if not "".join(tokenizer.decode(probe, skip_special_tokens=True)).strip():
        raise EmbodiflowError(
            f"the tokenizer in {folder} is missing or knows no words: "
            "save the model's own there with tokenizer.save_pretrained"
        )
    # No text becomes a special token, and published models have spare ones with no embedding.
    special = {index for index, token in tokenizer.added_tokens_decoder.items() if token.special}
    check_tokens({*tokenizer.get_vocab().values()} - special | {*probe}, model)
    return tokenizer


@contextmanager
def _explained(what: str) -> Iterator[None]:
    try:
        yield
    except (MemoryError, torch.OutOfMemoryError):
        raise
    except Exception as error:  # For a damaged file, the tokenizers library raises this very type.
        cause = " ".join(str(error).split())
        raise EmbodiflowError(
            f"cannot load {what}: {type(error).__name__}: {cause:.300}"
        ) from error
