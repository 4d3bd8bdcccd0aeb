"""The script that MLflow stores with each version, and runs to load it."""

import sys
import uuid
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from mlflow.models import set_model
from mlflow.pyfunc.model import PythonModel


class Model(PythonModel):
    _skip_type_hint_validation = True  # The signature in MLmodel describes the input.

    def load_context(self, context: Any) -> None:
        folder = Path(context.artifacts["model"]).parents[1]
        # Under a name of its own, since this program may have another release as `embodiflow`.
        package = ModuleType(f"embodiflow_{uuid.uuid4().hex}")
        package.__path__ = [str(folder / "code" / "embodiflow")]
        sys.modules[package.__name__] = package
        client = import_module(f"{package.__name__}.hosting.client")
        if problem := client.damage(folder):
            raise OSError(f"the model in {folder} is damaged: {problem}")
        self._model = client.Hosted(folder).loaded()

    # Given a type for the input, MLflow would try to make the signature from it.
    def predict(self, context, model_input, params=None):  # type: ignore[no-untyped-def]
        return self._model.predict_frame(model_input)


set_model(Model())
