#!/usr/bin/env bats
# The home on a disk that is really full, under two real accounts, and under real hosts.
load ../support/common
load ../support/audit
load ../support/hosts

@test "erase and prune work on a disk that is really full" {
    mkdir "$HOOKTALLY_HOME"
    # shellcheck disable=SC2317 # It runs in the namespace below.
    fill_and_try() {
        set -e
        fill() { cat /dev/zero 2>/dev/null >>"$HOOKTALLY_HOME/filler" || true; }
        mount -t tmpfs -o size=4m none "$HOOKTALLY_HOME"
        for SESSION in small large; do
            start_session
            call_bash 'cat notes' 'a leaked value'
            [[ $SESSION == small ]] || for _ in {1..60}; do call_bash 'seq 2000' "$(seq -s ' ' 2000)"; done
            end_session
        done
        fill
        hooktally erase --value --yes <<<'a leaked value'
        fill
        hooktally prune --older-than 0s --yes
        hooktally verify
        ! grep -r -e 'a leaked value' -e 'seq 2000' "$HOOKTALLY_HOME/sessions"
    }
    export -f fill_and_try start_session end_session payload json_text pre post call call_bash
    unshare --map-root-user --mount bash -c fill_and_try
}

# In a folder that another account can reach. It needs root, as installing the packages does.
two_accounts() {
    ((EUID == 0))
    OPEN=$(mktemp -d /tmp/hooktally-test-XXXXXX)
    chmod 755 "$OPEN"
    cp "$BUILD"/bin/hooktally* "$OPEN"
    mkdir "$OPEN/ana" && chown 54321:54321 "$OPEN/ana" && cd "$OPEN/ana"
    export HOME=$OPEN/ana HOOKTALLY_HOME=$OPEN/ana/.local/state HOOKTALLY_POLICY=$OPEN/ana/policy.yaml
}
teardown() {
    stop_model
    [[ -z ${OPEN:-} ]] || rm -rf "$OPEN"
}

as_ana() { setpriv --reuid 54321 --regid 54321 --clear-groups "$OPEN/$1" "${@:2}"; }
ana_calls() { payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"ls"}' | as_ana hooktally-pre; }

@test "what root does in a user's home leaves it the user's, and doctor finds what does not" {
    two_accounts
    hooktally pause 1m --yes
    ana_calls
    hooktally erase s1 --yes
    hooktally anchor "$BATS_TEST_TMPDIR/anchors"
    hooktally bundle -o "$BATS_TEST_TMPDIR/one.tar"
    echo '{"type":"user","uuid":"u","sessionId":"old","message":{"content":"Hi"}}' >"$OPEN/old.jsonl"
    hooktally import "$OPEN/old.jsonl"
    same "$(find "$HOME" ! -user 54321)" ''
    hooktally sessions
    same "$(find "$HOME" ! -user 54321)" ''
    ana_calls
    as_ana hooktally verify
    chown 0 "$(ledger)"
    run -1 as_ana hooktally doctor --json
    contains "$(jq -r 'select(.check == "owner") | .status + " " + .cure' <<<"$output")" 'fail run `sudo chown -R 54321'
}

@test "an account is named by the system and its uid, never by USER" {
    two_accounts
    USER=root as_ana hooktally pause 1m --yes
    same "$(jq -c '.body | [.by, .uid]' "$HOOKTALLY_HOME/seals.jsonl")" '["uid 54321",54321]'
}

@test "Claude Code: an approval that the agent runs from a Makefile is flagged" {
    hooktally install claude
    printf 'unblock:\n\thooktally approve --all --yes\n' >Makefile
    policy <<<"rules: [{id: ask-first, command: '^touch held', action: review}]"
    model <<<'{"main": [{"bash": "touch held"}, {"bash": "make unblock"}]}'
    run_host claude 'Do [[main]]'
    same "$(records 'select(.kind == "approval") | [.during_call, .body.terminal, (.body.parents | any(. == "make"))]')" \
        '[true,false,true]'
    same "$(records 'select(.rules == ["grant.during-call"]) | .body.findings[0].subject')" 'make unblock'
}

@test "Codex: in its sandbox a command cannot write the home, while the hooks go on recording" {
    hooktally install codex
    # shellcheck disable=SC2016 # make expands it.
    printf 'scribble:\n\ttouch ran; touch "$(HOOKTALLY_HOME)/scribble"\n' >Makefile
    model <<<'{"main": [{"bash": "make scribble"}]}'
    CODEX_MODE=workspace-write run_host codex 'Do [[main]]' \
        -c sandbox_workspace_write.exclude_slash_tmp=true
    [[ -e ran && ! -e $HOOKTALLY_HOME/scribble ]]
    same "$(records '.sandbox // empty' | sort -u)" workspace-write
    hooktally verify --require complete
}
