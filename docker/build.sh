#!/usr/bin/env bash
# Builds embodiflow-cpu and embodiflow-cuda with buildah, which needs no daemon.
#   TORCH  what pip installs as torch: a requirement, a URL, or a wheel on this machine
#   BASE   an image to use in place of the Dockerfile's base, or `debootstrap` to make one here
set -euo pipefail
project=$(dirname "$0")/..
export BUILDAH_ISOLATION=${BUILDAH_ISOLATION:-chroot}
STAND_IN=localhost/embodiflow-base
LIBRARIES=libexpat1,libffi8,libncursesw6,libreadline8,libsqlite3-0,libssl3  # Those that Python uses.

# For a machine that can pull no image: the same release of Debian from its packages, and a copy of
# this machine's Python. It trusts this machine's certificates. Its pip compiles no bytecode.
make_stand_in() {
  local certificates=/etc/ssl/certs/ca-certificates.crt container root python
  container=$(buildah from scratch)
  trap "buildah rm $container >/dev/null" EXIT
  root=$(buildah mount "$container")
  debootstrap --variant=minbase --include="ca-certificates,netbase,tzdata,$LIBRARIES" bookworm "$root"
  python=$("$project/.venv/bin/python" -c 'import sys; print(sys.base_prefix)')
  tar --create --directory "$python" --exclude 'site-packages/*' --exclude 'bin/pip*' bin include lib |
    tar --extract --directory "$root/usr/local"
  chroot "$root" sh -c 'ldconfig && /usr/local/bin/python -m ensurepip --default-pip && apt-get clean'
  cp "$certificates" "$root/etc/host.crt"
  buildah config --env PIP_CERT=/etc/host.crt --env PIP_COMPILE=false "$container"
  buildah commit "$container" "$STAND_IN"
}

options=(--layers --file "$project/docker/Dockerfile")
if [ "${BASE:-}" = debootstrap ]; then
  buildah inspect --type image "$STAND_IN" >/dev/null 2>&1 || make_stand_in
  options+=(--from "$STAND_IN" --pull-never)
elif [ -n "${BASE:-}" ]; then
  options+=(--from "$BASE")
fi
if [ -f "${TORCH:-}" ]; then
  wheel=/mnt/$(basename "$TORCH")
  options+=(--volume "$(realpath "$TORCH"):$wheel:ro" --build-arg "TORCH=$wheel")
elif [ -n "${TORCH:-}" ]; then
  options+=(--build-arg "TORCH=$TORCH")
fi

for target in cpu cuda; do
  buildah build "${options[@]}" --target "$target" --tag "embodiflow-$target" "$project"
done
