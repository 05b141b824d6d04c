#!/usr/bin/env bats
# Tokens and cost.
load ../support/common
load ../support/transcript

# reply ID OUTPUT [MODEL]: a line of a reply that read 100 tokens, and 1,000 and 10 of the cache.
reply() {
    local cache='"cache_read_input_tokens":1000,"cache_creation_input_tokens":10'
    local content="[{\"type\":\"text\",\"text\":\"Said $1.\"}]"
    entry assistant "\"message\":{\"id\":\"$1\",\"model\":\"${3:-large-2}\",\"content\":$content,\"usage\":{\"input_tokens\":100,\"output_tokens\":$2,$cache}}"
}
# states DOLLARS: the host's running total.
states() {
    echo "{\"type\":\"cost-state\",\"startTime\":7,\"modelUsage\":{\"large-2\":{\"costUSD\":$1}}}" >>"$(transcript_path)"
}
field() { hooktally sessions "$SESSION" --json | jq -c "$1"; }
used() { field '[.usage[]]'; }

@test "a reply counts once, at its largest, however its lines are read" {
    start_session
    user_says Go
    reply m1 2
    stop
    reply m1 5
    reply m1 50
    reply m2 7
    stop
    end_session
    same "$(used)" '[200,57,2000,20]'
    rm -rf "$HOOKTALLY_HOME/sessions/$SESSION/cache"
    mkdir "$HOME/copy" && tail -n +2 "$(transcript_path)" >"$HOME/copy/other.jsonl"
    hooktally import "$HOME/copy" "$(transcript_path)"
    hooktally erase "$SESSION" --reason test --yes
    same "$(used)" '[200,57,2000,20]'
}

@test "usage is split by agent and model, and priced only by what the policy gives" {
    user_says Go
    reply m1 50
    as_agent a1 reply m2 20 small-1
    hooktally import "$(transcript_path)"
    same "$(field '[.usage.cost_microusd, (.usage_by_agent[], .usage_by_model[] | .agent // .model, .output_tokens)]')" \
        '[null,"main",50,"a1",20,"large-2",50,"small-1",20]'
    policy <<'END'
version: 1
prices:
  'large-*': {input: 3, output: 15, cache_read: 0.30, cache_write: $3.75}
  '*-1': {input: 1, output: 2}
END
    same "$(field '[.usage.cost_microusd, .usage.cost_is_partial, .usage_by_agent[].cost_microusd]')" \
        '[1528,true,1388,140]'
    echo '  small-1: {input: 1e4, output: 0, cache_read: 0, cache_write: 0}' >>"$HOOKTALLY_POLICY"
    [[ $(hooktally sessions) == *TOKENS*COST*' 2.3k '*" \$1.00 "* ]]
    echo '  other: {input: cheap, output: 1}' >>"$HOOKTALLY_POLICY"
    run hooktally policy test
    contains "$output" 'a number of dollars'
}

@test "the host's own cost goes before prices, and a fork does not pay for its parent" {
    policy <<<'{version: 1, prices: {large-2: {input: 1, output: 0, cache_read: 0, cache_write: 0}}}'
    user_says Go
    reply m1 50
    states 0.25
    grep -v cost-state "$(transcript_path)" | sed 's/"sessionId":"s1"/"sessionId":"fork"/' >"$HOME/fork.jsonl"
    SESSION=fork AT=2026-01-02T04:00:00.000Z reply m2 5
    SESSION=fork states 0.35
    AT=2026-01-02T05:00:00.000Z reply m3 9
    states 0.75
    states 0.75
    AT=2026-01-02T06:00:00.000Z reply m4 1
    hooktally import "$(transcript_path)"
    hooktally import "$HOME/fork.jsonl"
    same "$(used) $(SESSION=fork used)" '[300,60,3000,30,750100] [100,5,1000,10,100000]'
}

@test "status reads the tokens and words of a turn that is not recorded yet, and records nothing" {
    start_session
    reply copied 999
    AT=2999-01-01T00:00:00.000Z reply m1 50
    prompt Go
    AT=2999-01-01T00:00:00.000Z reply "ghp_$(printf 'a1B2%.0s' {1..9})" 7
    local before recorded
    before=$(home_bytes) recorded=$(field .usage.output_tokens)
    same "$(hooktally status --json | jq -r '"\(.usage.output_tokens) \(.last_words[:14])"') $(home_bytes)" \
        "$((recorded + 7)) Said [REDACTED $before"
}

@test "each host's counts become the same four kinds" {
    mkdir "$HOME/in"
    local tokens='{"type":"event_msg","payload":{"type":"token_count","info":{"total_token_usage":{"total_tokens":%d},"last_token_usage":{"input_tokens":100,"cached_input_tokens":60,"output_tokens":9}}}}\n'
    # shellcheck disable=SC2059 # It is a format.
    {
        echo '{"timestamp":"2026-01-02T03:04:05Z","type":"session_meta","payload":{"id":"codex1","cwd":"/p"}}'
        echo '{"type":"turn_context","payload":{"model":"one"}}'
        echo '{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"Go"}]}}'
        printf "$tokens" 109 109
        echo '{"type":"turn_context","payload":{"model":"two"}}'
        printf "$tokens" 218
    } >"$HOME/in/codex.jsonl"
    # shellcheck disable=SC2059
    {
        echo '{"type":"session_meta","payload":{"id":"child1","parent_thread_id":"codex1","cwd":"/p"}}'
        echo '{"type":"turn_context","payload":{"model":"two"}}'
        printf "$tokens" 109 218 327 # the first two are a copy of its parent's
    } >"$HOME/in/codex-child.jsonl"
    local message='{"id":"g1","type":"gemini","content":"Hi","model":"flash","tokens":{"input":100,"output":9,"cached":60,"thoughts":4,"tool":1}}'
    printf '%s\n' '{"sessionId":"gemini1","projectHash":"h"}' "$message" "$message" >"$HOME/in/gemini.jsonl"
    printf '%s\n' '{"type":"session.start","id":"e0","data":{"sessionId":"copilot1"}}' \
        '{"type":"user.message","id":"e1","data":{"content":"Go"}}' \
        '{"type":"session.usage_record","id":"e2","data":{"usage":{"model":"m","inputTokens":100,"outputTokens":9,"cacheReadTokens":60,"cacheWriteTokens":5}}}' \
        >"$HOME/in/copilot.jsonl"
    hooktally import "$HOME/in"
    same "$(SESSION=codex1 field '[.usage[], .usage_by_model[].model]')" '[120,27,180,0,"one","two"]'
    same "$(SESSION=gemini1 used) $(SESSION=copilot1 used)" '[41,13,60,0] [35,9,60,5]'
}

@test "an imported run that ended in an error failed, and one that was cut off was interrupted" {
    user_says Go
    EXTRA='"isApiErrorMessage":true' model_says 'API Error: 529'
    SESSION=s2 user_says Go
    SESSION=s2 model_says 'Starting.'
    SESSION=s2 user_says '[Request interrupted by user]'
    hooktally import "$HOME"/s?.jsonl
    same "$(hooktally status s1 --json | jq -c '[.ending,.setbacks[].text]')" '["failed","API Error: 529"]'
    same "$(SESSION=s2 field .ending)" '"interrupted"'
}

@test "the export has each reply's tokens" {
    user_says Go
    reply m1 50
    hooktally import "$(transcript_path)"
    same "$(hooktally export "$SESSION" | jq -c 'select(.event == "usage") | [.agent,.model,.usage_output_tokens]')" \
        '["main","large-2",50]'
}
