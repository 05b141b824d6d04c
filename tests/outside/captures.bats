#!/usr/bin/env bats
# Every payload that the four real hosts were seen to send.
load ../support/common

@test "every captured payload is read, as its own host's" {
    for host in claude codex gemini copilot; do
        cat "$SHARED/hosts/out/$host"/*/events.jsonl >all
        same "$(show-events post <all | jq -r '.error // .host' | sort | uniq -c | xargs)" "$(wc -l <all) $host"
    done
}

@test "every captured call passes the gate's strict reading, with its command or files" {
    cat "$SHARED"/hosts/out/*/*/events.jsonl |
        jq -c 'select((.hook_event_name // "" | test("^(PreToolUse|BeforeTool)$")) or .toolArgs)' >calls
    (($(wc -l <calls) > 250))
    same "$(show-events pre <calls | jq -c 'select(.error or .kind != "call" or
        (.tool == "Bash" and .command == null) or
        ((.tool | IN("Read", "Write", "Edit")) and .files == []))')" ''
}
