#!/usr/bin/env bats
# The first release, built from this repository's history, gives way to today's under a running host.
load ../support/common
load ../support/audit
load ../support/hosts

FIRST_RELEASE=5063916

# build_release FOLDER: leaves its executables in FOLDER/bin.
build_release() {
    mkdir -p "$1/source" &&
        git -C "$ROOT" archive -o "$1/source.tar" "$FIRST_RELEASE" &&
        tar -xf "$1/source.tar" -C "$1/source" &&
        MAKEFLAGS='' make -s -j2 -C "$1/source" BUILD=build CFLAGS=-O0 install PREFIX="$1" >/dev/null &&
        rm -rf "$1/source" "$1/source.tar"
}

setup() {
    common_setup
    OLD=$(install_once "$TOOLS/hooktally-$FIRST_RELEASE" build_release "$TOOLS/hooktally-$FIRST_RELEASE")/bin
    PREFIX=$HOME/.local STORE=$HOME/store
    mkdir -p "$PREFIX" "$STORE"
    cp -R "$OLD" "$PREFIX"
    PATH=$PREFIX/bin:$PATH
}

teardown() {
    touch "$HOME/upgraded"
    [[ -z ${HOST_PID:-} ]] || wait "$HOST_PID" || true
    stop_model
}

outcomes() { records 'select(.kind == "call") | .outcome' | xargs; }
starts_with_file() { head -c "$(wc -c <"$2")" "$1" | cmp - "$2"; }

@test "an upgrade in the middle of a session: everything opens, verifies and goes on" {
    policy <<'YAML'
version: 1
rules:
  - {id: ask-first, command: '^touch shipped', action: review, reason: A person ships.}
  - {id: never, command: '^touch forbidden', action: deny, reason: Not here.}
YAML
    echo 'Ask Legal about the cookie banner.' | tee notes.txt >"$HOME/notes.txt"
    echo 'rm notes.txt' >tidy.sh
    echo 'touch ~/waiting; until [ -e ~/upgraded ]; do sleep 0.1; done' >wait.sh
    model <<<'{"first": [{"bash": "echo one"}, {"bash": "touch forbidden"}],
        "main": [{"bash": "touch shipped"}, {"bash": "sh wait.sh"}, {"bash": "touch shipped"},
                 {"bash": "touch forbidden"}, {"agent": "child"}],
        "child": [{"bash": "echo two"}], "later": [{"bash": "sh tidy.sh"}]}'

    run -2 hooktally undo --help
    hooktally install --host claude
    run_host claude 'Do [[first]]'
    local first=$SESSION
    hooktally anchor "$STORE"
    hooktally anchor --print-key >"$HOME/key"
    hooktally bundle "$first" -o "$HOME/old.tar"
    cp "$(ledger)" "$HOME/first.jsonl"

    # The upgrade falls between a call and its result, with a ticket waiting.
    SESSION=11111111-2222-4333-8444-555555555555
    run_host claude 'Do [[main]]' --session-id "$SESSION" 3>&- &
    HOST_PID=$!
    eventually test -e "$HOME/waiting"
    hooktally anchor "$STORE"
    hooktally export --cursor "$HOME/cursor" -o "$HOME/export.jsonl"
    cp "$(ledger)" "$HOME/half.jsonl"
    MAKEFLAGS='' make -s -C "$ROOT" -o all install BUILD="$BUILD" PREFIX="$PREFIX"
    hooktally undo --help >/dev/null
    hooktally approve "$(hooktally queue --json | jq -r .ticket)" --yes
    touch "$HOME/upgraded"
    wait "$HOST_PID"
    HOST_PID=
    same "$(outcomes)" 'queued passed approved blocked passed passed'
    [[ -e shipped && ! -e forbidden ]]

    # The same session goes on under the new registration, and gains what is new.
    hooktally install --host claude
    run_host claude 'Do [[later]]' --resume "$SESSION"
    [[ ! -e notes.txt ]]
    hooktally undo "$SESSION" --discarded --yes
    cmp notes.txt "$HOME/notes.txt"
    worker_idle
    hooktally doctor

    cmp "$(ledger "$first")" "$HOME/first.jsonl"
    starts_with_file "$(ledger)" "$HOME/half.jsonl"
    same "$(records 'select(.kind == "flag") | .rules[] | select(startswith("transcript."))')" ''
    same "$(records 'select(.kind == "prompt" and .agent == "main") | .body.text' | grep -c '^Do')" 2

    hooktally anchor "$STORE"
    hooktally anchor --print-key | cmp - "$HOME/key"
    hooktally bundle "$first" "$SESSION" -o "$HOME/new.tar"
    local proof=(--key "$HOME/key" --anchor "$STORE" --require 'anchored,complete,whole')
    hooktally verify "${proof[@]}"
    hooktally verify "$HOME/old.tar" "${proof[@]}"
    hooktally verify "$HOME/new.tar" "${proof[@]}"
    "$OLD/hooktally" verify "$HOME/new.tar" "${proof[@]}"

    contains "$(hooktally log "$HOME/old.tar")" 'touch forbidden'
    same "$(hooktally sessions --json | jq -r .denied | xargs)" '1 1'
    hooktally status "$first"
    hooktally report --all -o "$HOME/report.html"
    hooktally export --cursor "$HOME/cursor" -o "$HOME/export.jsonl"
    same "$(jq -r 'select(.kind != "bundle") | .hash' "$HOME/export.jsonl" | sort)" \
        "$(jq -r .hash "$(ledger "$first")" "$(ledger)" | sort)"
    hooktally uninstall
    [[ ! -s $HOME/.claude/settings.json ]] || lacks "$(<"$HOME/.claude/settings.json")" hooktally
}
