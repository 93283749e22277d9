# shellcheck shell=bash
# What all the scripts share: paths, messages, and installing what is missing.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
# shellcheck disable=SC2034  # read by the scripts that source this file
build_dir=$(realpath -m "${BUILD_DIR:-$root/build}")
deps_dir=$root/.deps

say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf '%s: %s\n' "${0##*/}" "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# The comment that follows the first line of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }

wrong_usage() {
  printf '%s: %s\n\n' "${0##*/}" "$*" >&2
  usage >&2
  exit 2
}

apt_get() {
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 "$@"
}

can_use_apt() { have apt-get && { ((EUID == 0)) || have sudo; }; }

apt_update_once() {
  # One unreachable third-party source must not stop an install that does not need it.
  [[ -n ${apt_updated-} ]] || apt_get update || true
  apt_updated=1
}

apt_install() {
  (($# > 0)) || return 0
  can_use_apt || die "these Debian packages, or their like, must be installed first: $*"
  say "Installing $*"
  apt_update_once
  apt_get install -y --no-install-recommends "$@" >/dev/null ||
    die "apt-get could not install: $*"
}

# pip_install DIRECTORY REQUIREMENT...
pip_install() {
  local directory=$1
  shift
  python3 -m pip --version &>/dev/null || apt_install python3-pip ca-certificates
  say "Fetching $*"
  rm -rf "$directory.partial"
  mkdir -p "$deps_dir"
  PIP_ROOT_USER_ACTION=ignore PIP_USER=0 python3 -m pip install --quiet --no-deps --no-compile \
    --disable-pip-version-check --only-binary=:all: --target "$directory.partial" "$@" ||
    die "pip could not install: $*"
  rm -rf "$directory"
  mv "$directory.partial" "$directory"
}

# As many as there are cores, and 1.5 GiB of memory for each.
job_count() {
  local cores fit
  cores=$(nproc)
  fit=$(awk '/^MemAvailable:/ { print int($2 / 1572864) }' /proc/meminfo)
  echo $((fit < 1 ? 1 : fit < cores ? fit : cores))
}
