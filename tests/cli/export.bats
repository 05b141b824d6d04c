#!/usr/bin/env bats
load ../support/common
load ../support/mock_http

LOGS='.[] | select(.status == 200).body.resourceLogs[]?.scopeLogs[].logRecords[]'
SPANS='.[] | select(.status == 200).body.resourceSpans[]?.scopeSpans[].spans[]'
# shellcheck disable=SC2016 # For jq.
ATTRIBUTE='def a($key): .attributes[] | select(.key == $key).value[];'

work() {
    policy <<<'rules: [{id: no-launch, tool: Bash, command: ^launch, action: deny, reason: Wait.}]'
    start_session
    prompt 'Mend the PRIVATE parser.'
    call_bash 'ls src' 'src/PRIVATE_parser.c' t1
    call Read "{\"file_path\":\"$PROJECT/src/PRIVATE_parser.c\"}" '"int x;"' t2
    run -2 pre_bash launch t3
    AGENT=a1 call_bash 'make PRIVATE' ok t4
}

send() { hooktally export --otlp "$MOCK_URL" "$@"; }
spans() { requests "$ATTRIBUTE [$SPANS] | $1"; }
hashes_received() { requests "$ATTRIBUTE $LOGS | a(\"hooktally.hash\")"; }

@test "flat lines carry each record's head and hash, and no content unless asked" {
    work
    hooktally export >flat
    same "$(jq -r .hash flat)" "$(records .hash)"
    same "$(jq '.[] | iterables' flat)" ''
    same "$(jq -c 'select(.call == "t3") | [.session, .tool, .decision, (.rules | type)]' flat)" \
        '["s1","Bash","deny","string"]'
    hooktally export --format otlp >signals
    run ! grep -E "PRIVATE|$PROJECT|salt|file_path" flat signals
    hooktally export --content | jq -c 'select(.seq == 3)' >call
    same "$(jq -r .summary call)" 'ls src'
    same "$(jq -j .body call | sha256sum | cut -c1-64)" "$(jq -r .body_sha256 call)"
    contains "$(hooktally export --content --format otlp --signal traces)" gen_ai.tool.call.arguments
}

@test "acts outside any session are exported, and seals are not" {
    work
    hooktally pause 5m --yes
    same "$(hooktally export | jq -r 'select(.session == null).kind')" pause
    same "$(hooktally export s1 | jq -r 'select(.session == null).kind')" ''
}

@test "a cursor exports each record once, and a damaged one is not overwritten" {
    work
    hooktally export --cursor cursor -o flat
    same "$(hooktally export --cursor cursor)" ''
    end_session
    printf '{"cursor":1,"stre' >>cursor
    hooktally export --cursor cursor -o flat
    same "$(jq -r .hash flat)" "$(records .hash)"
    same "$(wc -l <cursor)" 2
    printf 'my notes' >notes
    run -2 hooktally export --cursor notes
    same "$(<notes)" 'my notes'
    run -2 flock cursor.lock hooktally export --cursor cursor
    contains "$output" 'another export'
}

@test "a cursor of the first release is still read" {
    cp -R "$FIXTURES/review/home" "$HOOKTALLY_HOME"
    cp "$FIXTURES/export/cursor.jsonl" cursor
    same "$(hooktally export --cursor cursor | jq -r .kind)" verdict
}

@test "output that cannot be written does not move the cursor" {
    work
    run -2 hooktally export --cursor cursor -o /dev/full
    same "$(hooktally export --cursor cursor | jq -r .hash)" "$(records .hash)"
}

@test "a tampered or shortened chain is reported" {
    work
    hooktally export --cursor cursor >/dev/null
    cp "$(ledger)" whole
    rewrite "\$d" "$(ledger)"
    run -1 hooktally export --cursor cursor
    contains "$output" 'not the one that was exported'
    sed 's/ls src/ls lib/' whole >"$(ledger)"
    run -1 --separate-stderr hooktally export
    same "$(jq -r .seq <<<"$output")" $'1\n2'
}

