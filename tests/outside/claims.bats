#!/usr/bin/env bats
# Each way in, with the real Claude Code: a missing claim is held, a repaired one runs, and a
# contradiction never does.
load ../support/common
load ../support/hosts
load ../support/claims

# play TOOLS TURNS [JQ_OPTION...]
play() {
    echo "claims: {require: '$1', profile: payload}" | policy
    hooktally install --host claude
    model < <(jq -n "${@:3}" "{main: [$2]}")
    run_host claude 'Do [[main]]'
    same "$(records "select(.kind == \"call\" and .claim) | .decision" | tr '\n' ' ')" 'review pass deny '
    contains "$(model_requests 'select(.body.tools).body' | head -n 1)" ebte-0.1
    contains "$(model_results)" claims.missing
    contains "$(model_results)" claims.resource
    hooktally verify
}

# shellcheck disable=SC2016 # The variables are jq's.
@test "in an MCP tool's input, which the server gets without it" {
    mcp_server records <<<'{"get": "a record"}'
    play 'mcp__records__.*' '{id: "r1"}, {id: "r1", _claim: $c}, {id: "r2", _claim: $c} |
        {tool: "mcp__records__get", input: .}' --argjson c "$(claim)"
    same "$(mcp_calls records | wc -l)" 1
    contains "$(mcp_calls records)" r1
    lacks "$(mcp_calls records)" ebte
}

# shellcheck disable=SC2016
@test "in a comment" {
    play Bash '"touch bare", "# claim: \($c)\ntouch good", "# claim: \($c)\ntouch bad" | {bash: .}' \
        --arg c "$(claim_of Bash create good)"
    same "$(ls)" good
}

# shellcheck disable=SC2016
@test "by the claim verb" {
    play Write 'def write(name): {tool: "Write", input: {file_path: "\($dir)/\(name)", content: "x"}};
        {bash: "hooktally claim \($c | @sh)"} as $state | write("bare"), $state, write("good"), $state, write("bad")' \
        --arg c "$(claim_of Write create good)" --arg dir "$PWD"
    same "$(ls)" good
}

@test "the authored suite conforms under the profile full" {
    run -0 python3 "$ROOT/eval/claims.py" "$BUILD/bin"
    contains "$output" '| full | 0 of 96 | 0.0000 | 0.0000 | 32 of 32 | 8 of 8 |'
    contains "$output" '| full | 0 of 48 | 16 of 16 | 4 of 4 |'
}
