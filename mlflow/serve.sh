#!/usr/bin/env bash
# The cluster's tracking server. It refuses anonymous calls, and proxies artifacts so that
# clients need no access to where they are kept.
set -euo pipefail
: "${MLFLOW_DATABASE:?}" "${MLFLOW_AUTH_ADMIN_PASSWORD:?}" "${MLFLOW_FLASK_SERVER_SECRET_KEY:?}"
port=${MLFLOW_PORT:-5000}

export MLFLOW_AUTH_CONFIG_PATH="$(dirname "$0")/auth.ini"
export MLFLOW_BACKEND_STORE_URI=$MLFLOW_DATABASE  # Not an argument, which `ps` would show.
export MLFLOW_DISABLE_TELEMETRY=true
export MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false MLFLOW_ENABLE_AI_GATEWAY=false

# Users and artifacts are kept in the working folder.
exec mlflow server --app-name basic-auth --workers "${MLFLOW_WORKERS:-2}" \
  --host "${LISTEN:-127.0.0.1}" --port "$port" \
  --allowed-hosts "mlflow:$port,localhost:$port,127.0.0.1:$port${MLFLOW_PUBLIC_HOST:+,$MLFLOW_PUBLIC_HOST}" \
  --artifacts-destination "${MLFLOW_ARTIFACTS:-$PWD/artifacts}"
