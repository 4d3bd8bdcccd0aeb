"""The model registry: versions, aliases, and the history of each champion.

MLflow cannot compare and swap an alias, but a run's parameter can be written only once. Each model
therefore has a ledger run, whose parameter n is its nth event. Writing that parameter is what
makes a move happen, and the alias follows. Of two racing moves exactly one wins, with no lock
that a killed process could leave behind.
"""

import getpass
import json
import os
import re
import uuid
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from mlflow import MlflowException
from mlflow.artifacts import download_artifacts
from mlflow.entities.model_registry import ModelVersion
from mlflow.utils.file_utils import local_file_uri_to_path

from embodiflow.errors import EmbodiflowError
from embodiflow.ops.release.tracking import artifact_uri, connect, unless_exists
from embodiflow.ops.system.paths import Workspace

CHAMPION, CHALLENGER = "champion", "challenger"


class ConflictError(EmbodiflowError):
    pass


def current_user() -> str:
    return os.environ.get("MLFLOW_TRACKING_USERNAME") or getpass.getuser()


@dataclass(frozen=True)
class Event:
    action: Literal["promoted", "rolled back"]
    version: int
    previous: int | None
    by: str
    reason: str
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))


class Registry:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.client, self.experiment = connect(workspace)

    def names(self) -> list[str]:
        return [
            model.name for model in self.client.search_registered_models() if "ledger" in model.tags
        ]

    def versions(self, name: str) -> list[ModelVersion]:
        """Those that embodiflow registered, oldest first."""
        if not re.fullmatch(r"[\w.-]+", name):
            raise EmbodiflowError(f"{name!r} is not a model's name")
        found: list[ModelVersion] = []
        token = None
        while page := self.client.search_model_versions(f"name = '{name}'", page_token=token):
            found += (version for version in page if "digest" in version.tags)
            if not (token := page.token):
                break
        return sorted(found, key=lambda version: int(version.version))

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
                return self.client.get_model_version(name, number)
            return self.client.get_model_version_by_alias(name, alias)
        except MlflowException as error:
            if error.error_code not in ("RESOURCE_DOES_NOT_EXIST", "INVALID_PARAMETER_VALUE"):
                raise
        self._model(name)  # It may be the name that is wrong.
        missing = f"version {number}" if number else alias
        raise EmbodiflowError(f"{name} has no {missing}. `embodiflow models` lists its versions.")

    def artifact(self, version: ModelVersion, path: str) -> Path:
        """A file or folder of the version's run, downloaded once if it is not on this machine."""
        source = artifact_uri(self.workspace, str(version.source))
        uri = f"{source.removesuffix('/model')}/{path}"
        if uri.startswith("file:"):
            return Path(local_file_uri_to_path(uri))
        target = self.workspace.home / "models" / str(version.run_id) / path
        with self.workspace.lock(f"download-{version.run_id}"):
            if not target.exists():
                partial = str(target.with_name("partial"))
                fetched = download_artifacts(
                    uri, dst_path=partial, tracking_uri=self.client.tracking_uri
                )
                Path(fetched).rename(target)
        return target

    def model_folder(self, version: ModelVersion) -> Path:
        return self.artifact(version, "model/artifacts/model")

    def create(self, name: str, description: str) -> None:
        if name not in self.names():
            note = f"Each move of the champion of {name} is a parameter here. Keep this run."
            tags = {"mlflow.runName": f"history of {name}", "mlflow.note.content": note}
            ledger = self.client.create_run(self.experiment, tags=tags).info.run_id
            self.client.set_terminated(ledger)
            with unless_exists():
                self.client.create_registered_model(name, {"ledger": ledger}, description)

    def history(self, name: str) -> list[Event]:
        """Every move of the champion, oldest first."""
        return self._ledger(name)[0]

    def state(self, name: str) -> tuple[list[Event], int | None]:
        """The history and the champion, after finishing a move that was interrupted."""
        events, applied = self._ledger(name)
        while applied < len(events):
            applied, ledger = len(events), self._model(name).tags["ledger"]
            self.client.set_registered_model_alias(name, CHAMPION, str(events[-1].version))
            if self.aliases(name).get(CHALLENGER) == events[-1].version:
                self.client.delete_registered_model_alias(name, CHALLENGER)
            self.client.set_tag(ledger, "applied", applied)
            events, _ = self._ledger(name)  # A later move may have set the alias before we did.
        return events, self.aliases(name).get(CHAMPION)

    def move(self, name: str, after: list[Event], event: Event) -> None:
        """Move the champion, unless the history has grown beyond `after`."""
        record = json.dumps({**asdict(event), "id": uuid.uuid4().hex}, ensure_ascii=False)
        try:
            self.client.log_param(self._model(name).tags["ledger"], f"{len(after):06}", record)
        except MlflowException:
            if len(self.history(name)) == len(after):
                raise
            raise ConflictError(f"the champion of {name} was moved meanwhile; try again") from None
        self.state(name)

    def _ledger(self, name: str) -> tuple[list[Event], int]:
        run = self.client.get_run(self._model(name).tags["ledger"])
        if run.info.lifecycle_stage == "deleted":  # By someone tidying up. It would take no moves.
            self.client.restore_run(run.info.run_id)
        data = run.data
        records = (json.loads(record) for _, record in sorted(data.params.items()))
        events = [Event(**{k: v for k, v in record.items() if k != "id"}) for record in records]
        return events, int(data.tags.get("applied", 0))

    def _model(self, name: str) -> Any:
        try:
            return self.client.get_registered_model(name)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
        known = self.names()
        advice = f"There are: {', '.join(known)}" if known else "Train one: embodiflow run"
        raise EmbodiflowError(f"no model called {name} is registered. {advice}")
