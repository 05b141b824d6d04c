#!/usr/bin/env bash
# A tool gateway that puts rules, provenance and claims in front of an application's own tools.
#
#   gateway.sh SESSION BACKEND < calls.jsonl
#
# Each line is {"id": …, "tool": …, "input": {…}}. For a call that may run, BACKEND is started with
# the tool's name, gets the input without its claim, and prints JSON. Each answer is one line, with
# either "result" or the "error" to hand back to the model.
set -euo pipefail
session=$1 backend=$2

# payload EVENT CALL [RESULT]
payload() {
    jq -c --arg event "$1" --arg session "$session" --arg cwd "$PWD" --argjson result "${3:-null}" '
        {hook_event_name: $event, session_id: $session, cwd: $cwd,
         tool_use_id: .id, tool_name: .tool, tool_input: .input}
        + if $result == null then {} else {tool_response: $result} end' <<<"$2"
}

while IFS= read -r call; do
    # Any status but 0 stops the call. Saying that nobody attends turns a review into a ticket.
    if ! reason=$(payload PreToolUse "$call" |
        CLAUDE_CODE_SESSION_ATTENDED=0 hooktally-pre --host claude 2>&1 >/dev/null); then
        jq -c --arg reason "$reason" '{id, error: $reason}' <<<"$call"
        continue
    fi
    result=$(jq -c '.input | del(._claim)' <<<"$call" | "$backend" "$(jq -r .tool <<<"$call")")
    payload PostToolUse "$call" "$result" | hooktally-post --host claude >/dev/null
    jq -c --argjson result "$result" '{id, result: $result}' <<<"$call"
done
