#!/usr/bin/env bats
# Each host's payloads as the neutral event. The fixtures are lines that the real hosts sent.
load ../support/common

# read_as HOOK FIXTURE LINES FILTER
read_as() { sed -n "$3" "$FIXTURES/payloads/$2.jsonl" | show-events "$1" | jq -cr "$4" | paste -sd'|'; }
brief='[.kind, .tool, .status, .files[]] | map(strings) | join(" ")'

@test "each host is recognised with no argument" {
    for fixture in claude codex gemini copilot-camel copilot-pascal; do
        same "$(show-events post <"$FIXTURES/payloads/$fixture.jsonl" | jq -r .host | sort -u)" "${fixture%-*}"
    done
}

@test "Claude Code: lean results, failures, sub-agents and machine-made prompts" {
    same "$(read_as post claude 2p '[.output.originalFile.bytes, .output.newString]')" '[11,"gamma"]'
    same "$(read_as post claude 3p "$brief")" 'result Bash error'
    same "$(read_as pre claude 4p .agent)" "$(read_as post claude 5p .spawned)"
    same "$(read_as session claude 6p .origin)" notification
    same "$(read_as pre claude 7p .command)" 'echo inline'
}

@test "Codex: a patch writes each file, and a child keeps the root session" {
    same "$(read_as pre codex 5p "$brief")" 'call Edit write new.txt write notes.txt'
    same "$(read_as subagent codex '7p;9p' .kind)" 'agent-start|agent-stop'
    same "$(read_as pre codex 8p '.agent != "main" and .agent != .session')" true
}

@test "Gemini: names, exit codes in the text, and an agent that is not guessed" {
    same "$(read_as post gemini '3p;5,8p' "$brief")" \
        'noise|result Bash error|call Write write new.txt|result Write ok write new.txt|call mcp__demo__echo'
    same "$(read_as pre gemini 4p .agent)" unknown
    touch "$HOME/chat.jsonl"
    call='{"session_id":"g","transcript_path":"~/chat.jsonl","hook_event_name":"BeforeTool","tool_name":"x"}'
    same "$(show-events pre <<<"$call" | jq -r .agent)" main
    mkdir "$HOME/g"
    same "$(show-events pre <<<"$call" | jq -r .agent)" unknown
}

@test "Copilot: nameless events, its own field names, and a child's session" {
    same "$(read_as session copilot-camel "1,2p;8p;\$p" '.kind + " " + .origin')" \
        'session-start |prompt human|prompt agent|session-end '
    same "$(read_as subagent copilot-camel '7p;11p' .kind)" 'agent-start|agent-stop'
    same "$(read_as stop copilot-camel '10p;12p' .kind)" 'noise|stop'
    same "$(read_as post copilot-camel 4p .status)" error
    same "$(read_as pre copilot-pascal 5,6p '.input | keys')" \
        '["content","file_path"]|["file_path","new_string","old_string"]'
    same "$(read_as pre copilot-pascal 9p '[.session, .parent, .borrowed]')" \
        "$(read_as session copilot-pascal 1p '[.session, "main", true]')"
}

@test "Cursor, as its reference describes it" {
    common='"conversation_id":"c1","cursor_version":"2.0","workspace_roots":["/w"],"transcript_path":null'
    run show-events post <<EOF
{$common,"hook_event_name":"preToolUse","tool_name":"Shell","tool_input":{"command":"ls","working_directory":"/w/a"}}
{$common,"hook_event_name":"beforeShellExecution","command":"pwd","cwd":""}
{$common,"hook_event_name":"beforeReadFile","file_path":"/w/.env","content":"x"}
{$common,"hook_event_name":"postToolUse","tool_name":"Shell","tool_input":{},"tool_output":"{\"stdout\":\"a\"}"}
{$common,"hook_event_name":"stop","status":"aborted"}
EOF
    same "$(jq -r '[.host, .session, .kind, .command, .cwd, .files[], .output.stdout] | map(strings) | join(" ")' <<<"$output")" \
        "cursor c1 call ls /w/a
cursor c1 call pwd /w
cursor c1 call /w read /w/.env
cursor c1 result /w a
cursor c1 interrupt /w"
}

@test "a gateway's minimal payload is Claude Code's dialect" {
    same "$(printf '\xef\xbb\xbf{"tool_name":"send-mail"}\r\n' | show-events pre | jq -c '[.host, .kind, .session, .agent, .tool, .input, .cwd]')" \
        "[\"claude\",\"call\",\"unknown\",\"main\",\"send-mail\",{},\"$PWD\"]"
}

@test "only an attended Claude Code can ask" {
    same "$(read_as pre claude 4p .can_ask)" false
    export CLAUDE_CODE_SESSION_ATTENDED=1
    same "$(read_as pre claude 4p .can_ask)" true
    same "$(read_as pre codex 3p .can_ask)" false
}

@test "a call that could be read two ways is refused, with the cause" {
    while IFS='|' read -r cause text; do
        run -2 hooktally-pre <<<"$text"
        contains "$output" "$cause"
    done <<'EOF'
empty|
not a JSON object|[]
names no tool|{}
not valid JSON|{"tool_name":"Bash","tool_input":{"command":"ls","command":"rm"}}
tool_input|{"toolName":"bash","toolArgs":"{\"command\":\"ls\",\"command\":\"rm\"}"}
not a string|{"tool_name":"Bash","tool_input":{"command":["rm"]}}
file_path|{"tool_name":"Write","tool_input":{"file_path":7}}
NUL|{"tool_name":"Bash\u0000","tool_input":{"command":"ls"}}
EOF
}

@test "a NUL, a lone surrogate or a bad byte hides nothing" {
    for command in 'echo a\u0000git reset --hard' 'git reset --ha\u0000rd' 'echo \ud800; git reset --hard' \
        $'echo \xff; git reset --hard'; do
        run -2 pre Bash "{\"command\":\"$command\"}"
        same "$(last_record '.rules | index("git.reset-hard") != null')" true
    done
}

@test "a rule written once holds on every host" {
    policy <<'EOF'
version: 1
rules:
  - {id: new-file, tool: Write, path: 'new\.txt$', input: {content: one}, action: deny, reason: Not there.}
EOF
    for line in codex:5 gemini:6 copilot-pascal:5; do
        run -2 hooktally-pre < <(sed -n "${line#*:}p" "$FIXTURES/payloads/${line%:*}.jsonl")
        contains "$output" 'Not there.'
    done
}

@test "what a command lists in a folder of its own is observed there" {
    local call='"tool_name":"run_shell_command","tool_input":{"command":"ls","dir_path":"sub"}'
    payload BeforeTool "$call" | hooktally-pre
    payload AfterTool "$call"',"tool_response":{"llmContent":"notes.txt"}' | hooktally-post
    for path in sub/notes.txt notes.txt; do
        payload BeforeTool "\"tool_name\":\"read_file\",\"tool_input\":{\"file_path\":\"$PWD/$path\"}" | hooktally-pre
    done
    same "$(records 'select(.tool == "Read") | .body.arguments.file_path.kind' | xargs)" 'observed assumed'
}
