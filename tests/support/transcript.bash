# shellcheck shell=bash
# Builds Claude Code transcripts, a line at a time. Load it after `common`.
#
# Lines go to $TRANSCRIPT, by default the file that `payload` names. Ids count up from $ENTRIES.

ENTRIES=0

transcript_path() { echo "${TRANSCRIPT:-$HOME/$SESSION.jsonl}"; }

# entry TYPE MEMBERS: $EXTRA adds members, such as "agentId". The uuid is left in $UUID.
entry() {
    UUID=${ID_PREFIX:-$SESSION}-$((++ENTRIES))
    printf '{%s"type":"%s","uuid":"%s","sessionId":"%s","cwd":"%s","timestamp":"%s",%s}\n' \
        "${EXTRA:+$EXTRA,}" "$1" "$UUID" "$SESSION" "$PROJECT" "${AT:-2026-01-02T03:04:05.678Z}" \
        "$2" >>"${TRANSCRIPT:-$HOME/$SESSION.jsonl}"
}

user_says() { entry user "\"message\":{\"role\":\"user\",\"content\":\"$1\"}"; }

model_block() {
    entry assistant "\"message\":{\"id\":\"${REPLY_ID:-msg$ENTRIES}\",\"content\":[$1]}"
}

model_says() { model_block "{\"type\":\"text\",\"text\":\"$1\"}"; }

# model_calls ID TOOL INPUT
model_calls() { model_block "{\"type\":\"tool_use\",\"id\":\"$1\",\"name\":\"$2\",\"input\":$3}"; }

# tool_answers ID TEXT [IS_ERROR [MEMBERS]]
tool_answers() {
    entry user "\"message\":{\"content\":[{\"type\":\"tool_result\",\"tool_use_id\":\"$1\",\"content\":\"$2\",\"is_error\":${3:-false}}]}${4:+,$4}"
}

# ran_bash ID COMMAND [OUTPUT]: a call and its result.
ran_bash() {
    model_calls "$1" Bash "{\"command\":\"$2\"}"
    tool_answers "$1" "${3:-ok}"
}

# as_agent ID COMMAND...: runs a builder on that sub-agent's file.
as_agent() {
    local main
    main=$(transcript_path)
    mkdir -p "${main%.jsonl}/subagents"
    TRANSCRIPT=${main%.jsonl}/subagents/agent-$1.jsonl EXTRA="\"isSidechain\":true,\"agentId\":\"$1\"" \
        "${@:2}"
}

# story: prompts, messages, calls and results in order, on one line.
story() {
    jq -rs 'map(select(.kind | IN("prompt", "message", "call", "result")) |
        "\(.kind):\(.call // .body.text)") | join(" ")' "$(ledger)"
}

flag_rules() { jq -rs 'map(select(.kind == "flag") | .rules[0]) | join(" ")' "$(ledger)"; }

# links: agent<parent@call:type for each link record.
links() {
    jq -rs 'map(select(.event == "link") | "\(.agent)<\(.parent)@\(.call):\(.body.type)") | sort |
        join(" ")' "$(ledger)"
}

home_bytes() { cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl "$HOOKTALLY_HOME/seals.jsonl" | wc -c; }
