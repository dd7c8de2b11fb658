# Sourced by the other scripts, which set $root.

# prepare_venv EXTRAS [FOLDER]: makes .venv and installs the project in it, unless that is done.
prepare_venv() {
    venv=$root/${2:-.venv}
    if [ ! -x "$venv/bin/python" ] || [ ! -x "$venv/bin/pip" ]; then
        python=$(find_python)
        "$python" -m venv "$venv"
    fi
    # An editable install holds the checkout's path, so a moved checkout is installed again.
    wanted="$root $(cksum <"$root/pyproject.toml")"
    stamp=$venv/installed${1:+-$1}
    if [ "$(cat "$stamp" 2>/dev/null)" != "$wanted" ]; then
        echo "Installing courriel in $venv" >&2
        "$venv/bin/python" -m pip install --quiet --editable "$root${1:+[$1]}"
        "$venv/bin/python" -m compileall -q "$root/engine" "$root/worker" "$root/studio"
        echo "$wanted" | tee "$stamp" >"$venv/installed"
    fi
    PATH=$venv/bin:$PATH
}

find_python() {
    for name in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11 python}; do
        if "$name" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return
        fi
    done
    echo "Python 3.11 or later is needed. Install it, or name it: PYTHON=/path/to/python3" >&2
    return 1
}
