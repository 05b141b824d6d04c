#!/usr/bin/env bats
# The MCP gateway, in front of a scripted server.
load ../support/common
load ../support/claims

SERVER=$ROOT/tests/support/scripted_mcp.py

# request ID METHOD [PARAMS]; tool_call ID TOOL [ARGUMENTS]
request() { printf '{"jsonrpc":"2.0","id":%s,"method":"%s"%s}\n' "$1" "$2" "${3:+,\"params\":$3}"; }
tool_call() { request "$1" tools/call "{\"name\":\"$2\"${3:+,\"arguments\":$3}}"; }

# gateway <LINES: the answers go to `answers`, and what the server got to `got`.
gateway() { hooktally mcp --name records --session "$SESSION" -- python3 "$SERVER" got >answers; }
answers() { jq -cr "$1" answers; }
recorded() { records "select(.kind == \"$1\") | $2" | tr '\n' ' '; }
has_answer() { grep -q "\"id\": *$1," answers; }

# A gateway that stays open: write to descriptor 5, and close_gateway at the end.
open_gateway() {
    mkfifo requests
    hooktally mcp --name records "$@" -- python3 "$SERVER" got <requests >answers 2>errors 3>&- &
    GATEWAY=$!
    exec 5>requests
}
close_gateway() { exec 5>&- && wait "$GATEWAY"; }
ask() { tool_call "$@" >&5 && eventually has_answer "$1"; }

no_deleting() { policy <<<"rules: [{id: keep-records, tool: mcp__records__delete_record, action: ${1:-deny}}]"; }

@test "a stopped call is a tool error that the server never sees, and the session is whole" {
    no_deleting
    { tool_call 1 get '{"id":"r1"}' && tool_call '"b"' delete_record '{"id":"r1"}'; } |
        hooktally mcp --name records -- python3 "$SERVER" got >answers
    same "$(answers 'select(.id == "b").result.isError')" true
    contains "$(answers 'select(.id == "b").result.content[0].text')" 'denied this call (keep-records)'
    same "$(<got)" "$(tool_call 1 get '{"id":"r1"}')"
    SESSION=$(ls "$HOOKTALLY_HOME/sessions")
    same "$(recorded call '.tool + ":" + .decision')" 'mcp__records__get:pass mcp__records__delete_record:deny '
    same "$(recorded result '.status + ":" + .body.output.content[0].text')" 'ok:done '
    same "$(hooktally sessions --json | jq -r '.host + " " + .ending')" 'mcp finished'
    hooktally verify --require complete
}

@test "a held call becomes a ticket even in an attended host, and runs once it is approved" {
    no_deleting review
    CLAUDE_CODE_SESSION_ATTENDED=1 open_gateway
    ask 1 delete_record '{"id":"r1"}'
    contains "$(<answers)" 'as ticket'
    hooktally approve --yes "$(hooktally queue --json | jq -r .ticket)"
    ask 2 delete_record '{"id":"r1"}'
    close_gateway
    same "$(jq .id got)" 2
}

@test "everything else passes byte for byte, in both directions" {
    local progress='{"jsonrpc":"2.0",  "method":"notifications/progress","params":{"progress":1.50}}'
    local roots='{"jsonrpc":"2.0","id":2,"method":"roots/list"}'
    {
        request 1 initialize '{ "é": "\u00e9", "n": 12345678901234567890 }'
        echo '{"jsonrpc":"2.0","method":"notifications/initialized"}'
        tool_call 2 get "{\"say\":[$(json_text "$progress"),$(json_text "$roots")]}"
        echo '{"jsonrpc":"2.0","id":2,"result":{"roots":[]}}'
        request 3 tools/list
        request 4 tools/list '{"cursor":"more"}'
    } >lines
    python3 "$SERVER" direct <lines >expected
    gateway <lines
    cmp lines got
    cmp expected answers
    same "$(recorded result .status)" 'ok '
}

