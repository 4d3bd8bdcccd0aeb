# Two images: `--target cuda` for GPU workers, and `--target cpu` for every other part.
# They share all their layers, unless they are built with different values of TORCH.

FROM python:3.14-slim-bookworm AS installed
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl git openssh-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 1000 embodiflow \
    && install --directory --owner embodiflow /state
ENV AIRFLOW_HOME=/state/airflow EMBODIFLOW_HOME=/state/embodiflow HF_HOME=/state/huggingface \
    PIP_NO_CACHE_DIR=1

# The libraries come first, so that a change to embodiflow's own code does not install them again.
# The default build of torch carries gigabytes of CUDA. TORCH can name a CPU build's wheel instead.
ARG TORCH=torch
COPY constraints.txt pyproject.toml /opt/embodiflow/
RUN cd /opt/embodiflow \
    && python -c "import tomllib; p = tomllib.load(open('pyproject.toml', 'rb'))['project']; \
print(*p['dependencies'], *p['optional-dependencies']['cluster'], sep='\n')" > requirements.txt \
    && pip install --constraint constraints.txt --requirement requirements.txt "$TORCH"
COPY . /opt/embodiflow
RUN pip install --no-deps /opt/embodiflow && pip check

USER embodiflow
WORKDIR /state
ENTRYPOINT ["/opt/embodiflow/docker/start.sh"]

FROM installed AS cpu
ENV CUDA_VISIBLE_DEVICES=""

FROM installed AS cuda
# The NVIDIA container runtime supplies the driver.
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
