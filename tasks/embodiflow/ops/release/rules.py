"""The gate's rules belong to the registered model. A run can tighten them, but not loosen them."""

from contextlib import suppress
from dataclasses import fields

from mlflow.entities.model_registry import ModelVersion

from embodiflow.ops.release.about import terms
from embodiflow.ops.release.ledger import GATE, ConflictError, Event
from embodiflow.ops.release.versions import Registry, State
from embodiflow.params.gate import Rules


def proposed_by(version: ModelVersion) -> Rules:
    known = {field.name for field in fields(Rules)}
    return Rules(**{key: value for key, value in terms(version).items() if key in known})


def in_force(registry: Registry, state: State) -> Rules | None:
    """A model in format 1 has recorded none, so it has those under which its champion won."""
    champion = None if state.ledger.rules else registry.find(state.name, state.champion)
    if champion and "terms" in champion.tags and "experiment" not in champion.tags:
        return proposed_by(champion)
    return state.ledger.rules


def tighten(registry: Registry, name: str, proposed: Rules) -> Rules:
    """Take over whatever is stricter in a run's rules, and return those now in force."""
    while True:
        state = registry.state(name)
        rules = proposed.strictest(in_force(registry, state) or proposed)
        if rules == state.ledger.rules:
            return rules
        with suppress(ConflictError):
            change(state, rules, GATE, "from params.yaml")


def change(state: State, rules: Rules, by: str, reason: str) -> Event:
    event = Event("changed rules", state.champion, state.champion, by, reason)
    state.ledger.add_rules(event, rules)
    return event


def how_to_loosen(name: str, proposed: Rules, rules: Rules) -> str:
    """Nothing, unless the run proposed looser rules than those in force."""
    if proposed.strictest(rules) == proposed:
        return ""
    return (
        f"params.yaml has looser rules than the registered model "
        f"({rules.changes_to(proposed)}), so they do not apply. To adopt them: "
        f"embodiflow rules {name} --adopt --reason WHY"
    )
