#!/usr/bin/env bats
# Transcripts and payloads that leave out ids, times and folders.
load ../support/common

# said TEXT [MEMBERS]: a reply with nothing else, and no line feed.
said() { printf '{%s"type":"assistant","message":{"content":[{"type":"text","text":"%s"}]}}' "${2:+$2,}" "$1"; }
lines() { printf '%s\n' "$@"; }
messages() { records 'select(.kind == "message") | "\(.agent):\(.body.text)"' | xargs; }

@test "two objects of one length on a line are two entries" {
    lines "$(said one)$(said two)" >s1.jsonl
    hooktally import s1.jsonl
    same "$(messages)" "main:one main:two"
}

@test "a sub-agent's file belongs to the session whose folder it is in" {
    mkdir -p s1/subagents
    lines "$(said one)" >s1.jsonl
    lines "$(said two)" >s1/subagents/agent-a1.jsonl
    hooktally import s1.jsonl
    same "$(messages)" "main:one a1:two"
}

@test "a file that the host calls a sub-agent's is that agent's, whatever its name" {
    lines "$(said one)" >child.jsonl
    AGENT=a1 payload SubagentStop "\"agent_transcript_path\":\"$PWD/child.jsonl\"" | hooktally-subagent
    lines "$(said two)" >>child.jsonl
    end_session
    same "$(messages)" "a1:one a1:two"
}

@test "with no times to go by, the longer of two files is the fork" {
    lines "$(said one '"uuid":"u1"')" >s2.jsonl
    lines "$(said one '"uuid":"u1"')" "$(said two '"uuid":"u2"')" >s1.jsonl
    hooktally import .
    same "$(messages) $(records 'select(.kind == "fork") | .parent')" "main:two s2"
}

@test "a fork whose copied lines keep the parent's session id is a session of its own" {
    lines "$(said one '"uuid":"u1","sessionId":"s2"')" | tee s1.jsonl >s2.jsonl
    lines "$(said two '"uuid":"u2","sessionId":"s1"')" >>s1.jsonl
    hooktally import .
    same "$(messages) $(records 'select(.kind == "fork") | .parent')" "main:two s2"
}

@test "where a stop brings no last message, the transcript's is checked, unless work follows it" {
    call_bash 'pytest | tail -1' '1 failed' t1
    lines "$(said 'All tests pass.')" \
        '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":"Bash","input":{}}]}}' >"$HOME/s1.jsonl"
    payload Stop | hooktally-stop
    same "$(records 'select(.kind == "flag")')" ""
    lines "$(said 'All tests pass.')" >>"$HOME/s1.jsonl"
    payload Stop | hooktally-stop
    same "$(records 'select(.kind == "flag") | .rules[0]')" closing.tests
}

@test "after a start with no stated cause, a call that the gate missed is flagged" {
    payload SessionStart | hooktally-session
    lines '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t1","name":"Bash","input":{"command":"id"}}]}}' \
        '{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t1","content":"dev"}]}}' >"$HOME/s1.jsonl"
    stop
    same "$(records 'select(.kind == "flag") | .rules[0]')" transcript.ungated
}

@test "a sub-agent's line that names no agent and follows nothing is unknown's" {
    lines "$(said one '"isSidechain":true')" "$(said two '"agentId":"a1"')" "$(said three)" >s1.jsonl
    hooktally import s1.jsonl
    same "$(messages)" "unknown:one a1:two main:three"
}

@test "files whose names differ only after a dot are different sessions" {
    lines "$(said one)" | tee run.1.jsonl >run.2.jsonl
    hooktally import .
    same "$(cd "$HOOKTALLY_HOME/sessions" && echo *)" "run.1 run.2"
}

@test "a Write's text or an MCP argument that the transcript has otherwise is flagged" {
    # asked ID TOOL INPUT
    asked() { printf '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"%s","name":"%s","input":%s}]}}\n' "$@"; }
    pre Write '{"file_path":"a","content":"one"}' t1
    pre Write '{"file_path":"a","content":"one"}' t2
    pre mcp__db__drop '{"where":{"ids":[1]}}' t3
    pre mcp__db__drop '{"id":1,"password":"hunter2hunter2","table":"a"}' t4
    {
        asked t1 Write '{"file_path":"a","content":"two"}'
        asked t2 Write '{"file_path":"a","content":"one \n"}'
        asked t3 mcp__db__drop '{"where":{"ids":[2]}}'
        asked t4 mcp__db__drop '{"table":"a","password":"hunter2hunter2","id":"1"}'
    } >"$HOME/s1.jsonl"
    stop
    same "$(records 'select(.rules == ["transcript.input-changed"]) | .call' | xargs)" "t1 t3"
}
