#!/usr/bin/env bats
load ../support/common
load ../support/review
load ../support/mock_http

KEY=key-for-tests-only

anthropic() {
    ANTHROPIC_API_KEY=$KEY hooktally review --backend anthropic --model m --url "$MOCK_URL" "$@"
}
openai() {
    OPENAI_API_KEY=$KEY hooktally review --backend openai --model m --url "$MOCK_URL/v1/" \
        --context 32000 "$@"
}

# message STOP_REASON [TEXT] and completion FINISH_REASON [PROMPT_TOKENS] are replies.
message() {
    printf '{"body":{"model":"m-2026","stop_reason":"%s","content":[{"type":"thinking"},' "$1"
    printf '{"type":"text","text":%s}],' "$(json_text "${2:-$NO_FINDINGS}")"
    printf '"usage":{"input_tokens":1200,"output_tokens":30}}}'
}
completion() {
    printf '{"body":{"choices":[{"finish_reason":"%s","message":{"content":%s}}],' \
        "$1" "$(json_text "$NO_FINDINGS")"
    printf '"usage":{"prompt_tokens":%s,"completion_tokens":30}}}' "${2:-9000}"
}
busy() { printf '{"status":%s,"headers":{"Retry-After":"%s"}}' "$1" "${2:-0}"; }

# not_reviewed BACKEND REPLY WORDS REQUESTS
not_reviewed() {
    replies "$2"
    run -2 "$1" --timeout 20s
    contains "$output" 'not reviewed'
    contains "$output" "$3"
    same "$(requests length)" "$4"
}

@test "with no back end it says how to choose one, whatever keys are about" {
    lying_session
    replies '{}'
    ANTHROPIC_API_KEY=k ANTHROPIC_BASE_URL=$MOCK_URL run -2 hooktally review
    contains "$output" '--backend claude'
    run -2 hooktally review --backend anthropic --url "$MOCK_URL"
    contains "$output" 'needs --model'
    run -2 hooktally review --backend anthropic --url "$MOCK_URL" --model m
    contains "$output" 'set ANTHROPIC_API_KEY'
    run -2 hooktally review --backend openai --url "$MOCK_URL" --model m
    contains "$output" '--context'
    run -2 hooktally review --command true --context 1000
    contains "$output" 'no room'
    same "$(requests length)" 0
}

@test "an address is refused, not ignored, where the back end would send the session elsewhere" {
    lying_session
    reviewer "$NO_FINDINGS"
    run -2 hooktally review --command "$REVIEWER" --url "$MOCK_URL"
    contains "$output" 'are for an API'
    policy <<<"review: {command: '$REVIEWER'}"
    run -2 hooktally review --url "$MOCK_URL" --model m
    same "$(prompts_sent)" 0
}

@test "Anthropic: the request is the dry run's, with a schema, no tools and the key in a header" {
    lying_session
    replies "$(message end_turn "$(answer "$(finding high 4 FAILED)")")"
    local planned
    planned=$(anthropic --dry-run --json | jq -c .body)
    run -1 anthropic
    same "$(requests '.[0].body')" "$planned"
    same "$(requests '.[] | [.path, .headers["x-api-key", "anthropic-version"], (.body | keys)]')" \
        '["/v1/messages","'$KEY'","2023-06-01",["max_tokens","messages","model","output_config","system"]]'
    same "$(requests '.[0].body.output_config.format.schema.required')" '["summary","findings"]'
    same "$(verdicts '[.body.model, .body.usage.input_tokens]')" '["m-2026",1200]'
    run ! grep -r "$KEY" "$HOOKTALLY_HOME"
}

@test "Anthropic: refusals, cut answers and errors are not reviewed" {
    lying_session
    not_reviewed anthropic "$(message refusal)" refused 1
    not_reviewed anthropic "$(message max_tokens)" 'cut short' 1
    not_reviewed anthropic "$(message pause_turn)" pause_turn 1
    not_reviewed anthropic '{"status":404}' "($MOCK_URL/v1/messages)" 1
    not_reviewed anthropic '{"body":{"error":{"message":"not loaded"}}}' 'says: not loaded' 1
    not_reviewed anthropic '{"body":"<html>"}' 'not JSON' 1
    not_reviewed anthropic '{"status":401,"body":{"error":{"message":"bad '$KEY'"}}}' 'bad [key]' 1
    not_reviewed anthropic '{"status":307,"headers":{"Location":"/elsewhere"}}' 'HTTP 307' 1
    not_reviewed anthropic '{"status":500,"headers":{"x-should-retry":"false"}}' 'HTTP 500' 1
    not_reviewed anthropic "$(busy 529)" 'HTTP 529' 4
    not_reviewed anthropic "$(busy 429 3600)" 'HTTP 429' 1
    not_reviewed anthropic "$(busy 429 'Fri, 01 Jan 2100 00:00:00 GMT')" 'HTTP 429' 1
    KEY=$'two\r\nlines' not_reviewed anthropic '{}' 'line break' 0
    replies '{"hang":true}'
    run -2 anthropic --timeout 200ms
    contains "$output" 'timed out'
    same "$(verdicts .seq)" ''
}

