# Sourced by the other scripts. `use_venv [EXTRA]` puts the checkout's .venv on PATH, after
# installing keyx and that extra into it if they are missing or their pins have changed.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
venv=$root/.venv

use_venv() {
    local extra=${1:-} stamp wanted
    stamp=$venv/keyx${extra:+-$extra}.stamp
    wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
    if ! is_current; then
        (
            # Two first runs at once would install over each other.
            if command -v flock >/dev/null; then flock 9; fi
            is_current || install_keyx
        ) 9<"$root/pyproject.toml" </dev/null >&2
    fi
    export PATH=$venv/bin:$PATH
}

is_current() {
    [[ -x $venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]]
}

install_keyx() {
    echo "Setting up $venv. This takes a few minutes, once."
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        local python
        python=$(find_python) || fail "Python 3.11 or newer was not found. Install it, or set PYTHON to it."
        "$python" -m venv "$venv" || fail "$python cannot make $venv. On Debian, install python3-venv."
    fi
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint constraints.txt --editable ".${extra:+[$extra]}") ||
        fail "pip could not install keyx into $venv. Its messages are above."
    # pip compiles the dependencies but not the checkout, and Python may be told not to.
    "$venv/bin/python" -m compileall -q "$root/keyx_spark" || true
    echo "$wanted" | tee "$venv/keyx.stamp" >"$stamp"
}

find_python() {
    local name
    for name in ${PYTHON:+"$PYTHON"} python3 python3.13 python3.12 python3.11 python; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    return 1
}

fail() {
    echo "keyx: $1" >&2
    exit 2
}
