# Two images: `--target cpu` for everything but training, and `--target cuda` for GPU workers.

FROM python:3.11-slim-bookworm AS base
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 embodiflow \
    && install --directory --owner embodiflow /state
ENV AIRFLOW_HOME=/state/airflow EMBODIFLOW_HOME=/state/embodiflow HF_HOME=/state/huggingface \
    PIP_NO_CACHE_DIR=1
COPY constraints.txt /opt/embodiflow/

FROM base AS cpu
# On Linux, the default build of torch brings gigabytes of CUDA libraries. This image never loads
# them, but stays on that build unless TORCH names a wheel of a CPU build.
ARG TORCH=torch
RUN pip install --constraint /opt/embodiflow/constraints.txt "$TORCH"
COPY . /opt/embodiflow
RUN pip install --constraint /opt/embodiflow/constraints.txt '/opt/embodiflow[cluster]'
ENV CUDA_VISIBLE_DEVICES=""
USER embodiflow
WORKDIR /state
ENTRYPOINT ["/opt/embodiflow/docker/start.sh"]

FROM base AS cuda
# torch's own wheels carry CUDA and cuDNN, and the NVIDIA container runtime supplies the driver.
RUN pip install --constraint /opt/embodiflow/constraints.txt torch
COPY . /opt/embodiflow
RUN pip install --constraint /opt/embodiflow/constraints.txt '/opt/embodiflow[cluster]'
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER embodiflow
WORKDIR /state
ENTRYPOINT ["/opt/embodiflow/docker/start.sh"]
