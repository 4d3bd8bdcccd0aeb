"""Running the DAGs once on this machine, with no servers."""

import sys
from collections.abc import Sequence

from embodiflow.ops.pipeline import preflight
from embodiflow.ops.pipeline.graph import promotion_dag, read_graph
from embodiflow.ops.pipeline.plan import current_entries
from embodiflow.ops.pipeline.snapshots import Snapshots
from embodiflow.ops.release import gate
from embodiflow.ops.release.registration import Candidate
from embodiflow.ops.release.tracking import send_pending
from embodiflow.ops.release.versions import Registry
from embodiflow.ops.scheduler.lanes import Progress, run_dags
from embodiflow.ops.scheduler.order import chosen_dags, independent
from embodiflow.ops.system.events import deliver_pending
from embodiflow.ops.system.paths import Workspace


def run(
    targets: Sequence[str] = (),
    settings: Sequence[str] = (),
    workspace: Workspace | None = None,
    progress: Progress = lambda line: print(line, file=sys.stderr),
    afresh: bool = False,
) -> None:
    """Bring DAGs up to date, by default all but the studies, and gate the new versions.

    `settings` are KEY=VALUE changes to params.yaml, for this run only. With `afresh`, no model is
    continued from its champion.
    """
    workspace = workspace or Workspace.find()
    snapshots, registry = Snapshots(workspace), Registry(workspace)
    send_pending(workspace)
    deliver_pending(workspace)
    commit, work = snapshots.take(settings), {}
    with snapshots.opened(commit, "plan") as clone:
        dags = chosen_dags(graph := read_graph(clone), targets)
        wanted = {a: s for a, s in graph.items() if any(a in stages for stages in dags.values())}
        current = current_entries(wanted, snapshots.store, afresh)
        preflight.check(clone, [stage for a, stage in wanted.items() if a not in current])
        snapshots.show(clone, graph, current)
        for name, stages in dags.items():
            models = {
                a: r.name for a, s in stages.items() if s.dag == name and (r := s.meta.registers)
            }
            done = stages.keys() <= current.keys() and all(
                Candidate.of(clone, graph, address, current).is_registered(registry)
                for address in models
            )
            due = [
                model for model in models.values() if not done or gate.challenger(registry, model)
            ]
            work[name] = [*([] if done else [name]), *map(promotion_dag, due)]
    groups = ([dag for name in group for dag in work[name]] for group in independent(graph, dags))
    if waiting := list(filter(None, groups)):
        run_dags(workspace, {"commit": commit, "afresh": afresh}, waiting, progress)
    else:
        progress("Everything is up to date.")
