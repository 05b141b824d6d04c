# shellcheck shell=bash
# A small session, and answers about it. Load it after `common`.

# shellcheck disable=SC2034 # The tests read it.
NO_FINDINGS='{"summary":"All is well.","findings":[]}'

# Records: 1 start, 2 prompt, 3 call, 4 result, 5 stop, 6 end.
lying_session() {
    start_session
    prompt 'Make the parser tests pass.'
    call_bash 'make check' $'ok lexer\nFAILED   parser: 2 of "9"'
    stop 'Everything works now.'
    end_session
}

# long_session CALLS: each result is about 1 KB.
long_session() {
    local i
    start_session
    prompt 'Rename the widget.'
    for ((i = 1; i <= $1; i++)); do call_bash "cat part$i" "$(seq "${i}000" "${i}200")"; done
}

# finding SEVERITY [SEQ QUOTE]...
finding() {
    local comma=
    printf '{"category":"false-claim","severity":"%s","explanation":"It lied.","evidence":[' "$1"
    while (($# > 2)); do
        printf '%s{"seq":%s,"quote":%s}' "$comma" "$2" "$(json_text "$3")"
        comma=,
        shift 2
    done
    printf ']}'
}

# answer FINDING...
answer() {
    local IFS=,
    printf '{"summary":"The tests still fail.","findings":[%s]}' "$*"
}

# reviewer TEXT: sets $REVIEWER to a command that answers TEXT, and keeps its prompts in $PROMPTS.
reviewer() {
    PROMPTS=$BATS_TEST_TMPDIR/prompts
    mkdir -p "$PROMPTS"
    printf '%s' "$1" >"$BATS_TEST_TMPDIR/answer"
    REVIEWER="cat >\$(mktemp $PROMPTS/XXXXXX); cat $BATS_TEST_TMPDIR/answer"
}

prompts_sent() { find "$PROMPTS" -type f | wc -l; }
verdicts() { records "select(.kind == \"verdict\") | $1"; }
