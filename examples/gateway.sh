#!/usr/bin/env bash
# A tool gateway that puts rules, provenance and claims in front of an application's own tools.
# For the tools of an MCP server, use `hooktally mcp` instead.
#
#   gateway.sh SESSION BACKEND < calls.jsonl
#
# Each call is {"id": …, "tool": …, "input": {…}}, with an id that is new to the session. For one
# that may run, BACKEND is started with the tool's name, gets the input without its claim, and prints
# JSON. Each answer is one line, with either "result" or the "error" to hand back to the model.
set -euo pipefail
session=${1:?usage: gateway.sh SESSION BACKEND} backend=${2:?usage: gateway.sh SESSION BACKEND}

# payload EVENT CALL [MEMBERS]. They go through standard input, since an argument's size is limited.
payload() {
    jq -cs --arg event "$1" --arg session "$session" --arg cwd "$PWD" '
        (.[0] | {hook_event_name: $event, session_id: $session, cwd: $cwd,
                 tool_use_id: (.id | tostring), tool_name: .tool, tool_input: .input}) + .[1]' <<<"$2 ${3:-}"
}

# answer CALL MEMBERS
answer() { jq -cs '{id: .[0].id} + .[1]' <<<"$1 $2"; }

jq -c --unbuffered . | while IFS= read -r call; do
    # Any status but 0 stops the call. Saying that nobody attends turns a review into a ticket.
    if ! reason=$(payload PreToolUse "$call" |
        CLAUDE_CODE_SESSION_ATTENDED=0 hooktally-pre --host claude 2>&1 >/dev/null); then
        answer "$call" "$(printf %s "$reason" | jq -Rs '{error: .}')"
    elif input=$(jq -c '.input | del(._claim)' <<<"$call") &&
        output=$("$backend" "$(jq -r .tool <<<"$call")" <<<"$input") &&
        result=$(jq -ces 'select(length == 1) | {result: .[0]}' <<<"$output"); then
        payload PostToolUse "$call" "$(jq -c '{tool_response: .result}' <<<"$result")" |
            hooktally-post --host claude >/dev/null
        answer "$call" "$result"
    else
        failure='{"error": "The tool failed."}'
        payload PostToolUseFailure "$call" "$failure" | hooktally-post --host claude >/dev/null
        answer "$call" "$failure"
    fi
done
