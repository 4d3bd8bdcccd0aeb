"""Everything that touches Airflow, DVC or MLflow."""
