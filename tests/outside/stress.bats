#!/usr/bin/env bats
# Crashes and contention at length. STRESS_SECONDS=600 gives the long run.
load ../support/common

@test "64 agents in 8 sessions, killed at random beside verify, erase, export and anchor" {
    python3 "$ROOT/tests/support/stress.py" "${STRESS_SECONDS:-20}" 64 8 >&3
}

@test "1,000 kills in mid-append lose no acknowledged record and raise no alarm" {
    use_rig
    pre_bash ls
    local template
    template=$(payload PreToolUse '"tool_name":"Read","tool_input":{"file_path":"a"},"tool_use_id":"@ID@"')
    # Each killed hook dies in one of its first four writes or syncs, half-way through a write.
    # shellcheck disable=SC2016 # Outside bats, whose tracing would be most of the cost.
    bash -c '
        for ((i = 0; i < 1000; i++)); do
            RIG_FAULT=any:$((i % 4 + 1)):kill hooktally-pre <<<"${1/@ID@/killed$i}" && echo survived
            ((i % 3)) || hooktally-pre <<<"${1/@ID@/kept$i}" || echo refused
            ((i % 25)) || hooktally verify >/dev/null || echo alarm
        done' - "$template" >surprises 2>/dev/null
    same "$(cat surprises)" ''
    same "$(grep -c '"call":"kept[0-9]*","decision"' "$(ledger)")" 334
    (($(records 'select(.kind == "repair") | .seq' | wc -l) >= 200))
    hooktally verify
}

@test "on a disk that is really full, denials hold, and recording resumes with no alarm" {
    mkdir "$HOOKTALLY_HOME"
    # shellcheck disable=SC2317 # It runs in the namespace below.
    fill_and_try() {
        set -e
        mount -t tmpfs -o size=1m none "$HOOKTALLY_HOME"
        start_session
        cat /dev/zero 2>/dev/null >"$HOOKTALLY_HOME/filler" || true
        for _ in {1..20}; do pre_bash ls 2>>said || true; done
        grep -q 'No space left' said
        pre_bash 'git reset --hard' 2>&1 | grep -q git.reset-hard
        hooktally verify
        rm "$HOOKTALLY_HOME/filler"
        pre_bash ls
        hooktally verify
    }
    export -f fill_and_try start_session payload json_text pre pre_bash
    unshare --map-root-user --mount bash -c fill_and_try
}
