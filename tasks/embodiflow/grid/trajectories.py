"""The oracle's data: disjoint sets of layouts, and states labelled with every optimal action."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from embodiflow.errors import EmbodiflowError
from embodiflow.files import read_json, write_json
from embodiflow.grid import envs
from embodiflow.grid.config import OracleConfig, View
from embodiflow.grid.game import Game
from embodiflow.grid.rules import check_rules
from embodiflow.grid.walks import Labelled, choose_view, described, exploration
from embodiflow.grid.world import Scene
from embodiflow.learning.job import stable_hash
from embodiflow.learning.splits import SPLITS, split_of

HELD_OUT_SHARE = 0.15  # Of the layouts, for validation and again for test.
PATIENCE = 500  # Resets in a row that bring nothing new, before an environment is exhausted.
MAX_LAPS, WANDER = 20, 0.5  # Too few starts are played again, with this share of random moves.
FULL_VIEW_EVERY = 8  # Under the own view, so that a prior can still read the text of a whole grid.
AGREEMENT = 0.75  # See `_agreed`.


@dataclass
class Split:
    env: str
    seeds: list[int]
    states: list[Labelled]
    visits: list[int]  # How often the trajectories passed through each state.
    view: View = "full"

    def save(self, path: Path) -> None:
        write_json(path, vars(self), indent=None)

    @classmethod
    def load(cls, path: Path) -> "Split":
        saved = read_json(path)
        return cls(
            saved["env"],
            saved["seeds"],
            [Labelled(*row) for row in saved["states"]],
            saved["visits"],
            saved.get("view", "full"),
        )


def layout(scene: Scene) -> tuple[object, ...]:
    """Where everything is. Colours and the agent's start do not make a layout new."""
    world, state = scene
    fixed = (sorted(cells) for cells in (world.walls, world.lava, world.targets, world.door_at))
    return (*map(tuple, fixed), tuple((cell, item.kind) for cell, item in state.items))


def collect(config: OracleConfig, seed: int) -> dict[str, Split]:
    """Label distinct states of each split's layouts. No held-out text is also a training text."""
    check_rules(config.env)
    starts, view, game = _Starts(config.env), choose_view(config), Game(config.env)
    layouts = {"train": 1, "validation": config.validation_layouts, "test": config.test_layouts}
    visits: Counter[str] = Counter()
    votes: defaultdict[str, Counter[int]] = defaultdict(Counter)
    splits = {}
    for name in SPLITS:
        split = splits[name] = Split(config.env, [], [], [], view)
        wanted = config.states if name == "train" else config.held_out_states
        idle = 0
        for number, (lap, reset_seed, scene) in enumerate(_laps(starts.of(name)), 1):
            split.seeds += [] if lap else [reset_seed]
            idle += 1
            if len(split.states) < wanted:
                rng = random.Random(stable_hash(seed + lap, reset_seed))
                detours = WANDER if lap else config.detours
                if view == "full" or (name == "train" and number % FULL_VIEW_EVERY == 0):
                    walk = described(scene, detours, rng)
                else:
                    walk = exploration(game, reset_seed, detours, rng)
                for text, actions in walk:
                    visits[text] += 1
                    votes[text].update(actions)
                    if visits[text] == 1:
                        split.states.append(Labelled(text, actions))
                        idle = 0
            enough = len(split.states) >= wanted or idle > PATIENCE
            if enough and (lap or len(split.seeds) >= layouts[name]):
                break
        if not split.states:
            raise EmbodiflowError(f"{config.env} has too few layouts to hold any out for {name}")
        del split.states[wanted:]
        if view == "own":
            split.states = [Labelled(text, _agreed(votes[text])) for text, _ in split.states]
        split.visits = [visits[state.text] for state in split.states]
        if name != "train":
            del split.seeds[layouts[name] :]
    return splits


def _agreed(votes: Counter[int]) -> list[int]:
    """Many maps have one text. Its label is the actions that were right about as often as any."""
    return sorted(a for a, count in votes.items() if count >= AGREEMENT * max(votes.values()))


def _laps(starts: Iterator[tuple[int, Scene]]) -> Iterator[tuple[int, int, Scene]]:
    """The starts, and if they run out, the same ones over again. Each comes with its lap."""
    first_lap = []
    for start in starts:
        first_lap.append(start)
        yield 0, *start
    yield from ((lap, *start) for lap in range(1, MAX_LAPS + 1) for start in first_lap)


def start_seeds(env_id: str, split: str, most: int) -> list[int]:
    """Reset seeds of distinct starts in one split's layouts. Nothing is planned or labelled."""
    return [seed for seed, _ in islice(_Starts(env_id).of(split), most)]


class _Starts:
    """Distinct starts, from reset seeds in rising order, sorted into the splits."""

    def __init__(self, env_id: str) -> None:
        self._env = envs.make(env_id)
        self._found: dict[str, list[tuple[int, Scene]]] = {name: [] for name in SPLITS}
        self._seen: set[object] = set()
        self._seed = 0

    def of(self, name: str) -> Iterator[tuple[int, Scene]]:
        found, last = self._found[name], self._seed
        while found or self._seed - last < PATIENCE:
            if found:
                yield found.pop(0)
                last = self._seed
                continue
            scene = envs.reset(self._env, self._seed)
            key = layout(scene)
            if (start := (key, scene.state.cell, scene.state.heading)) not in self._seen:
                self._seen.add(start)
                split = split_of(key, HELD_OUT_SHARE, HELD_OUT_SHARE)
                self._found[split].append((self._seed, scene))
            self._seed += 1
