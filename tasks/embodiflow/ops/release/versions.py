"""The model registry: versions, their aliases, and the moves of each champion."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mlflow import MlflowException
from mlflow.entities.model_registry import ModelVersion

from embodiflow.errors import EmbodiflowError
from embodiflow.hosting.client import read_record
from embodiflow.ops.release import files
from embodiflow.ops.release.connection import connect, unless_exists
from embodiflow.ops.release.ledger import GATE, Event, Ledger, standing
from embodiflow.ops.system.paths import Workspace
from embodiflow.reports import cards

CHAMPION, CHALLENGER = "champion", "challenger"
_ABSENT = ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE")


class AbsentError(EmbodiflowError):
    """There is no such model, version or alias."""


@dataclass(frozen=True)
class State:
    """One model at one moment."""

    name: str
    ledger: Ledger
    champion: int | None
    challenger: int | None

    @property
    def standing(self) -> list[int]:
        return standing(self.ledger.moves, self.champion)

    def served(self) -> set[str]:
        """The marks of the standing champions."""
        return {mark for number in self.standing for mark in self.ledger.marks(number)}

    def rolled_back(self, by_a_person: bool = False) -> set[str]:
        """The marks of what was taken out of service, and that no standing champion shares."""
        undone = (
            event.previous
            for event in self.ledger.moves
            if event.action == "rolled back" and not (by_a_person and event.by == GATE)
        )
        return {mark for number in undone for mark in self.ledger.marks(number)} - self.served()

    def bars(self, version: ModelVersion) -> bool:
        """Whether a person's decision, or a later promotion, would be undone by its challenge."""
        return int(version.version) in self.standing or bool(
            marks(version) & self.rolled_back(True)
        )


def marks(version: ModelVersion) -> set[str]:
    """What a version is known by again: its weights alone, with its settings, and with its code."""
    digest = version.tags["digest"]
    return {version.tags.get("weights", digest), digest, f"{digest}+{version.tags.get('code', '')}"}


