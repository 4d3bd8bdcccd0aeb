# The cluster. Secrets come from docker/.env and have no defaults: see docs/workers.md.

x-airflow: &airflow
  image: embodiflow-cpu
  pull_policy: never  # `init` builds it. Compose can refuse a tag that several services build.
  init: true
  restart: unless-stopped
  depends_on:
    init: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

x-environment: &environment
  LISTEN: 0.0.0.0  # Inside a container. Only the ports below are published, and on loopback.
  # Docker may hand every container a proxy, which cannot reach the others.
  no_proxy: &direct localhost,127.0.0.1,api-server,mlflow,${NO_PROXY:-}
  NO_PROXY: *direct
  EMBODIFLOW_GIT_REMOTE: ${EMBODIFLOW_GIT_REMOTE:?the git remote of the workspace}
  EMBODIFLOW_BRANCH: ${EMBODIFLOW_BRANCH:-}
  EMBODIFLOW_MLFLOW_PAGES: ${EMBODIFLOW_MLFLOW_PAGES:-http://127.0.0.1:5000}  # As a browser sees it.
  EMBODIFLOW_FOLDER: ${EMBODIFLOW_FOLDER:-}
  EMBODIFLOW_WEBHOOK: ${EMBODIFLOW_WEBHOOK:-}
  GPUS: ${GPUS:-1}
  AIRFLOW__API__SECRET_KEY: ${AIRFLOW_SECRET:?a random secret}
  AIRFLOW__API_AUTH__JWT_SECRET: ${AIRFLOW_JWT_SECRET:?a random secret}
  AIRFLOW__CELERY__BROKER_URL: redis://:${REDIS_PASSWORD:?a random password}@redis:6379/0
  AIRFLOW__CORE__EXECUTION_API_SERVER_URL: http://api-server:8080/execution/
  AIRFLOW__CORE__FERNET_KEY: ${AIRFLOW_FERNET_KEY:?32 random bytes in base64}
  AIRFLOW__CORE__HOSTNAME_CALLABLE: airflow.utils.net.get_host_ip_address
  AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: postgresql+psycopg2://postgres:${POSTGRES_PASSWORD:?a random password}@postgres/airflow

# A variable with no value is passed on only if it is set.
x-s3: &s3
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_DEFAULT_REGION:
  AWS_ENDPOINT_URL:

x-worker-environment: &worker-environment
  <<: [*environment, *s3]
  HF_TOKEN:
  MLFLOW_TRACKING_URI: http://mlflow:5000
  MLFLOW_TRACKING_USERNAME: admin
  MLFLOW_TRACKING_PASSWORD: ${MLFLOW_PASSWORD:?a random password}

x-health: &health
  interval: 30s
  timeout: 20s
  retries: 5
  start_period: 60s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a random password}
      POSTGRES_DB: airflow
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./databases.sql:/docker-entrypoint-initdb.d/databases.sql:ro
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]

  redis:
    image: redis:8
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?a random password}
    command: [sh, -c, 'exec redis-server --requirepass "$$REDISCLI_AUTH"']
    healthcheck:
      <<: *health
      interval: 5s
      test: [CMD, redis-cli, ping]

  mlflow:
    <<: *airflow
    entrypoint: [/opt/embodiflow/mlflow/serve.sh]
    environment:
      <<: *s3
      LISTEN: 0.0.0.0
      MLFLOW_ARTIFACTS:
      MLFLOW_AUTH_ADMIN_PASSWORD: ${MLFLOW_PASSWORD:?a random password}
      MLFLOW_DATABASE: postgresql+psycopg2://postgres:${POSTGRES_PASSWORD:?a random password}@postgres/mlflow
      MLFLOW_FLASK_SERVER_SECRET_KEY: ${MLFLOW_SECRET:?a random secret}
    ports: ["127.0.0.1:5000:5000"]
    volumes: ["mlflow:/state"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, "http://127.0.0.1:5000/health"]

  init:
    <<: *airflow
    build: {context: .., dockerfile: docker/Dockerfile, target: cpu}
    pull_policy: build
    command: [init]
    restart: "no"
    environment:
      <<: *environment
      CPU_WORKERS: ${CPU_WORKERS:-1}
    depends_on:
      postgres: {condition: service_healthy}

  api-server:
    <<: *airflow
    command: [api-server]
    environment:
      <<: *environment
      AIRFLOW_PASSWORD: ${AIRFLOW_PASSWORD:?a random password}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, "http://127.0.0.1:8080/api/v2/version"]

  scheduler:
    <<: *airflow
    command: [scheduler]
    environment: *environment
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, SchedulerJob, --local]

  dag-processor:
    <<: *airflow
    command: [dag-processor]
    environment: *environment
    healthcheck:
      <<: *health
      test: [CMD, airflow, jobs, check, --job-type, DagProcessorJob, --local]

  cpu-worker:
    <<: *airflow
    command: [cpu-worker]
    environment: *worker-environment
    volumes: ["cpu-worker:/state"]
    deploy:
      replicas: ${CPU_WORKERS:-1}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --timeout 10 --destination cpu@$$HOSTNAME"]

  gpu-worker:
    <<: *airflow
    image: embodiflow-cuda
    build: {context: .., dockerfile: docker/Dockerfile, target: cuda}
    pull_policy: build
    command: [gpu-worker]
    environment: *worker-environment
    volumes: ["gpu-worker:/state"]  # It holds the locks by which the workers divide the GPUs.
    shm_size: 2gb
    deploy:
      replicas: ${GPUS:-1}
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "celery --app airflow.providers.celery.executors.celery_executor.app inspect ping --timeout 10 --destination gpu@$$HOSTNAME"]

volumes:
  postgres:
  mlflow:
  cpu-worker:
  gpu-worker:
