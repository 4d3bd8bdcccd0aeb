"""What two versions have to agree on before their scores in a grid can be compared.

It is also run beside the code of older versions, so it uses only what every release has.
"""

import hashlib
import json
import runpy
from pathlib import Path

from embodiflow.grid import envs, text

STARTS = 20


def conditions(validation: Path, as_text: bool = False) -> str:
    """The environments as this code makes them and, with `as_text`, as it describes them."""
    held_out = json.loads(validation.read_bytes())
    seeds, parts = held_out["seeds"][:STARTS], []
    signature = runpy.run_path(str(Path(__file__).with_name("signature.py")))["signature"]
    for env_id in held_out.get("envs") or [held_out["env"]]:
        parts.append(f"{env_id} as {signature(env_id, seeds)}")
        if as_text:
            env = envs.make(env_id)
            texts = "\n".join(text.describe(envs.reset(env, seed)) for seed in seeds)
            parts.append(f"state text {hashlib.sha256(texts.encode()).hexdigest()[:8]}")
    return ", ".join(parts)
