"""An episode step by step: with the follower's map, or what the prior and the agent made of it."""

import io
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from minigrid.core.grid import Grid
from PIL import Image, ImageDraw, ImageFont

from embodiflow.grid import envs
from embodiflow.grid.agent_map import UNSEEN, AgentMap
from embodiflow.grid.babyai import Level
from embodiflow.grid.episodes import Episode
from embodiflow.grid.game import Game
from embodiflow.grid.world import ACTIONS

PANEL_WIDTH, ROW_HEIGHT = 250, 20
PRIOR_COLOR, AGENT_COLOR = "#4c9be8", "#f2a03d"
DIVERGED = "the replay differs: unseeded chance"
TILE, MAZE_TILE, MAZE_SIDE = 32, 16, 12
UNSEEN_COLOR = (38, 44, 66)


class _Step(NamedTuple):
    env: Any
    caption: str
    note: Any = None
    known: AgentMap | None = None
    said: str = ""


def as_text(env_id: str, episode: Episode) -> str:
    lines: list[str] = []
    for env, caption, note, _, said in _steps(env_id, episode):
        if said and not lines:
            lines.append(f"mission: {said}")
        lines += ["", caption, env.pprint_grid()]
        if note:
            lines.append("      " + "".join(f"{name:>8}" for name in ACTIONS))
            for who in ("prior", "agent"):
                lines.append(f"{who} " + "".join(f"{p:8.2f}" for p in getattr(note, who)))
            lines.append(f"the agent's weight: {note.weight:.2f}")
    return "\n".join(lines)


def as_gif(env_id: str, episode: Episode) -> bytes:
    frames = [
        _frame_with_map(step, step.known) if step.known else _frame(*step[:3])
        for step in _steps(env_id, episode)
    ]
    # With one palette for all frames, each is stored as its difference from the one before.
    sample = [np.asarray(frame) for frame in frames[:: len(frames) // 8 + 1]]
    palette = Image.fromarray(np.vstack(sample)).quantize(255)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations, gif = [400 if len(rest) < 40 else 150] * len(rest) + [1500], io.BytesIO()
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
    return gif.getvalue()


def _steps(env_id: str, episode: Episode) -> Iterator[_Step]:
    """Play the actions again from the same seed, which gives the wrappers the same chance."""
    if envs.has_missions((game := Game(env_id)).env):
        yield from _mission_steps(Level(env_id), episode)
        return
    won = False
    game.reset(episode.seed)
    for step, action in enumerate(episode.actions, 1):
        note = episode.notes[step - 1] if episode.notes else None
        yield _Step(game.base, f"step {step}: {ACTIONS[action]}", note)
        _, _, won, ended, truncated = game.step(action)
        if (ended or truncated) and step < len(episode.actions):
            yield _Step(game.base, DIVERGED)
            return
    yield _Step(game.base, _verdict(won, episode))


def _mission_steps(level: Level, episode: Episode) -> Iterator[_Step]:
    """The same observations and actions give the same map as the follower's."""
    known = AgentMap(level.reset(episode.seed))
    said = getattr(episode, "said", level.base.mission)
    for step, action in enumerate(episode.actions, 1):
        if level.over:
            yield _Step(level.base, DIVERGED, None, known, said)
            return
        yield _Step(level.base, f"step {step}: {ACTIONS[action]}", None, known, said)
        known.update(action, level.step(action)[0])
    yield _Step(level.base, _verdict(level.won, episode), None, known, said)


def _verdict(won: bool, episode: Episode) -> str:
    if won != episode.success:
        return DIVERGED
    reason = getattr(episode, "reason", "")
    return "success" if won else f"failure (it stopped: {reason})" if reason else "failure"


def _frame_with_map(step: _Step, known: AgentMap) -> Image.Image:
    """The true grid with the agent's view lit, and beside it the map, laid over the same cells."""
    env = step.env
    tile = MAZE_TILE if max(env.width, env.height) > MAZE_SIDE else TILE
    left, top = np.subtract(known.place, env.agent_pos)
    cells = [[known.at((left + x, top + y)) for y in range(env.height)] for x in range(env.width)]
    grid, _ = Grid.decode(codes := np.array(cells, np.uint8))
    drawn = grid.render(tile, env.agent_pos, known.heading)
    drawn[(codes[..., 0] == UNSEEN).T.repeat(tile, 0).repeat(tile, 1)] = UNSEEN_COLOR
    height, width = drawn.shape[:2]
    column = max(width, PANEL_WIDTH) + 10
    lines = textwrap.wrap(step.said, column // 4, max_lines=4)
    frame = Image.new("RGB", (2 * column - 10, height + (len(lines) + 2) * ROW_HEIGHT + 10))
    draw = ImageDraw.Draw(frame)
    draw.font = ImageFont.load_default(13)
    panels = {"the true grid": env.get_frame(tile_size=tile), "the agent's map": drawn}
    for index, (title, pixels) in enumerate(panels.items()):
        draw.text((index * column + 5, 2), title)
        frame.paste(Image.fromarray(pixels), (index * column, ROW_HEIGHT))
    for row, line in enumerate([*lines, step.caption], 1):
        draw.text((5, height + row * ROW_HEIGHT + 5), line)
    return frame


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
