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
