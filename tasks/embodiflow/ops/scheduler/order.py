"""Which models are built on which, and so which DAGs a run has to bring up to date."""

from collections.abc import Iterable, Sequence

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.pipeline.graph import Graph, Stage, dags_of, with_ancestors


def built_on(graph: Graph, stage: Stage) -> list[str]:
    """The other registered models that go into the one that this stage registers."""
    assert (own := stage.meta.registers)
    made = {out for each in with_ancestors(graph, [stage.address]).values() for out in each.outs}
    others = (r for each in graph.values() if (r := each.meta.registers))
    return [other.name for other in others if other.model in made - {own.model}]


def chosen_dags(graph: Graph, targets: Sequence[str]) -> dict[str, Graph]:
    """The targets, after the DAGs that register what they are built on. By default, no study."""
    dags = dags_of(graph)
    if unknown := [target for target in targets if target not in dags]:
        raise EmbodiflowError(
            f"there is nothing called {unknown[0]} to run; there are {', '.join(dags)}"
        )
    sources = {name: _sources(graph, name) for name in dags}
    wanted = set(targets or _usual(dags))
    wanted.update(*(sources[name] for name in wanted))
    # Whatever a source is built on is a source too, so the count of them gives an order.
    return {
        name: dags[name] for name in sorted(dags, key=lambda n: len(sources[n])) if name in wanted
    }


def independent(graph: Graph, dags: Iterable[str]) -> list[list[str]]:
    """The DAGs in groups, in their order, so that each is in one group with its sources.

    One that trains nothing is too short to be a group, and joins the next.
    """
    groups: list[list[str]] = []
    light: set[str] = set()
    for name in dags:
        before = _sources(graph, name) | light
        joined = [dag for group in groups if before & set(group) for dag in group]
        groups = [*(group for group in groups if not before & set(group)), [*joined, name]]
        trains = any(stage.dag == name and stage.meta.queue == "gpu" for stage in graph.values())
        light = set() if trains else {name}
    return groups


def _sources(graph: Graph, dag: str) -> set[str]:
    """The other DAGs that register what this one's models are built on."""
    registering = {r.name: stage for stage in graph.values() if (r := stage.meta.registers)}
    own = (stage for stage in registering.values() if stage.dag == dag)
    return {registering[other].dag for stage in own for other in built_on(graph, stage)} - {dag}


def _usual(dags: dict[str, Graph]) -> list[str]:
    usual = {
        n: stages
        for n, stages in dags.items()
        if all(s.file == "dvc.yaml" for s in stages.values())
    }
    # A DAG that registers nothing, and is a part of another, needs no run of its own.
    return [
        name
        for name, stages in usual.items()
        if any(stage.meta.registers for stage in stages.values())
        or not any(stages.keys() < other.keys() for other in usual.values())
    ]
