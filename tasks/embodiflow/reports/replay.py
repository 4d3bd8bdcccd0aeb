"""An episode step by step, with what the prior and the agent made of each state."""

import io
from collections.abc import Iterator
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from embodiflow.grid.episodes import Episode
from embodiflow.grid.game import Game
from embodiflow.grid.world import ACTIONS

PANEL_WIDTH, ROW_HEIGHT = 250, 20
PRIOR_COLOR, AGENT_COLOR = "#4c9be8", "#f2a03d"
DIVERGED = "the replay differs: unseeded chance"


def as_text(env_id: str, episode: Episode) -> str:
    lines = []
    for env, caption, note in _steps(env_id, episode):
        lines += ["", caption, env.pprint_grid()]
        if note:
            lines.append("      " + "".join(f"{name:>8}" for name in ACTIONS))
            for who in ("prior", "agent"):
                lines.append(f"{who} " + "".join(f"{p:8.2f}" for p in getattr(note, who)))
            lines.append(f"the agent's weight: {note.weight:.2f}")
    return "\n".join(lines)


def as_gif(env_id: str, episode: Episode) -> bytes:
    first, *rest = (_frame(*step) for step in _steps(env_id, episode))
    durations, gif = [400] * len(rest) + [1500], io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return gif.getvalue()


def _steps(env_id: str, episode: Episode) -> Iterator[tuple[Any, str, Any]]:
    """Play the actions again from the same seed, which gives the wrappers the same chance."""
    game, won = Game(env_id), False
    game.reset(episode.seed)
    for step, action in enumerate(episode.actions, 1):
        note = episode.notes[step - 1] if episode.notes else None
        yield game.base, f"step {step}: {ACTIONS[action]}", note
        _, _, won, ended, truncated = game.step(action)
        if (ended or truncated) and step < len(episode.actions):
            yield game.base, DIVERGED, None
            return
    verdict = "success" if won else "failure"
    yield game.base, verdict if won == episode.success else DIVERGED, None


def _frame(env: Any, caption: str, note: Any) -> Image.Image:
    grid = Image.fromarray(env.get_frame(highlight=False))
    frame = Image.new("RGB", (grid.width + PANEL_WIDTH, max(grid.height, 9 * ROW_HEIGHT + 10)))
    frame.paste(grid)
    draw, left = ImageDraw.Draw(frame), grid.width + 10
    draw.font = ImageFont.load_default(13)
    draw.text((left, 5), caption)
    if note:
        draw.text((left, 5 + ROW_HEIGHT), f"prior {1 - note.weight:.0%}", PRIOR_COLOR)
        draw.text((left + 90, 5 + ROW_HEIGHT), f"agent {note.weight:.0%}", AGENT_COLOR)
        for row, (name, prior, agent) in enumerate(
            zip(ACTIONS, note.prior, note.agent, strict=True)
        ):
            top = 10 + (row + 2) * ROW_HEIGHT
            draw.text((left, top), name)
            for offset, share, color in (1, prior, PRIOR_COLOR), (9, agent, AGENT_COLOR):
                draw.rectangle(
                    (left + 60, top + offset, left + 60 + int(160 * share), top + offset + 6), color
                )
    return frame
