# shellcheck shell=bash
# One scripted HTTP server (see mock_http.py) for all the tests of a file. Load it after `common`.

setup_file() {
    export MOCK=$BATS_FILE_TMPDIR/mock
    python3 "$ROOT/tests/support/mock_http.py" "$MOCK".{json,log,port} >"$MOCK.out" 2>&1 3>&- &
    export MOCK_PID=$!
    eventually test -s "$MOCK.port"
    MOCK_URL=http://127.0.0.1:$(<"$MOCK.port")
    export MOCK_URL
}

teardown_file() { kill "$MOCK_PID"; }

# replies REPLY...: starts a new script, and forgets the requests so far.
replies() {
    local IFS=,
    echo "[$*]" >"$MOCK.json"
    : >"$MOCK.log"
}

# requests FILTER: runs jq on the list of requests.
requests() { jq -scr "$1" "$MOCK.log"; }
