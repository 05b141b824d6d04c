#!/usr/bin/env bats
# Who gave a grant, and grants that an agent may have given to itself.
load ../support/common

setup() {
    common_setup
    start_session
    pre_bash 'git clean -fd' 2>/dev/null || true
    TICKET=$(last_record .body.ticket)
}

grant_flags() { grep -c '"rules":\["grant.during-call"\]' "$(ledger)" || true; }
last_act() { tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq -cr "$1"; }

# at_terminal COMMAND: runs it in a shell of its own, on a new terminal.
at_terminal() { python3 -S -c 'import pty, sys; pty.spawn(["bash", "-c", sys.argv[1] + "; :"])' "$1" </dev/null; }

@test "a grant records the uid, the terminal and the parent programs" {
    call_bash ls ok
    printf 'approve:\n\thooktally approve %s --yes\n' "$TICKET" >Makefile
    make -s approve </dev/null
    same "$(last_record '[.during_call, (.body | .by, .uid, .terminal, (.parents | any(. == "make")))]')" \
        "[null,\"$(id -un)\",$EUID,false,true]"
    same "$(records 'select(.seq == 1) | .body.uid')" "$EUID"
    at_terminal 'hooktally pause 1m --yes'
    same "$(last_act '.body | [.terminal, .parents[0]]')" '[true,"bash"]'
    same "$(grant_flags)" 0
}

@test "every kind of grant is flagged while an agent's command runs, and taking one back is not" {
    pre_bash 'make approve' t1
    hooktally approve "$TICKET" --yes
    same "$(last_record .during_call)" true
    same "$(hooktally flags --json | jq -r 'select(.rules == ["grant.during-call"]) | .subject')" 'make approve'
    echo 'version: 1' >.hooktally.yaml
    local grant
    for grant in 'pause 1m' trust 'intent read'; do
        # shellcheck disable=SC2086
        hooktally $grant --yes
        same "$(last_act .during_call)" true
    done
    hooktally pause off
    hooktally trust --revoke
    hooktally reject "$TICKET"
    same "$(grant_flags)" 4
}

@test "a call that has finished, only reads a file, or was left behind by its turn raises no flag" {
    pre_bash 'make refused' t1
    stop
    call_bash 'make done' ok
    pre Read '{"file_path":"a"}'
    hooktally approve "$TICKET" --yes
    same "$(grant_flags)" 0
}

@test "a shell that was open before the call is a person's, and a terminal made during it is not" {
    payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"make test"},"tool_use_id":"t1"' >call
    at_terminal "sleep 0.1; hooktally-pre <call; hooktally approve $TICKET --yes"
    same "$(last_record .kind) $(grant_flags)" 'approval 0'
    sleep 1
    at_terminal 'hooktally pause 1m --yes'
    same "$(grant_flags)" 1
}

@test "a command left in the background counts only for a grant with its session's environment" {
    call Bash '{"command":"make later","run_in_background":true}' '{"stdout":""}'
    stop
    hooktally pause 1m --yes
    same "$(grant_flags)" 0
    CLAUDE_CODE_SESSION_ID=$SESSION hooktally pause 1m --yes
    same "$(grant_flags)" 1
}