@test "spans form a tree by the GenAI conventions, with provenance as links" {
    work
    post Agent '{"prompt":"Build."}' '{"status":"completed","agentId":"a1"}' t5
    end_session
    replies '{}'
    OTEL_EXPORTER_OTLP_HEADERS='authorization=Bearer%20abc, x-team=a' send
    same "$(requests 'map([.path, .headers["authorization", "x-team", "content-type"]] | join(" "))')" \
        '["/v1/logs Bearer abc a application/json","/v1/traces Bearer abc a application/json"]'
    same "$(hashes_received)" "$(records .hash)"
    # shellcheck disable=SC2016 # For jq.
    same "$(spans 'INDEX(.spanId) as $by | .[] | select(a("gen_ai.tool.call.id") | IN("t1", "t4")) |
        [recurse($by[.parentSpanId // empty]).name] | join(" < ")')" \
        'execute_tool Bash < invoke_agent claude < session
execute_tool Bash < invoke_agent < session'
    same "$(spans '.[] | select(.status.code == 2) | a("gen_ai.tool.call.id", "error.type")')" \
        $'t3\nblocked'
    same "$(spans '.[] | select(a("gen_ai.tool.call.id") == "t2") | .links[0].spanId')" \
        "$(spans '.[] | select(a("gen_ai.tool.call.id") == "t1") | .spanId')"
    same "$(spans 'all((.traceId + " " + .spanId | test("^[0-9a-f]{32} [0-9a-f]{16}$")) and
        .startTimeUnixNano <= .endTimeUnixNano and (a("hooktally.hash") | length) == 64)')" true
}

@test "with a cursor a span waits until it is closed, or its session is abandoned" {
    work
    pre_bash 'make slow' t5
    replies '{}'
    send --cursor cursor
    same "$(spans length)" 4
    post Bash '{"command":"make slow"}' '"ok"' t5
    end_session
    send --cursor cursor
    same "$(spans '[length, (unique_by(.spanId) | length)]')" '[8,8]'

    SESSION=killed prompt 'Hello'
    use_rig
    replies '{}'
    RIG_CLOCK_SHIFT=90000 send --cursor cursor
    RIG_CLOCK_SHIFT=90000 send --cursor cursor
    same "$(spans 'map(a("hooktally.open"))')" '[true,true]'
}

@test "whichever request fails, the next run sends the rest and nothing is lost" {
    work
    end_session
    SESSION=s2 work
    SESSION=s2 end_session
    replies '{}'
    send --batch 5
    local total everything script=() ids="[($SPANS | .spanId), ($LOGS | a(\"log.record.uid\"))] | unique"
    total=$(requests length)
    everything=$(requests "$ATTRIBUTE $ids")
    while ((${#script[@]} < total)); do
        replies "${script[@]}" '{"status":500}' '{}'
        run -2 send --batch 5 --cursor "cursor${#script[@]}"
        same "$(requests length)" $((${#script[@]} + 1))
        send --batch 5 --cursor "cursor${#script[@]}"
        same "$(requests "$ATTRIBUTE $ids")" "$everything"
        same "$(hashes_received | sort | uniq -d)" ''
        script+=('{}')
    done
    ((total > 5))
}

@test "only the protocol's temporary failures are tried again" {
    work
    local now='"headers":{"Retry-After":"0"}'
    replies '{"drop":true}' "{\"status\":429,$now}" "{\"status\":502,$now}" "{\"status\":504,$now}" '{}'
    send --signal logs
    same "$(hashes_received)" "$(records .hash)"
    replies "{\"status\":503,$now}"
    run -2 send --signal logs
    same "$(requests length)" 5
    replies '{"status":400,"body":{"message":"bad \u001b[2J id"}}'
    run -2 send --signal logs
    contains "$output" 'HTTP 400 bad \x1b[2J id'
    same "$(requests length)" 1
}

@test "a partial success is reported and not sent again" {
    work
    replies '{"body":{"partialSuccess":{"rejectedLogRecords":"2","errorMessage":"too old"}}}' \
        '{"body":{"partialSuccess":{"errorMessage":"slow down"}}}'
    run -1 send --cursor cursor
    contains "$output" 'rejected 2 of 9 log records: too old'
    contains "$output" 'warns: slow down'
    run -0 send --cursor cursor
    same "$(requests length)" 2
}

@test "it sends only when told to, and takes the address from the policy or the environment" {
    work
    replies '{}'
    run -2 hooktally export --send
    export OTEL_EXPORTER_OTLP_ENDPOINT=$MOCK_URL/all/ OTEL_EXPORTER_OTLP_LOGS_ENDPOINT=$MOCK_URL/own
    hooktally export --format otlp >/dev/null
    hooktally export --send
    policy <<<"export: {otlp: '$MOCK_URL/v1/traces'}"
    hooktally export --send
    same "$(requests 'map(.path)')" '["/own","/all/v1/traces","/v1/logs","/v1/traces"]'
    run -2 hooktally export --otlp "file://$PWD/x"
    contains "$output" 'not an http'
}

@test "the cursor's own file is refused as the output" {
    work
    run -2 hooktally export --cursor out -o ./out
    same "$(hooktally export --cursor out | jq -r .hash)" "$(records .hash)"
}

@test "an act that --until held back is exported later, and an edited one is not" {
    work
    hooktally pause 5m --reason lunch --yes
    hooktally export --cursor cursor --until 1d
    same "$(hooktally export --cursor cursor | jq -r 'select(.session == null).kind')" pause
    hooktally pause 5m --reason dinner --yes
    rewrite 's/dinner/supper/' "$HOOKTALLY_HOME/seals.jsonl"
    run -1 hooktally export --cursor cursor --content
    contains "$output" 'seals.jsonl is exported only up to'
    lacks "$output" supper
}
