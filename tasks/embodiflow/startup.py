"""Starting and ending a command quickly."""

import atexit
import gc


def spare_the_collector() -> None:
    """Importing torch and MLflow makes a million lasting objects, which need no going through."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
