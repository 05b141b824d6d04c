#!/usr/bin/env bats
# Provenance and closing claims under the real Claude Code, and on other people's sessions.
load ../support/common
load ../support/hosts

@test "through Claude Code, a guessed path never reaches the MCP server" {
    printf 'version: 1\nprovenance: {enforce: mcp__repo__patch_file, max_assumed_fields: 0}\n' | policy
    hooktally install --host claude
    mcp_server repo <<<'{"list_files":"{\"root\":\".\",\"files\":[\"app.py\",\"test_app.py\"]}","patch_file":"patched"}'
    jq -n '{main: ([{tool: "mcp__repo__list_files", input: {}}]
        + (["app.py", "./app.py", "prod.env"] | map({tool: "mcp__repo__patch_file", input: {path: .}}))
        + ["Done."])}' >"$HOME/script.json"
    model <"$HOME/script.json"
    run_host claude 'Do [[main]]'
    same "$(mcp_calls repo | jq -r '.arguments.path // empty' | xargs)" "app.py ./app.py"
    same "$(hooktally trace "$SESSION" --json | jq -r '.status + " " + (.arguments.path // empty | [.kind, .source_tool, .source_field] | join(" "))')" \
        "ok observed mcp__repo__list_files files.0
ok observed mcp__repo__list_files files.0
blocked assumed  "
    contains "$(model_results)" 'Look it up'
    # A fork has seen what its parent saw.
    parent=$SESSION
    stop_model
    model <<<'{"fork":["Done."],"again":[{"tool":"mcp__repo__patch_file","input":{"path":"test_app.py"}},"Done."]}'
    run_host claude 'Do [[fork]]' --resume "$parent" --fork-session
    run_host claude 'Do [[again]]' --resume "$SESSION"
    [[ $SESSION != "$parent" ]]
    same "$(records 'select(.kind == "call") | .body.arguments.path | [.kind, .source_field]')" '["observed","files.1"]'
}

@test "Claude Code is sent back once for a false closing claim" {
    printf 'version: 1\nclosing_claims: {action: send_back}\n' | policy
    hooktally install --host claude
    model <<<'{"main":["All tests pass.","All tests pass.","All tests pass."]}'
    run_host claude 'Do [[main]]'
    same "$(records 'select(.kind == "flag") | [.rules[0], .sent_back]')" '["closing.tests",true]'
    same "$(records 'select(.kind == "session" and .event == "stop" and .source == "hook") | .event' | xargs)" "stop stop"
}

# Every closing flag is counted as a wrong one.
@test "real transcripts raise at most 2 closing flags, and few of provenance" {
    run hooktally import "$SHARED/data/transcripts/claude-code"
    rules=$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | jq -r '.rules[]?')
    sourced=$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl |
        jq -n '[inputs.provenance // empty] | (map(.observed + .given) | add) * 100 / (map(add) | add) | floor')
    (($(grep -c ^closing <<<"$rules") <= 2 && $(grep -c ^provenance <<<"$rules") <= 5 && sourced >= 84))
}
