"""Airflow: the DAGs, their tasks, and its set-up."""
