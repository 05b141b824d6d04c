#!/usr/bin/env bats
# Whatever fails or is killed, the ledger ends with the entries of one clean pass, each once.
load ../support/common
load ../support/transcript

write_turns() {
    local turn
    for ((turn = 1; turn <= $1; turn++)); do
        user_says "prompt $turn"
        entry progress '"data":{}'
        model_block '{"type":"thinking","thinking":"hm"},{"type":"text","text":"so"}'
        ran_bash "t$turn" "echo $turn"
        echo "corrupt $turn" >>"$(transcript_path)"
        model_calls "a$turn" Agent '{"subagent_type":"Plan"}'
        tool_answers "a$turn" report false "\"toolUseResult\":{\"agentId\":\"x$turn\"}"
    done
}

entries() {
    records 'select(.source == "transcript" and .event != "span") |
        [.kind, .event, .agent, .call, .part, .rules, .body.text, .body.input, .body.output]'
}

# The spans must tile the file, or some bytes were skipped or read twice.
spans_tile() {
    jq -es --argjson size "$(wc -c <"$(transcript_path)")" 'map(select(.event == "span")) |
        [0] + map(.to) == map(.from) + [$size]' "$(ledger)" >/dev/null
}

clean_pass() {
    local HOOKTALLY_HOME=$HOME/clean
    start_session
    stop
    entries
}

@test "a fault at any write or sync of a stop hook loses and repeats nothing" {
    use_rig
    write_turns 1
    local expected effect step fired=$BATS_TEST_TMPDIR/fired
    expected=$(clean_pass)
    HOOKTALLY_HOME=$HOME/started start_session
    for effect in kill short eio; do
        for ((step = 1; ; step++)); do
            export HOOKTALLY_HOME=$HOME/$effect-$step
            cp -a "$HOME/started" "$HOOKTALLY_HOME"
            rm -f "$fired"
            RIG_FAULT=any:$step:$effect RIG_FIRED=$fired stop 2>/dev/null || true
            stop
            same "$(entries)" "$expected"
            [[ -e $fired ]] || break
        done
        ((step > 4))
    done
}

@test "eight hooks race over a growing transcript, and are killed at random" {
    use_rig
    RANDOM=${SEED:-20261225}
    write_turns 12
    local expected whole at=0 piece fault racers
    local effects=(kill kill short eio enospc) calls=(write sync any)
    expected=$(clean_pass)
    whole=$(<"$(transcript_path)")$'\n'
    : >"$(transcript_path)"
    start_session
    payload Stop >"$HOME/stop.json"
    while ((at < ${#whole})); do
        racers=()
        for _ in {1..8}; do
            piece=$((RANDOM % 500))
            printf %s "${whole:at:piece}" >>"$(transcript_path)"
            at=$((at + piece))
            fault=${calls[RANDOM % 3]}:$((RANDOM % 8 + 1)):${effects[RANDOM % 5]}
            RIG_FAULT=$fault hooktally-stop <"$HOME/stop.json" 2>/dev/null 3>&- &
            racers+=($!)
        done
        kill -KILL "${racers[RANDOM % 8]}" "${racers[RANDOM % 8]}" 2>/dev/null || true
        wait "${racers[@]}" 2>/dev/null || true
    done
    stop
    same "$(entries)" "$expected"
    spans_tile
    run hooktally verify --json
    contains "$output" '"intact":true'
    lacks "$output" '"intact":false'
}

@test "an import that is killed at any step is finished by the next" {
    use_rig
    write_turns 1
    model_says over
    local expected step fired=$BATS_TEST_TMPDIR/fired
    hooktally import "$(transcript_path)"
    expected=$(entries)
    for ((step = 1; ; step++)); do
        export HOOKTALLY_HOME=$HOME/$step
        rm -f "$fired"
        RIG_FAULT=write:$step:kill RIG_FIRED=$fired hooktally import "$(transcript_path)" || true
        hooktally import "$(transcript_path)"
        same "$(entries)" "$expected"
        same "$(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq .closed)" true
        [[ -e $fired ]] || break
    done
    ((step > 4))
}
