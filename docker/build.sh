#!/usr/bin/env bash
# Builds embodiflow-cpu and embodiflow-cuda with buildah, which needs no daemon.
#   TORCH  what pip installs as torch: a requirement, a URL, or a wheel on this machine
#   BASE   an image to use in place of the Dockerfile's base, or `debootstrap` to make one here
set -euo pipefail
project=$(dirname "$0")/..
export BUILDAH_ISOLATION=${BUILDAH_ISOLATION:-chroot}
STAND_IN=localhost/embodiflow-base

# For a machine that can pull no image: the same releases of Debian and Python, from Debian's
# packages. It trusts this machine's certificates. To build quickly, its pip compiles no bytecode.
make_stand_in() {
  local certificates=/etc/ssl/certs/ca-certificates.crt container root
  container=$(buildah from scratch)
  trap "buildah rm $container >/dev/null" EXIT
  root=$(buildah mount "$container")
  debootstrap --variant=minbase --include=ca-certificates,netbase,python3-venv,tzdata bookworm "$root"
  chroot "$root" sh -c 'python3 -m venv /usr/local && apt-get clean'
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