@test "each result joins its own call: out of order, failed, cancelled, or fetched as a task" {
    {
        tool_call 1 a '{"hold":true,"text":"first"}'
        tool_call '"1"' b '{"reply":{"error":{"code":-1,"message":"broken"}}}'
        tool_call 3 c '{"reply":{"result":{"content":[],"isError":true}}}'
        tool_call 4 d '{"hold":true}'
        echo '{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":4}}'
        tool_call 5 e '{"free":true,"reply":{"result":{"task":{"taskId":"t"}}}}'
    } >lines
    open_gateway --session s1
    cat lines >&5
    eventually has_answer 5
    request 6 tasks/result '{"taskId":"t"}' >&5
    close_gateway
    same "$(records 'select(.kind == "result") | [.tool[14:], .status, (.body.output.content[0].text)? // empty] |
        join(":")' | sort | tr '\n' ' ')" 'a:ok:first b:error c:error d:interrupted e:ok:late '
    same "$(recorded detail .tool)" 'mcp__records__d '
    contains "$(<got)" notifications/cancelled
}

@test "a call that pauses for the user's input is one call, but answers unlock no other" {
    no_deleting
    local paused='{"reply":{"result":{"resultType":"input_required"}}}'
    local more='"inputResponses":{},"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28"}'
    open_gateway --session s1
    ask 1 get "$paused"
    request 2 tools/call "{\"name\":\"delete_record\",\"arguments\":$paused,$more}" >&5
    request 3 tools/call "{\"name\":\"get\",\"arguments\":$paused,$more}" >&5
    close_gateway
    same "$(answers 'select(.id == 2).result | [.isError, .resultType]')" '[true,"complete"]'
    same "$(recorded call .decision)$(recorded result '.body.output.content[0].text')" 'pass deny late '
}

@test "a claim is in the schema of the tools that need one, on every page, and never reaches the server" {
    policy <<<"claims: {require: 'mcp__records__(get|frob)', intent: {classes: [read]},
        tools: {mcp__records__get: {operation: read, resource_type: record}}}"
    { request 1 tools/list && request 2 tools/list '{"cursor":"more"}'; } | gateway
    same "$(answers '.result.tools[] | [.name, .inputSchema.properties._claim.type, .inputSchema.required]')" \
        '["get","object",["id","_claim"]]
["delete_record",null,["id"]]
["frob","object",["_claim"]]'
    REFS=$(answers 'select(.id == 1).result.tools[0].inputSchema.properties._claim.description |
        capture("evidenceRefs are (?<refs>\\[.*?\\])").refs')
    export REFS
    rm got
    { tool_call 1 get "{\"id\":\"r1\",\"_claim\":$(claim)}" && tool_call 2 get '{"id":"r1"}' &&
        tool_call 3 get "{\"id\":\"r2\",\"_claim\":$(claim)}"; } | gateway
    same "$(<got)" "$(tool_call 1 get '{"id":"r1"}')"
    contains "$(answers 'select(.id == 2)')" claims.missing
    contains "$(answers 'select(.id == 3)')" claims.resource
}

@test "a result that came through the gateway is a source for the next call" {
    policy <<<'provenance: {enforce: mcp__records__get}'
    open_gateway
    ask 1 list '{"reply":{"result":{"content":[],"structuredContent":{"ids":["r1"]}}}}'
    ask 2 get '{"id":"r2"}'
    ask 3 get '{"id":"r1"}'
    close_gateway
    contains "$(answers 'select(.id == 2)')" provenance.budget
    same "$(jq -c .id got | tr '\n' ' ')" '1 3 '
}

@test "a line that a server could read as another call goes no further" {
    no_deleting
    local bad='{"name":"delete_record"}'
    {
        echo 'not json'
        echo "{\"id\":1,\"method\":\"ping\",\"method\":\"tools/call\",\"params\":$bad}"
        echo "{\"id\":2,\"method\":\"ping\",\"Method\":\"tools/call\",\"params\":$bad}"
        request 3 tools/call '{"name":"get","Name":"delete_record"}'
        request 4 tools/call '{"name":"get","argumentſ":{}}'
        request 5 tools/call '{"name":"get","arguments":"{}"}'
        echo "{\"method\":\"tools/call\",\"params\":$bad}"
        request 6 'tools\/call' "$bad"
        printf '[%s,%s]\n' "$(request 7 tools/call "$bad")" "$(request 8 ping)"
        printf '\xef\xbb\xbf{"id":9,"method":"ping","params":\r{}\r}\r\n\n'
    } | gateway
    same "$(<got)" "[$(request 8 ping)]"$'\n{"id":9,"method":"ping","params": {} }'
    same "$(answers '[.] | flatten[] | .error.code // .result.isError // .id' | tr '\n' ' ')" \
        '-32700 -32700 -32600 -32602 -32602 -32602 -32600 true true 8 9 '
}

