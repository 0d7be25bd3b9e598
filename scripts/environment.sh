# Sourced by the other scripts.
set -eu
root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
venv="$root/.venv"

new_enough_python() {
  for python in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return; fi
  done
  echo "Tokenflip needs Python 3.11 or newer: https://www.python.org/downloads/" >&2
  exit 1
}

# python_environment [EXTRA]: makes .venv, and installs into it whenever pyproject.toml has changed.
python_environment() {
  stamp="$venv/installed-${1:-base}"
  if cmp -s "$root/pyproject.toml" "$stamp"; then return; fi
  echo "Installing Tokenflip's Python packages into .venv…" >&2
  if [ ! -x "$venv/bin/pip" ]; then
    new_enough_python
    "$python" -m venv "$venv"
  fi
  "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2
  cp "$root/pyproject.toml" "$stamp"
}

# system_packages COMMAND:PACKAGE...: installs Debian's package for each missing command.
system_packages() {
  missing=""
  for pair in "$@"; do
    command -v "${pair%%:*}" >/dev/null || missing="$missing ${pair#*:}"
  done
  if [ -n "$missing" ]; then install_packages "${missing# }"; fi
}

# install_packages NAMES: installs those Debian packages, or says how.
install_packages() {
  install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $1"
  if ! command -v apt-get >/dev/null; then
    echo "Install these with your package manager (these are Debian's names), then run this again: $1" >&2
    exit 1
  elif [ "$(id -u)" = 0 ]; then
    sh -c "$install" >&2
  elif sudo -n true 2>/dev/null; then
    sudo sh -c "$install" >&2
  else
    printf 'Some tools are missing. Run this, then try again:\n  sudo sh -c "%s"\n' "$install" >&2
    exit 1
  fi
}

# node_modules FOLDER: installs that folder's locked npm packages whenever its lock file has changed.
node_modules() {
  if cmp -s "$1/package-lock.json" "$1/node_modules/installed"; then return; fi
  (cd "$1" && npm ci --no-audit --no-fund >&2 && cp package-lock.json node_modules/installed)
}
