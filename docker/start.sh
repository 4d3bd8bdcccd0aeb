#!/usr/bin/env bash
# Starts one part of the cluster's Airflow. The compose file and `make test-cluster` both use it.
set -euo pipefail
: "${EMBODIFLOW_GIT_REMOTE:?}" "${AIRFLOW_HOME:?}" "${AIRFLOW__API_AUTH__JWT_SECRET:?}"
part=${1:-} gpus=${GPUS:-1}
[[ $gpus =~ ^(0|[1-9][0-9]*)$ ]] || { echo "GPUS is '$gpus', which is not a count" >&2; exit 2; }
mkdir -p "$AIRFLOW_HOME"

# The parts that read the DAGs and those that train have to agree on one branch.
if [[ -z ${EMBODIFLOW_BRANCH:-} && $part =~ ^(dag-processor|cpu-worker|gpu-worker)$ ]]; then
  EMBODIFLOW_BRANCH=$(git ls-remote --symref -- "$EMBODIFLOW_GIT_REMOTE" HEAD |
    sed -n 's|^ref: refs/heads/\(.*\)\tHEAD$|\1|p')
  export EMBODIFLOW_BRANCH=${EMBODIFLOW_BRANCH:?the git remote has no default branch, so name one}
fi

export AIRFLOW__CORE__EXECUTOR=CeleryExecutor AIRFLOW__CORE__LOAD_EXAMPLES=false
# Redis hands a task out again after this long, so it exceeds the largest workers.timeout_hours.
export AIRFLOW__CELERY_BROKER_TRANSPORT_OPTIONS__VISIBILITY_TIMEOUT=604800
# On a busy host, the API server's first answer to a task takes far longer than the default 5 s.
export AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT=60
# Each of those parts clones the DAGs for itself.
export AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_STORAGE_PATH=$AIRFLOW_HOME/bundles
AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST=$(python - <<'PYTHON'
import json, os
source = {
    "repo_url": os.environ["EMBODIFLOW_GIT_REMOTE"],
    "tracking_ref": os.environ.get("EMBODIFLOW_BRANCH") or "HEAD",
    "subdir": os.path.join(os.environ.get("EMBODIFLOW_FOLDER", ""), "dags"),
    "prune_dotgit_folder": False,
    "refresh_interval": 60,
}
classpath = "airflow.providers.git.bundles.git.GitDagBundle"
print(json.dumps([{"name": "workspace", "classpath": classpath, "kwargs": source}]))
PYTHON
)
export AIRFLOW__DAG_PROCESSOR__DAG_BUNDLE_CONFIG_LIST

worker() {  # NAME QUEUES TASKS
  # A worker's log server lets Airflow's pages show its logs. It listens on every interface, so it
  # runs only where that has been asked for: inside the containers.
  [ "${LISTEN:-127.0.0.1}" = 127.0.0.1 ] && logs=--skip-serve-logs || logs=
  exec airflow celery worker $logs --celery-hostname "$1@%h" --queues "$2" --concurrency "$3"
}

case $part in
  init)
    airflow db migrate
    airflow pools set default_pool $((2 * ${CPU_WORKERS:-1})) "Two tasks on each CPU worker"
    exec airflow pools set gpu $((gpus ? gpus : 1)) "Stages that train or run a model" ;;
  api-server)
    export AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS=admin:admin
    export AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE=$AIRFLOW_HOME/passwords.json
    (umask 077; python -c 'import json, os; print(json.dumps({"admin": os.environ["AIRFLOW_PASSWORD"]}))' \
      >"$AIRFLOW_HOME/passwords.json")
    exec airflow api-server --host "${LISTEN:-127.0.0.1}" ;;
  scheduler) exec airflow scheduler --skip-serve-logs ;;
  dag-processor) exec airflow dag-processor ;;
  cpu-worker)  # In a cluster without GPUs, it trains too.
    if ((gpus)); then worker cpu default 2; else worker cpu default,gpu 3; fi ;;
  gpu-worker)
    if ((gpus)); then
      export EMBODIFLOW_GPU_SLOTS=$gpus EMBODIFLOW_NEEDS_GPU=1
      python -m embodiflow.ops.system.gpus
    fi
    worker gpu gpu 1 ;;
  *) echo "unknown part: $part" >&2; exit 2 ;;
esac
