#!/usr/bin/env bash
# Starts one part of the cluster's Airflow. The compose file and `make test-cluster` both use it.
set -euo pipefail
: "${EMBODIFLOW_GIT_REMOTE:?}" "${AIRFLOW_HOME:?}" "${AIRFLOW__API_AUTH__JWT_SECRET:?}"
mkdir -p "$AIRFLOW_HOME"

export AIRFLOW__CORE__EXECUTOR=CeleryExecutor AIRFLOW__CORE__LOAD_EXAMPLES=false
# Redis hands a task out again after this long, so it exceeds the largest workers.timeout_hours.
export AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT=604800
# Every part clones the DAGs for itself.
export AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_STORAGE_PATH=$AIRFLOW_HOME/bundles
AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST=$(python - <<'PYTHON'
import json, os
source = {
    "repo_url": os.environ["EMBODIFLOW_GIT_REMOTE"],
    "tracking_ref": os.environ.get("EMBODIFLOW_BRANCH", "main"),
    "subdir": os.path.join(os.environ.get("EMBODIFLOW_FOLDER", ""), "dags"),
    "prune_dotgit_folder": False,
    "refresh_interval": 60,
}
classpath = "airflow.providers.git.bundles.git.GitDagBundle"
print(json.dumps([{"name": "workspace", "classpath": classpath, "kwargs": source}]))
PYTHON
)
export AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST

# A worker's log server lets Airflow's pages show its logs. It listens on every interface, so it
# runs only where that has been asked for: inside the containers.
[ "${LISTEN:-127.0.0.1}" = 127.0.0.1 ] && logs=--skip-serve-logs || logs=

case $1 in
  init)
    airflow db migrate
    airflow pools set default_pool $((2 * ${CPU_WORKERS:-1})) "Two tasks on each CPU worker"
    exec airflow pools set gpu "${GPUS:-1}" "Stages that train or run a model" ;;
  api-server)
    export AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS=admin:admin
    export AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE=$AIRFLOW_HOME/passwords.json
    (umask 077; python -c 'import json, os; print(json.dumps({"admin": os.environ["AIRFLOW_PASSWORD"]}))' \
      >"$AIRFLOW_HOME/passwords.json")
    exec airflow api-server --host "${LISTEN:-127.0.0.1}" ;;
  scheduler) exec airflow scheduler --skip-serve-logs ;;
  dag-processor) exec airflow dag-processor ;;
  cpu-worker) exec airflow celery worker $logs --queues default --concurrency 2 --celery-hostname cpu@%h ;;
  gpu-worker) exec airflow celery worker $logs --queues gpu --concurrency 1 --celery-hostname gpu@%h ;;
  *) echo "unknown part: $1" >&2; exit 2 ;;
esac
