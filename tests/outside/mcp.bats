#!/usr/bin/env bats
# The gateway between the official MCP SDK's client and its reference file server, and under a host.
load ../support/common
load ../support/hosts
load ../support/claims

setup_file() {
    NODE_PATH=$(npm_tool @modelcontextprotocol/sdk@1.32.3)/node_modules
    FILES=$(npm_tool @modelcontextprotocol/server-filesystem@2026.8.31)/node_modules/.bin/mcp-server-filesystem
    export NODE_PATH FILES
}

# use_files COMMAND...: the client's steps, on a fresh folder.
use_files() {
    mkdir -p notes
    echo one >notes/a.txt
    seq 100000 >notes/large.txt
    cp "$ROOT/docs/report.png" notes/b.png
    node "$ROOT/tests/outside/mcp_client.js" "$PWD/notes" "$@"
}
saw() { jq -c "select(.step == \"$1\").saw | $2" "$HOME/through"; }

@test "the SDK's client sees the same through the gateway as without it" {
    use_files "$FILES" >"$HOME/direct"
    use_files hooktally mcp --name files --session s1 -- "$FILES" >"$HOME/through"
    cmp "$HOME/direct" "$HOME/through"
    same "$(<notes/a.txt)" 'zwei ✓'
    same "$(records 'select(.kind == "call") | .decision' | sort | uniq -c | xargs)" '9 pass'
    same "$(records 'select(.kind == "result") | .status' | sort | uniq -c | xargs)" '3 error 6 ok'
    same "$(records 'select(.kind == "session") | .event' | xargs)" 'start stop end'
    hooktally verify
}

@test "with the draft for the file server, a listed file is edited and a guessed one is not" {
    hooktally mcp --name files --draft -- "$FILES" . | sed 's/# require:/require:/' | policy
    CLAIM=$(claim_of mcp__files__edit_file update "$PWD/notes/a.txt") \
        use_files hooktally mcp --name files -- "$FILES" >"$HOME/through"
    same "$(saw tools 'map(select(.inputSchema.properties._claim).name) | sort')" \
        '["create_directory","edit_file","move_file","write_file"]'
    same "$(<notes/a.txt)" 'zwei ✓'
    same "$(saw guess .isError)" true
    contains "$(saw guess .content)" 'hooktally denied this call'
}

# under_claude: three calls with the real Claude Code, of which only the second has a true claim.
# shellcheck disable=SC2016 # The variables are jq's.
under_claude() {
    policy <<<'claims: {require: mcp__records__get, profile: payload}'
    jq -n '{mcpServers: {records: {command: "hooktally", args: $ARGS.positional}}}' --args -- \
        mcp --name records -- python3 "$ROOT/tests/support/scripted_mcp.py" "$HOME/got" >"$HOME/mcp.json"
    model < <(jq -n --argjson c "$(claim)" '{main: [{id: "r1"}, {id: "r1", _claim: $c}, {id: "r2", _claim: $c} |
        {tool: "mcp__records__get", input: .}]}')
    run_host claude 'Do [[main]]' --mcp-config="$HOME/mcp.json"
    contains "$(model_requests '.body.tools[]? | select(.name == "mcp__records__get").input_schema')" ebte-0.1
    contains "$(model_results)" claims.resource
    same "$(jq -c 'select(.method == "tools/call").params.arguments' "$HOME/got")" '{"id":"r1"}'
    same "$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | jq -r 'select(.kind == "call").decision' | xargs)" \
        'review pass deny'
}

@test "Claude Code without hooks is gated by the gateway" {
    under_claude
    [[ ! -e $(ledger) ]]
}

@test "Claude Code with hooks has each call judged and recorded once" {
    hooktally install --host claude
    under_claude
    same "$(ls "$HOOKTALLY_HOME/sessions")" "$SESSION"
}

# once_under HOST TOOL: the host's own settings already name the gateway. These hosts pass `_claim` on.
# shellcheck disable=SC2016
once_under() {
    policy <<<'claims: {require: mcp__records__get, profile: payload}'
    hooktally install --host "$1"
    model < <(jq -n --argjson c "$(claim)" --arg tool "$2" '{main: [{$tool, input: {id: "r1", _claim: $c}}]}')
    run_host "$1" 'Do [[main]]'
    same "$(jq -c 'select(.method == "tools/call").params.arguments' "$HOME/got")" '{"id":"r1"}'
    same "$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | jq -r 'select(.kind == "call").host')" "$1"
}

# Some hosts give a server only a few variables, so the home and the policy are named.
gateway_entry() {
    jq -cn '{command: "hooktally", args: $ARGS.positional, env: (env | {HOOKTALLY_HOME, HOOKTALLY_POLICY})}' \
        --args -- mcp --name records -- python3 "$ROOT/tests/support/scripted_mcp.py" "$HOME/got"
}

@test "Codex with hooks has each call judged and recorded once" {
    mkdir "$HOME/.codex"
    gateway_entry | jq -r '"[mcp_servers.records]\nrequired = true\ndefault_tools_approval_mode = \"approve\"",
        "command = \(.command | tojson)\nargs = \(.args)",
        "[mcp_servers.records.env]", (.env | to_entries[] | "\(.key) = \(.value | tojson)")' >"$HOME/.codex/config.toml"
    once_under codex mcp__records__get
}

@test "Gemini with hooks has each call judged and recorded once" {
    mkdir "$HOME/.gemini"
    echo "{\"mcpServers\":{\"records\":$(gateway_entry)}}" >"$HOME/.gemini/settings.json"
    once_under gemini mcp_records_get
}

@test "Copilot with hooks has each call judged and recorded once" {
    mkdir "$HOME/.copilot"
    gateway_entry | jq '{mcpServers: {records: (. + {tools: ["*"]})}}' >"$HOME/.copilot/mcp-config.json"
    once_under copilot mcp__records__get
}
