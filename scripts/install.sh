#!/bin/sh
# Install littlefox and the extra named by $1 into .venv, on the Python of .python-version. Any python3 can start it.
set -eu
cd "$(dirname "$0")/.."
root=$PWD
version=$(cat .python-version)

fail() {
    echo "error: $1" >&2
    exit 1
}

# From another directory, because pyenv would refuse to run python3 for a .python-version that it lacks.
run_python() (cd / && "${PYTHON:-python3}" "$@")

if ! uv=$(command -v uv); then
    uv=$root/.uv/bin/uv
    [ -x "$uv" ] || { run_python -m venv "$root/.uv" && .uv/bin/python -m pip install --quiet uv; } >/dev/null 2>&1 ||
        fail "pip could not install uv; install uv and Python $version, then run make again"
fi

# uv does not read pip's configuration, which is where a closed network names its package mirror.
mirror=${PIP_INDEX_URL:-$(run_python -m pip config list 2>/dev/null | sed -n "s/.*\.index-url='\(.*\)'/\1/p" | tail -n 1)}
[ -z "$mirror" ] || export UV_DEFAULT_INDEX="${UV_DEFAULT_INDEX:-$mirror}"

if ! .venv/bin/python --version 2>/dev/null | grep -q " $version\."; then
    "$uv" venv --clear --seed --python "$version" .venv >/dev/null 2>&1 ||
        fail "Python $version was not found and could not be downloaded; install Python $version, then run make again"
fi

export UV_COMPILE_BYTECODE="${UV_COMPILE_BYTECODE:-1}"
"$uv" pip install --quiet --python .venv --constraint requirements.lock --editable ".[$1]"
