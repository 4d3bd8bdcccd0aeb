"""What a snapshot still needs to have done."""

from embodiflow.ops.pipeline.contents import check_inputs
from embodiflow.ops.pipeline.graph import Entry, Graph, outputs
from embodiflow.ops.pipeline.store import Store


def current_entries(graph: Graph, store: Store, afresh: bool = False) -> dict[str, Entry]:
    """The stages that need not run: nothing they depend on has changed, and their data is there.

    With `afresh`, whatever was continued from a parent has to run again.
    """
    check_inputs(graph)
    current: dict[str, Entry] = {}
    for address, stage in graph.items():
        if all(name in current for name in stage.upstream):
            entry = stage.current_entry(outputs(graph, current) | stage.tracked)
            if entry and afresh and stage.parent(entry):
                continue
            if entry and store.has(stage.hashes(entry).values()):
                current[address] = entry
    return current
