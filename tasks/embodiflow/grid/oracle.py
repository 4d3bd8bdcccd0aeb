"""A* over position, heading, carried object, doors and loose objects.

Every action costs one step, turns included, and a plan is optimal over the whole episode: where
the key is dropped is part of it. A planner remembers what its searches prove, so labelling the
states along a trajectory costs little more than planning it.
"""

import heapq
from collections import deque
from functools import lru_cache
from itertools import count

from embodiflow.errors import EmbodiflowError
from embodiflow.grid.world import LOCKED, OPEN, Item, State, World

NEVER = 10**6
MAX_STATES = 500_000


class UnsolvableError(EmbodiflowError):
    pass


class Planner:
    def __init__(self, world: World) -> None:
        self.world = world
        self._estimate = _Relaxation(world).estimate
        self._exact: dict[State | None, int] = {None: 0}
        self._at_least: dict[State | None, int] = {}

    def cost(self, state: State) -> int:
        """The fewest actions that win from here."""
        if not self._solve(state, NEVER - 1):
            raise UnsolvableError("this layout cannot be solved")
        return self._exact[state]

    def optimal_actions(self, state: State) -> list[int]:
        left = self.cost(state) - 1
        return [action for action, result in self.world.moves(state) if self._solve(result, left)]

    def _bound(self, state: State | None) -> int:
        if state is None:
            return 0
        if (bound := self._at_least.get(state)) is None:
            bound = self._at_least[state] = self._estimate(state)
        return bound

    def _solve(self, start: State | None, limit: int) -> bool:
        """Whether `start` wins within `limit` steps. If so, its exact cost is then known."""
        if (bound := self._bound(start)) > limit or start in self._exact:
            return bound <= limit
        order = count()
        frontier = [(bound, 0, next(order), start)]
        depths = {start: 0}
        parents: dict[State | None, State] = {}
        total = limit + 1
        while frontier:
            estimate, minus_depth, _, state = heapq.heappop(frontier)
            if state is None or state in self._exact:
                total = estimate
                while state != start:
                    state = parents[state]
                    self._exact[state] = self._at_least[state] = total - depths[state]
                break
            if (depth := -minus_depth) > depths[state]:
                continue
            if len(depths) > MAX_STATES:
                raise UnsolvableError(f"the planner found no solution in {MAX_STATES} states")
            for _, result in self.world.moves(state):
                if depth + 1 < depths.get(result, NEVER):
                    depths[result], parents[result] = depth + 1, state
                    if (estimate := depth + 1 + self._bound(result)) <= limit:
                        heapq.heappush(frontier, (estimate, -depth - 1, next(order), result))
        # No state reached at depth d can win in under total - d steps, or start would do better.
        for state, depth in depths.items():
            self._at_least[state] = max(self._bound(state), total - depth)
        return total <= limit


class _Relaxation:
    """A lower bound on the cost: exact walking distances, with no loose object in the way."""

    def __init__(self, world: World) -> None:
        self.world = world
        last_step = {pose: 1 for target in world.targets for pose in self._facing(target)}
        self.direct = self._distances(last_step)
        self.without_door = [self._distances(last_step, cell) for cell, _ in world.doors]
        self.keys = [Item("key", color) for _, color in world.doors]
        self.via = lru_cache(maxsize=None)(self._via)

    def estimate(self, state: State) -> int:
        cell, heading, holding, doors, items = state
        if cell in self.world.lava:  # Where lava is harmless, the agent can stray onto it.
            return 1
        pose = 4 * cell + heading
        walk, toggles, fetches = self.direct[pose], 0, False
        for status, without, key in zip(doors, self.without_door, self.keys, strict=True):
            if status != OPEN and without[pose] == NEVER:
                toggles += 1
                if status == LOCKED and holding != key:
                    detours = [self.via(place)[pose] for place, item in items if item == key]
                    walk, fetches = max(walk, min(detours, default=NEVER)), True
        pickups = fetches + (self.world.finish == "pickup")
        drops = max(0, pickups - (holding is None))
        return walk + toggles + drops

    def _via(self, key: int) -> list[int]:
        return self._distances({pose: 1 + self.direct[pose] for pose in self._facing(key)})

    def _facing(self, cell: int) -> list[int]:
        places = ((cell - step, heading) for heading, step in enumerate(self.world.steps))
        # A goal can be a gap in the outer wall.
        cells, solid = range(self.world.width * self.world.height), self.world.solid
        return [4 * at + heading for at, heading in places if at in cells and at not in solid]

    def _distances(self, ends: dict[int, int], closed: int = -1) -> list[int]:
        """For each pose, the least of: the walk to one of `ends`, plus the cost from there."""
        world = self.world
        distances = [NEVER] * (4 * world.width * world.height)
        queue = deque(end for end in ends.items() if end[0] // 4 != closed)
        while queue:
            pose, distance = queue.popleft()
            if distance < distances[pose]:
                distances[pose] = distance
                cell, heading = divmod(pose, 4)
                before = [4 * cell + (heading + 1) % 4, 4 * cell + (heading - 1) % 4]
                if (behind := cell - world.steps[heading]) not in world.solid and behind != closed:
                    before.append(4 * behind + heading)
                queue.extend((earlier, distance + 1) for earlier in before)
        return distances


planner = lru_cache(maxsize=512)(Planner)
