"""VirtualHome's own graph simulator, which is the judge of every plan."""

import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import NamedTuple

from embodiflow.household.scene import Scene, Step

PACKAGE = "virtualhome_eval.simulation.evolving_graph"
MODULES = ("common", "scripts", "environment", "execution")  # Each imports only earlier ones.


class Run(NamedTuple):
    """The scene after the steps that worked, and the simulator's complaint about the next one."""

    scene: Scene
    steps: list[Step]
    error: str = ""


class Simulator:
    def __init__(self, read: Callable[[str], bytes]) -> None:
        """`read` gives a file of the verified wheel. No installed copy is imported or disturbed."""
        modules = {PACKAGE: ModuleType(PACKAGE)}
        names = [PACKAGE, *(f"{PACKAGE}.{each}" for each in MODULES)]
        installed = {name: sys.modules[name] for name in names if name in sys.modules}
        try:
            for name in names[1:]:
                module = modules[name] = ModuleType(name)
                module.__package__ = PACKAGE
                sys.modules.update(modules)
                path = name.replace(".", "/") + ".py"
                exec(compile(read(path), path, "exec"), vars(module))
                setattr(modules[PACKAGE], name.rpartition(".")[2], module)
        finally:
            for name in names:
                sys.modules.pop(name, None)
            sys.modules.update(installed)
        self._home = modules[PACKAGE]

    def capacity(self, action: str, name: str) -> int:
        """How many things and people a seat takes, for `SIT` or for `LIE`."""
        execution = self._home.execution
        executor = execution.SitExecutor if action == "SIT" else execution.LieExecutor
        return int(executor._MAX_OCCUPANCIES.get(name, 1))

    def run(self, scene: Scene, steps: Sequence[Step]) -> Run:
        """Carry the steps out, up to the first that fails."""
        if not steps:
            return Run(scene, [])
        environment, scripts = self._home.environment, self._home.scripts
        # Nine edges in ten say what is near or faces what. Only those at the plan's things matter.
        involved = {scene.robot, *scene.held, *(thing for step in steps for thing in step.things)}
        aside = frozenset(
            fact
            for fact in scene.facts
            if fact.predicate in ("CLOSE", "FACING") and involved.isdisjoint(fact.things)
        )
        graph = environment.EnvironmentGraph(Scene(scene.things, scene.facts - aside).to_graph())
        state = environment.EnvironmentState(graph, {}, instance_selection=True)
        executor = self._home.execution.ScriptExecutor(graph, {})
        done: list[Step] = []
        error = ""
        for step in steps:
            objects = [scripts.ScriptObject(thing.name, thing.id) for thing in step.things]
            line = scripts.ScriptLine(scripts.Action[step.action], objects, len(done) + 1)
            executor.info.messages.clear()
            worked, state = executor.execute_one_step(scripts.Script([line]), state, in_place=True)
            if not worked:
                error = executor.info.get_error_string() or f"{step} is not possible"
                break
            done.append(step)
        self._home.common.TimeMeasurement.reset_all()  # It keeps a record of every change.
        return Run(
            Scene(scene.things, aside | Scene.from_graph(state.to_dict()).facts), done, error
        )