class Registry:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.client, self.experiment = connect(workspace)

    def names(self) -> list[str]:
        models = _every(self.client.search_registered_models)
        return [model.name for model in models if "ledger" in model.tags]

    def versions(self, name: str) -> list[ModelVersion]:
        """Those that embodiflow registered, oldest first."""
        if not re.fullmatch(r"[\w.-]+", name):
            raise EmbodiflowError(f"{name!r} is not a model's name")
        found = _every(self.client.search_model_versions, f"name = '{name}'")
        return sorted((v for v in found if "digest" in v.tags), key=lambda v: int(v.version))

    def aliases(self, name: str) -> dict[str, int]:
        return {alias: int(number) for alias, number in self._model(name).aliases.items()}

    def resolve(self, reference: str) -> ModelVersion:
        """`NAME`, `NAME@ALIAS` or `NAME/VERSION`. A bare name means its champion."""
        if not (match := re.fullmatch(r"([\w.-]+)(?:@([\w-]+)|/v?(\d{1,9}))?", reference)):
            raise EmbodiflowError(
                f"cannot read {reference!r}: write NAME, NAME@ALIAS or NAME/VERSION"
            )
        name, alias, number = match[1], match[2] or CHAMPION, match[3]
        try:
            if number:
                version = self.client.get_model_version(name, number)
            else:
                version = self.client.get_model_version_by_alias(name, alias)
        except MlflowException as error:
            if error.error_code not in _ABSENT:
                raise
            self._model(name)  # It may be the name that is wrong.
            missing = f"version {number}" if number else alias
            advice = "`embodiflow models` lists its versions, and `promote` or `rollback` picks one"
            raise AbsentError(f"{name} has no {missing}. {advice}.") from None
        if "digest" not in version.tags:
            raise EmbodiflowError(
                f"{name}/{version.version} was not registered by embodiflow, or has lost its tags. "
                f"To go back to one that was: embodiflow rollback {name}"
            )
        return version

    def find(self, name: str, number: int | None) -> ModelVersion | None:
        """Nothing, if the version has been deleted or is not one of ours."""
        with suppress(EmbodiflowError):
            return self.resolve(f"{name}/{number}")
        return None

    def tag(self, version: ModelVersion, key: str, value: str) -> None:
        self.client.set_model_version_tag(version.name, version.version, key, value)

    def artifact(self, version: ModelVersion, path: str) -> Path:
        """A file or folder of the version's run, downloaded once if it is not on this machine."""
        return files.fetch(self.workspace, version, path)

    def model_folder(self, version: ModelVersion) -> Path:
        """What the training stage wrote, checked against its digest."""
        folder = files.package(self.workspace, version)
        return folder / str(read_record(folder)["model"])

    def create(self, name: str, description: str) -> None:
        """A model that someone has made in MLflow's own pages is taken over."""
        with self.workspace.lock("registry"):
            with suppress(AbsentError):
                if "ledger" in self._model(name).tags:
                    return
            with unless_exists():
                tags = {"ledger": self._new_ledger(name)}
                self.client.create_registered_model(name, tags, description)
            if "ledger" not in self._model(name).tags:
                self.client.set_registered_model_tag(name, "ledger", tags["ledger"])

    def history(self, name: str) -> list[Event]:
        """Every move of the champion, oldest first."""
        return self._ledger(name).moves

    def state(self, name: str) -> State:
        """After finishing a move that was interrupted, and putting back a deleted alias."""
        ledger = self._ledger(name)
        if ledger.moves and (not ledger.is_applied or CHAMPION not in self.aliases(name)):
            applied = 0
            while applied < len(ledger.moves):  # A later move may set the alias before we do.
                self._apply(name, ledger)
                applied, ledger = len(ledger.moves), self._ledger(name)
        for number in {n for e in ledger.moves for n in (e.version, e.previous) if n}:
            if not ledger.marks(number) and (version := self.find(name, number)):
                ledger.keep_marks(number, marks(version))
        aliases = self.aliases(name)
        return State(name, ledger, aliases.get(CHAMPION), aliases.get(CHALLENGER))

    def move(self, state: State, event: Event) -> None:
        """Move the champion, unless it has moved since `state`."""
        state.ledger.add_move(event)
        self.state(state.name)

    def _apply(self, name: str, ledger: Ledger) -> None:
        last = ledger.moves[-1]
        if self.find(name, last.version):
            self.client.set_registered_model_alias(name, CHAMPION, str(last.version))
        if self.aliases(name).get(CHALLENGER) == last.version:
            self.client.delete_registered_model_alias(name, CHALLENGER)
        for number in (last.version, last.previous):
            if version := self.find(name, number):
                card = cards.with_history(version.description or "", number, ledger.moves)
                self.client.update_model_version(name, version.version, card)
        ledger.mark_applied()

    def _ledger(self, name: str) -> Ledger:
        if run_id := self._model(name).tags.get("ledger"):
            try:
                return Ledger(self.client, run_id)
            except MlflowException as error:
                if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                    raise
        # `mlflow gc` has erased it. The aliases still say which version is in service.
        self.client.set_registered_model_tag(name, "ledger", run_id := self._new_ledger(name))
        return Ledger(self.client, run_id)

    def _new_ledger(self, name: str) -> str:
        note = f"The history of {name} is in the parameters here. Keep this run."
        tags = {"mlflow.runName": f"history of {name}", "mlflow.note.content": note}
        run_id: str = self.client.create_run(self.experiment, tags=tags).info.run_id
        self.client.set_terminated(run_id)
        return run_id

    def _model(self, name: str) -> Any:
        try:
            return self.client.get_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
        known = self.names()
        advice = f"There are: {', '.join(known[:20])}" if known else "Train one: embodiflow run"
        raise AbsentError(f"no model called {name} is registered. {advice}")


def ancestors(registry: Registry, version: ModelVersion) -> Iterator[ModelVersion]:
    """Its parent, that version's parent and so on, as far as they are still registered."""
    by_digest = {each.tags["digest"]: each for each in reversed(registry.versions(version.name))}
    while parent := by_digest.pop(version.tags.get("parent", ""), None):
        yield (version := parent)


def _every(search: Callable[..., Any], *arguments: str) -> Iterator[Any]:
    """Every page of a listing. One may be empty and still have another after it."""
    yield from (page := search(*arguments))
    while page.token:
        yield from (page := search(*arguments, page_token=page.token))
