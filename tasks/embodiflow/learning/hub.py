"""Where a backbone's files are: in a folder of the user's, or in the hub's cache once fetched."""

import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from huggingface_hub import errors, get_cached_repo_tree, snapshot_download, try_to_load_from_cache

from embodiflow.errors import DownloadError, EmbodiflowError
from embodiflow.files import read_json
from embodiflow.learning.config import Backbone

VOCABULARIES = ("tokenizer.json", "tekken.json", "vocab.*", "*.model", "*.spm", "*.tiktoken")
FILES = (
    *VOCABULARIES,
    *("*.json", "*.txt", "*.jinja", "*.codes"),
    *("model*.safetensors", "*_Dense/model.safetensors"),
)
WEIGHTS, INDEX = "model.safetensors", "model.safetensors.index.json"


def local_folder(name: str) -> Path | None:
    """The folder that a backbone's name stands for, or None for the name of a hub model."""
    if (path := Path(name).expanduser() if name.startswith("~/") else Path(name)).is_absolute():
        return path
    if name.startswith((".", "~")) or name.count("/") > 1 or (path / "config.json").exists():
        raise EmbodiflowError(
            f"the backbone {name} is a relative path, and stages do not all run in one folder: "
            "give its absolute path"
        )
    return None


def folder_of(backbone: Backbone) -> Path:
    return local_folder(backbone.name) or _fetch(backbone)


def read_settings(path: Path) -> Any:
    """One of a backbone's JSON files."""
    try:
        return read_json(path)
    except (OSError, ValueError) as error:
        raise EmbodiflowError(f"{path} is missing or damaged ({error})") from error


def weight_files(folder: Path) -> list[Path]:
    if (folder / WEIGHTS).exists() or not (folder / INDEX).exists():
        return [folder / WEIGHTS]
    shards = read_settings(folder / INDEX).get("weight_map", {}).values()
    return [folder / name for name in sorted(set(shards))]


def model_files(folder: Path) -> list[Path]:
    """The files at the top of a folder that loading it can read."""
    wanted = (path for path in folder.iterdir() if _is_wanted(path.name))
    return sorted({*filter(Path.is_file, wanted), *weight_files(folder)})


def _fetch(backbone: Backbone) -> Path:
    name, revision = backbone.name, backbone.revision
    wanted: dict[str, Any] = {"repo_id": name, "revision": revision, "allow_patterns": list(FILES)}
    # A commit cannot have changed, so a cache that is known to hold all of it needs no hub.
    if re.fullmatch(r"[0-9a-f]{40}", revision or "") and _uncached(backbone) == []:
        return Path(snapshot_download(**wanted, local_files_only=True))
    what = f"{name} at revision {revision or 'main'}"
    advice = "To use a local copy, set backbone.name in params.yaml to its absolute path."

    def failed(cause: str, absent: list[str] | None) -> DownloadError:
        lacks = f", and the cache lacks {', '.join(absent)}" if absent else ""
        return DownloadError(f"could not download {what} ({cause}){lacks}. {advice}")

    try:
        folder = Path(snapshot_download(**wanted))
    except errors.GatedRepoError as error:
        raise EmbodiflowError(f"{name} is gated: accept its terms, and set HF_TOKEN") from error
    except (
        errors.RepositoryNotFoundError,
        errors.RevisionNotFoundError,
        errors.HFValidationError,
    ) as error:
        raise EmbodiflowError(f"the hub has no {what} that you may read. {advice}") from error
    except Exception as error:  # The hub's client raises a dozen unrelated types.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise failed(cause, _uncached(backbone)) from error
    # Offline and with no list of files, the client returns whatever another program left.
    if (absent := _uncached(backbone)) is None:
        absent = _absent(name, folder)
    if absent:
        raise failed("the hub is out of reach", absent)
    return folder


def _uncached(backbone: Backbone) -> list[str] | None:
    """The wanted files that the cache lacks, or None if it has no list of the model's files."""
    name, revision = backbone.name, backbone.revision
    try:
        listed = get_cached_repo_tree(name, revision=revision)
    except (errors.CachedRepoTreeNotFoundError, errors.HFValidationError):
        return None
    return [
        file.path
        for file in listed
        if _is_wanted(file.path)
        and not isinstance(try_to_load_from_cache(name, file.path, revision=revision), str)
    ]


def _is_wanted(name: str) -> bool:
    return any(fnmatch(name, pattern) for pattern in FILES)


def _absent(name: str, folder: Path) -> list[str]:
    """What a model surely needs and this folder lacks."""
    needed = [folder / "config.json", *weight_files(folder)]
    if (folder / "modules.json").exists():
        modules = read_settings(folder / "modules.json")
        read = (m["path"] for m in modules if m["type"].endswith(("Pooling", "Dense")))
        needed += [folder / path / "config.json" for path in read]
    elif name.startswith("sentence-transformers/"):
        needed.append(folder / "modules.json")
    absent = [path.relative_to(folder).as_posix() for path in needed if not path.exists()]
    # The cache also records which files a repository does not have.
    if try_to_load_from_cache(name, "tokenizer_config.json", revision=folder.name) is None:
        absent.append("tokenizer_config.json")
    if not any(any(folder.glob(pattern)) for pattern in VOCABULARIES):
        absent.append("the tokenizer's vocabulary")
    return absent