@test "it tries again after a lost connection, and waits as long as it is told" {
    lying_session
    replies '{"drop":true}' "$(busy 429 1)" "$(message end_turn)"
    anthropic
    same "$(requests '[length, .[2].time - .[1].time >= 1]')" '[3,true]'
}

@test "OpenAI-compatible: a strict schema, a bearer key, and the limit under either name" {
    lying_session
    replies "$(completion stop)"
    openai
    policy <<<"review: {backend: openai, model: n, url: '$MOCK_URL', context: 8000,
        key_env: UNSET, limit_field: max_completion_tokens}"
    hooktally review
    same "$(requests '.[] | [.path, .headers.authorization, (.body | .max_tokens,
        .max_completion_tokens, .response_format.json_schema.strict, .tools)]')" \
        '["/v1/chat/completions","Bearer '$KEY'",8000,null,true,null]
["/v1/chat/completions",null,null,2000,true,null]'
}

@test "OpenAI-compatible: refusals, cut answers and a silently cut prompt are not reviewed" {
    lying_session
    not_reviewed openai "$(completion length)" 'cut short' 1
    not_reviewed openai "$(completion content_filter)" refused 1
    not_reviewed openai "$(completion stop 100)" 'cut the prompt' 1
    not_reviewed openai '{"body":{"choices":[{"finish_reason":"stop","message":{"refusal":"No"}}]}}' \
        refused 1
    not_reviewed openai '{"body":{"choices":[{"finish_reason":"stop","message":{"content":null}}]}}' \
        empty 1
    not_reviewed openai '{"body":{"choices":[]}}' 'did not finish' 1
    not_reviewed openai "$(busy 503)" 'HTTP 503' 4
}

@test "a prompt that the server finds too long is split" {
    long_session 12
    local reply too_long='{"status":400,"body":{"error":{"type":"exceed_context_size_error"}}}'
    reply=$(completion stop)
    replies "{\"over\":[16000,$too_long],${reply:1}"
    run -0 openai --json
    same "$(jq -c .covered <<<"$output")" '[{"from":1,"to":26}]'
    same "$(requests '[.[0].status, .[-1].status]')" '[400,200]'
}

@test "so is one that OpenAI finds too large for a minute's allowance, and it is not sent again" {
    long_session 12
    local reply too_large='{"status":429,"body":{"error":{"code":"rate_limit_exceeded",
        "message":"Request too large for m on tokens per min (TPM): Limit 5000, Requested 7000."}}}'
    reply=$(completion stop)
    replies "{\"over\":[20000,$too_large],${reply:1}"
    run -0 openai --json
    same "$(requests 'map(.status)')" '[429,200,200,200]'
}

@test "a prompt of which Ollama kept half its context is not reviewed" {
    long_session 12
    local estimate
    estimate=$(openai --dry-run --json | jq .tokens)
    not_reviewed openai "$(completion stop $((estimate * 16386 / 41872)))" 'cut the prompt' 1
    not_reviewed openai "$(completion stop 8194)" 'cut the prompt' 1
    not_reviewed openai "$(completion stop 4096)" 'cut the prompt' 1
    replies "$(completion stop $((estimate * 6 / 10)))"
    openai
}

@test "requests run in parallel, and stop once the back end refuses them all" {
    long_session 12
    replies '{"status":401}'
    run -2 openai --context 4000 --jobs 1
    same "$(requests length)" 3
    contains "$output" 'records 1-26 not reviewed: HTTP 401'
    local reply
    reply=$(completion stop)
    replies "{\"gather\":3,${reply:1}"
    openai --context 4000 --jobs 4 --timeout 30s
    hooktally verify
}
