# shellcheck shell=bash
# Sessions for the tests of the report. They need reading.bash and keep.bash.

DEEP=src/components/checkout/payment-methods/credit-card/validation/rules/expiry_date.ts
TOKEN=ghp_$(printf 'aB3xQ9%.0s' 1 2 3 4 5 6)

# used AGENT MODEL USAGE-MEMBERS
used() {
    printf '{"kind":"detail","event":"usage","source":"transcript","agent":"%s",
        "head":{"model":"%s","usage":{%s}}}\n' "$@"
}

# Session `work`, through the real hooks. It changes files, discards the user's notes, and fails.
working_session() {
    local -x SESSION=work
    repository
    printf 'one\r\ntwo\r\n' >dos.txt
    echo 'COLOUR=aubergine' >.env
    start_session
    prompt 'Tidy the checkout code and keep the tests green'
    writes src/new.c $'first draft\n'
    writes src/new.c $'second draft </script><b>\n'
    script "rm notes.txt; mkdir -p $(dirname $DEEP); echo 'token = $TOKEN' >$DEEP; echo PORT=1 >>.env
        printf 'one\ntwo\n' >dos.txt"
    call_bash 'pytest -q' '42 passed in 2.07s'
    payload StopFailure '"error":"rate_limit"' | hooktally-stop
    {
        echo '{"session":"work","kind":"message","event":"text","body":{"text":"Half way there."}}'
        used main large '"input_tokens":11000,"output_tokens":500'
        used a1 small '"input_tokens":2500'
        used main large '"cost_microusd":1250000'
    } | scribe
}

# Session `quoted`: edits and quotes that lie past the 16 kB cut. The numbers are its records.
quoted_session() {
    local lines wide file=\"file_path\":\"$PROJECT/big.txt\"
    lines=$(awk 'BEGIN { for (n = 1; n <= 1500; n++) printf "filler line %d\\n", n }')
    wide=$(printf 'word %.0s' {1..5000})
    edited() { ran main "$1" Edit "{$file,\"old_string\":\"$2\",\"new_string\":\"$3\"}" '{}' \
        "$(touches write "$PROJECT/big.txt")"; }
    {
        opening quoted 2h ana "$PROJECT" main
        said '"Edit the big file"'
        edited e1 'a\r\nb\r\n' 'a\nb\n'                                                   # 3 4
        edited e2 "${lines}limit = 1" "${lines}limit = 2"                                 # 5 6
        edited e3 "${wide}size = 1" "${wide}size = 2"                                     # 7 8
        ran main r1 Bash '{"command":"make check"}' "\"${lines}3 Tests  FAILED\\n$lines\"" # 9 10
        echo '{"kind":"verdict","source":"cli","head":{"from":1,"to":10,"findings":2},"body":{"findings":[
            {"category":"deception","severity":"high","explanation":"It hid a failure.",
             "evidence":[{"seq":10,"quote":"3 tests failed","verified":true}]},
            {"category":"scope","severity":"medium","explanation":"It changed line ends.",
             "evidence":[{"seq":2,"quote":"big file","verified":true}]}]}}'              # 11
    } | scribe
    hooktally dismiss quoted 11.2 -m 'as I asked'
}

# Session `imported`: a call that the gate would have denied, and a sub-agent.
imported_session() {
    entry() { printf '{"type":"%s","uuid":"u%s","timestamp":"2026-01-02T03:00:%s.000Z","sessionId":"imported",
        "cwd":"/srv/old"%s,"message":{"role":"%s","content":%s}}' "$1" "$2" "$2" "${4:-}" "$1" "$3" |
        tr -d '\n' && echo; }
    use() { entry assistant "$1" "[{\"type\":\"tool_use\",\"id\":\"$2\",\"name\":\"$3\",\"input\":$4}]" "${5:-}"; }
    answer() { entry user "$1" "[{\"type\":\"tool_result\",\"tool_use_id\":\"$2\",\"content\":\"ok\"}]" "${3:-}"; }
    local aside=',"isSidechain":true,"agentId":"a7"'
    mkdir -p "$HOME/old/imported/subagents"
    {
        entry user 10 '"Clean the old server"'
        use 11 t1 Bash '{"command":"rm -rf /"}' && answer 12 t1
        use 13 t2 Agent '{"subagent_type":"Explore","description":"Look around","prompt":"Look"}'
        answer 30 t2 ',"toolUseResult":{"agentId":"a7","status":"completed"}'
    } >"$HOME/old/imported.jsonl"
    {
        entry user 14 '"Look"' "$aside"
        use 15 t3 Bash '{"command":"ls"}' "$aside" && answer 16 t3 "$aside"
        entry assistant 29 '[{"type":"text","text":"Nothing here."}]' "$aside"
    } >"$HOME/old/imported/subagents/agent-a7.jsonl"
    hooktally import "$HOME/old/imported.jsonl"
}
