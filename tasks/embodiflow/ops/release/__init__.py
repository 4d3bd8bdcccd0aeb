"""MLflow: runs, registered versions, their history and the gate."""
