#!/usr/bin/env bats
# The host's sandbox: on the record, and recommended.
load ../support/common
load ../support/transcript

modes() { records '.sandbox // empty' | xargs; }
advice() { hooktally doctor --json | jq -r 'select(.check == "sandbox") | "\(.status) \(.cure // .detail)"'; }

sandboxed_bash() {
    model_calls "$1" Bash '{"command":"make"}'
    tool_answers "$1" ok false "\"sandboxed\":$2"
}

@test "a call that asks to leave the sandbox is flagged, and runs" {
    run -0 pre Bash '{"command":"make","dangerouslyDisableSandbox":true}'
    same "$(last_record '[.decision, .rules[0]]')" '["flag","system.sandbox-off"]'
    pre Bash '{"command":"make","dangerouslyDisableSandbox":false}'
    same "$(last_record .decision)" pass
}

@test "the mode is recorded for each stretch of a transcript, and doctor recommends the sandbox" {
    contains "$(advice)" "not known from recent sessions; use the host's sandbox"
    sandboxed_bash t1 true
    stop
    contains "$(advice)" 'ok Claude Code last ran commands in its sandbox'
    sandboxed_bash t2 false
    sandboxed_bash t3 true
    stop
    same "$(modes)" 'on off'
    contains "$(advice)" "warn switch the host's sandbox on"
}

@test "Codex's mode is recorded in its own word, and never as other text" {
    local policy number=0
    for policy in '"type":"workspace-write"' '"mode":"danger-full-access"' '"type":"my own words"'; do
        SESSION=c$((++number))
        printf '%s\n' "{\"type\":\"session_meta\",\"payload\":{\"id\":\"$SESSION\",\"cwd\":\"/p\"}}" \
            "{\"type\":\"turn_context\",\"payload\":{\"sandbox_policy\":{$policy}}}" >rollout.jsonl
        hooktally import rollout.jsonl
        modes >>said
    done
    same "$(xargs <said)" 'workspace-write danger-full-access'
}