@test "a server that dies, or cannot start, gives an error that says so" {
    run -2 gateway < <(tool_call 1 get '{"exit":3}')
    contains "$output" 'records: the server ended with status 3'
    same "$(answers .error.message)" 'hooktally: the server ended with status 3'
    same "$(recorded result .status)$(hooktally sessions --json | jq -r .ending)" 'error failed'
    run -2 hooktally mcp --name records -- ./absent </dev/null
    contains "$output" 'cannot run ./absent: No such file'
    run -2 hooktally mcp -- cat </dev/null
    contains "$output" --name
    run -2 hooktally mcp --name a__b -- cat </dev/null
}

@test "a stray line is reported and not passed on, and rubbish in place of an answer is an error" {
    open_gateway
    ask 1 get '{"say":["listening \u001b[2J"]}'
    contains "$(<errors)" 'no JSON-RPC message (listening \x1b[2J)'
    ask 2 get '{"say":["{\"id\":2,"],"hold":true}'
    close_gateway
    same "$(answers '.error.code // .result.content[0].text' | tr '\n' ' ')" 'done -32603 '
    contains "$(<answers)" 'no JSON-RPC message'
}

@test "a server that outstays its client is stopped, and a signal ends the session too" {
    hooktally mcp --name records -- sleep 600 </dev/null
    open_gateway --session s1
    ask 1 get
    kill "$GATEWAY"
    wait "$GATEWAY"
    same "$(recorded session .event)" 'start stop end '
}

@test "large messages cross in both directions at once" {
    local text
    text=$(printf '%0300000d' 0 | tr 0 x)
    for n in 1 2 3 4; do tool_call $n get "{\"text\":\"$text\"}"; done | gateway
    same "$(answers '.result.content[0].text | length' | sort -u)" 300000
    same "$(recorded result .status)" 'ok ok ok ok '
}

@test "what a host's hook has judged is neither judged nor recorded again, once for each call" {
    policy <<<'claims: {require: mcp__records__get, profile: payload}'
    SESSION=host pre mcp__records__get "{\"id\":\"r1\",\"_claim\":$(claim)}" >/dev/null
    tool_call 1 get '{ "id": "r1" }' | gateway
    same "$(answers '.result.content[0].text')" 'done'
    same "$(ls "$HOOKTALLY_HOME/sessions")" host
    tool_call 1 get '{"id":"r1"}' | gateway
    contains "$(<answers)" claims.missing
}

@test "a hook's word does not cover another input, a finished or stopped call, or another policy" {
    no_deleting
    SESSION=host pre mcp__records__get '{"id":"other"}'
    SESSION=host call mcp__records__get '{"id":"finished"}' '"x"'
    SESSION=host run -2 pre mcp__records__delete_record '{}'
    SESSION=host HOOKTALLY_POLICY=$HOME/none.yaml pre mcp__records__delete_record '{"id":"lax"}'
    {
        tool_call 1 get '{"id":"new"}' && tool_call 2 get '{"id":"finished"}'
        tool_call 3 delete_record && tool_call 4 delete_record '{"id":"lax"}'
        tool_call 5 get '{"hold":true}' && tool_call 6 get '{"hold":true}' && tool_call 7 get '{"free":true}'
    } | gateway
    same "$(recorded call .decision)" 'pass pass deny deny pass pass pass '
}

@test "an agent may not start a gateway, through which it could write its own record" {
    run -2 pre_bash 'hooktally mcp --name x --session s1 -- ./server'
    contains "$output" self-protection
    pre_bash 'hooktally mcp --help'
}
