# shellcheck shell=bash
# For tests of the audit trail: a small session, and the tools of someone who would rewrite it.

# play [SESSION]: five records, sealed at the first and the last.
play() {
    local SESSION=${1:-$SESSION}
    start_session
    prompt "List the files for $SESSION"
    call_bash 'ls src' 'main.c' "call-$SESSION"
    end_session
}

# says STATUS WORDS ARGUMENT...: `hooktally verify` exits with STATUS and prints WORDS.
says() {
    local wanted=$1 words=$2 got=0 printed
    shift 2
    printed=$(hooktally verify "$@" 2>&1) || got=$?
    contains "$printed" "$words" && same "$got" "$wanted"
}

# finds 'FAULT SESSION RECORD' ARGUMENT...: the first problem that `verify` reports, with exit 1.
finds() {
    local wanted=$1 got=0 printed
    shift
    printed=$(hooktally verify --json "$@") || got=$?
    same "$(jq -r '.problems[0] | [.fault, .session // .file, .record // empty] | join(" ")' <<<"$printed")" "$wanted" &&
        same "$got" 1
}

# verdict FILTER ARGUMENT...: jq on what `verify --json` prints.
verdict() {
    local filter=$1
    shift
    { hooktally verify --json "$@" || true; } | jq -cr "$filter"
}

# rechain FILE...: makes every seq, hash and link right again, and for seals.jsonl every seal too.
rechain() { python3 -S "$ROOT/tests/support/rechain.py" "$@"; }

# drop_body FILE RECORD
drop_body() { rewrite -E "$2"'s/(,"hash":"[0-9a-f]{64}"),"body":.*/\1}/' "$1"; }

# worker_idle: waits until no detached work is waiting or running.
worker_idle() { eventually work_is_done; }
work_is_done() {
    hooktally work && [[ -z $(ls -A "$HOOKTALLY_HOME/work") ]] && flock -n "$HOOKTALLY_HOME/work.lock" true
}
