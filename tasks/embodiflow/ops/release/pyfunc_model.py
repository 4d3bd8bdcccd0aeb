"""The script that MLflow stores with each version, and runs to load it."""

from pathlib import Path
from typing import Any

from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel

from embodiflow.learning.manifest import read_manifest
from embodiflow.stages.catalog import KINDS


class Model(PythonModel):
    _skip_type_hint_validation = True  # The signature in MLmodel describes the input.

    def load_context(self, context: Any) -> None:
        folder = Path(context.artifacts["model"])
        self._kind = KINDS[read_manifest(folder)["model"]]
        self._model = self._kind.load(folder)

    def predict(self, context: Any, model_input: Any, params: Any = None) -> Any:
        return self._kind.predict(self._model, model_input)


set_model(Model())
