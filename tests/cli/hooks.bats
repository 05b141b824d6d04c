#!/usr/bin/env bats
# The hook executables at their edges: second deliveries, stray events, a person at the keyboard.
load ../support/common
load ../support/claims

@test "hooks that are registered twice spend a stated claim once, on one call" {
    echo "claims: {require: Write, profile: schema}" | policy
    local input='{"file_path":"a.txt","content":"x"}'
    pre_bash "hooktally claim '$(claim_of Write create a.txt)'"
    pre Write "$input" t1
    CLAUDE_PLUGIN_ROOT=/plugin pre Write "$input" t1
    same "$(records '.outcome // .event' | xargs)" 'open passed passed repeat'
    run -2 pre Write "$input" t1
    CLAUDE_PLUGIN_ROOT=/plugin run -2 pre Write "$input" t2
}

@test "a call that Copilot delivers twice is stopped both times" {
    local members="\"cwd\":\"$PWD\",\"timestamp\""
    run -2 hooktally-pre --host copilot <<<"{\"sessionId\":\"s1\",$members:1798188466000,
        \"toolName\":\"bash\",\"toolArgs\":{\"command\":\"git reset --hard\"}}"
    run -2 hooktally-pre <<<"{\"hook_event_name\":\"PreToolUse\",\"session_id\":\"s1\",
        $members:\"2026-12-25T08:47:46.000Z\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"git reset --hard\"}}"
    contains "$output" 'stopped this call (git.reset-hard)'
    same "$(records .kind | xargs)" 'session call'
}

@test "equal calls without ids that are in flight together get a result each" {
    local call='"tool_name":"Bash","tool_input":{"command":"ls"}'
    payload PreToolUse "$call" | hooktally-pre
    payload PreToolUse "$call" | hooktally-pre
    payload PostToolUse "$call,\"tool_response\":\"a\",\"duration_ms\":7" | hooktally-post
    payload PostToolUse "$call,\"tool_response\":\"b\"" | hooktally-post
    same "$(records 'select(.kind == "result") | [.call, .body.duration_ms]' | xargs)" '[ht-3,7] [ht-2,null]'
}

@test "any hook records an event that is not its own" {
    local hook
    for hook in pre post stop subagent session; do
        payload Notification '"message":"Hello"' | "hooktally-$hook"
        same "$(last_record '[.kind, .event, .body.payload.message]')" '["detail","hook","Hello"]'
    done
    same "$(wc -l <"$(ledger)")" 6
}

@test "a session that begins with a prompt or a stop is opened once, by the hook" {
    prompt 'Go on'
    stop
    same "$(records '.source + "/" + (.event // .kind)' | xargs)" 'hook/open hook/prompt hook/stop'
    SESSION=s2 stop
    same "$(SESSION=s2 records .event | xargs)" 'open stop'
}

@test "the start of a session tells the user of a broken policy" {
    echo 'mood: observe' | policy
    contains "$(start_session | jq -r .systemMessage)" 'policy.yaml:1: mood'
}

@test "a hook that a person runs says what it is, and lets nothing through" {
    run -2 hooktally-pre --help </dev/null
    contains "$output" 'hooktally --help'
    run -1 hooktally-stop --version </dev/null
    contains "$output" 'hooktally --help'
    run -2 hooktally-pre --host cloud </dev/null
    contains "$output" '--host takes'
}

@test "a key that is cut short is named as the cause" {
    pre_bash ls
    truncate -s 5 "$HOOKTALLY_HOME/keys/digest"
    run -2 pre_bash ls
    contains "$output" 'keys/digest is cut short'
}

@test "a rule on path and content holds for each file of a long patch alone" {
    echo 'rules: [{id: both, tool: Write, path: /src/, input: {content: zzz}, action: deny}]' | policy
    apply() {
        payload PreToolUse "\"tool_name\":\"apply_patch\",\"tool_input\":{\"command\":\"*** Begin Patch\\n$(
            printf '*** Add File: src/f%d\\n+a\\n' {1..5000}
        )*** Add File: $1\\n+zzz\\n*** End Patch\"}" | hooktally-pre --host codex
    }
    apply docs/last
    run -2 apply src/last
    contains "$output" '(both)'
}

@test "a rule with a cwd holds only there" {
    echo 'rules: [{id: here, command: ^ship, cwd: /live/, action: deny}]' | policy
    mkdir live
    pre_bash ship
    run -2 pre_bash 'cd live && ship'
}

@test "a call that needs review and cannot be recorded gives both reasons" {
    HOOKTALLY_HOME=/dev/null/home run -2 pre_bash 'git checkout -- .'
    contains "$output" 'held this call (git.discard-all)'
    contains "$output" 'could not record this call'
}

@test "the session record has Claude Code's version" {
    AI_AGENT=claude-code_2-1-358_harness start_session
    same "$(last_record .body.versions.host)" 2.1.358
}
