#!/usr/bin/env bats
# A home that lasts: power cuts, caches, size limits, other accounts, and odd output.
load ../support/common
load ../support/audit
load ../support/transcript

size_of() { echo $(($(wc -c <"$1"))); }

# lose_blocks FILE FROM MASK: zeros each 4 KiB block past byte FROM whose bit is set in MASK.
lose_blocks() {
    python3 -S - "$@" <<'END'
import sys
path, start, mask = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
data = bytearray(open(path, "rb").read())
for bit in range(8):
    first, last = max(start, (start // 4096 + bit) * 4096), min(len(data), (start // 4096 + bit + 1) * 4096)
    if mask >> bit & 1 and first < last:
        data[first:last] = bytes(last - first)
open(path, "wb").write(data)
END
}

# Leaves a stop's batch written but not sealed, as just before its sync. $BEFORE is where it starts.
unsynced_stop() {
    start_session
    call_bash ls ok t0
    BEFORE=$(size_of "$(ledger)")
    cp "$HOOKTALLY_HOME/seals.jsonl" "$HOME/seals"
    for n in {1..18}; do model_says "Part $n: $(printf 'word %.0s' {1..150})"; done
    stop
    cp "$HOME/seals" "$HOOKTALLY_HOME/seals.jsonl"
}

@test "whichever blocks of a stop's batch a power cut loses, it is repaired as a crash" {
    unsynced_stop
    (($(size_of "$(ledger)") > BEFORE + 4 * 4096))
    cp -R "$HOOKTALLY_HOME" "$HOME/whole"
    local mask
    for mask in 1 2 4 5 8 10 15 16 22; do
        rm -r "$HOOKTALLY_HOME" && cp -R "$HOME/whole" "$HOOKTALLY_HOME"
        lose_blocks "$(ledger)" "$BEFORE" "$mask"
        says 0 'torn write'
        pre_bash ls
        end_session
        says 0 '1 repair record' --require complete
        same "$(grep -c '"kind":"message"' "$(ledger)")" 18
    done
    hooktally erase s1 --yes
    says 0 'erased'
}

@test "a hole is found after a restart whatever came last, and erase can be the one to find it" {
    unsynced_stop
    prompt 'Go on.'
    cp "$HOME/seals" "$HOOKTALLY_HOME/seals.jsonl"
    lose_blocks "$(ledger)" "$BEFORE" 2
    touch -t 200101010000 "$(ledger)"
    hooktally erase s1 --yes
    says 0 '1 repair record'
    run -1 grep -a Part "$(ledger)"
}

@test "zeros among sealed records are no crash, and the next hook leaves them for verify" {
    unsynced_stop
    stop
    lose_blocks "$(ledger)" "$BEFORE" 2
    local damaged
    damaged=$(size_of "$(ledger)")
    pre_bash ls
    (($(size_of "$(ledger)") > damaged))
    run -1 grep -a '"kind":"repair"' "$(ledger)"
    says 1 Tampered
}

@test "a session's cache goes when it ends or is imported, and comes back if it is resumed" {
    play
    [[ ! -e $HOOKTALLY_HOME/sessions/s1/cache ]]
    payload SessionStart '"source":"resume"' | hooktally-session
    [[ -d $HOOKTALLY_HOME/sessions/s1/cache ]]
    SESSION=old user_says Hello.
    for _ in first again; do
        hooktally import "$HOME/old.jsonl"
        [[ -s $(ledger old) && ! -e $HOOKTALLY_HOME/sessions/old/cache ]]
    done
}

@test "caches are counted, and an idle session's go before any body does" {
    use_rig
    RIG_CLOCK_SHIFT=-90000 SESSION=died call_bash ls ok
    play
    contains "$(hooktally doctor --json | jq -r 'select(.check == "disk") | .detail')" 'caches hold'
    local ledgers
    ledgers=$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | wc -c)
    same "$(hooktally prune --max-size $((ledgers)) --json | jq -c '[.bodies, .cache_bytes > 0]')" '[0,true]'
    [[ ! -e $HOOKTALLY_HOME/sessions/died/cache ]]
    SESSION=live call_bash ls ok
    ledgers=$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | wc -c)
    same "$(hooktally prune --max-size $((ledgers)) --dry-run --json | jq -r '.sessions[0]')" died
}

@test "a size limit that heads alone exceed drops nothing, and says so" {
    play a
    play b
    policy <<<'retention: {max_size: 2000}'
    play c
    worker_idle
    says 0 'No body has been erased' --require whole
    contains "$(cat "$HOOKTALLY_HOME/work.log")" 'heads alone'
    contains "$(hooktally prune --yes)" 'heads alone'
    same "$(hooktally doctor --json | jq -r 'select(.check == "retention") | .status')" warn
    policy <<<"retention: {max_size: $(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | wc -c)}"
    payload SessionStart '"source":"resume"' | SESSION=c hooktally-session
    same "$(hooktally prune --yes --json | jq -r '.sessions[0]')" a
}

@test "doctor closes the session that its canary leaves in a locked home" {
    use_rig
    echo 'lock: [home]' >"$RIG_MANAGED/policy.yaml"
    hooktally install claude --bin-dir "$BUILD/rig" >/dev/null
    play
    for _ in first again; do
        hooktally doctor claude || true
        says 0 '2 sessions' --require complete
    done
}

@test "a closed standard stream never becomes the output file" {
    play
    hooktally export -o out.jsonl 2>&-
    same "$(jq -s length out.jsonl)" 5
    hooktally export -o other.jsonl >&- <&- 2>&-
    cmp out.jsonl other.jsonl
}

@test "JSON output escapes controls and invisible characters, and means the same" {
    local text=$'a\xc2\x9bb\xe2\x80\xaec\xe2\x80\xa8d\x7fe\xf3\xa0\x81\x81f\xc3\xa9' verb
    prompt "$text"
    for verb in 'log --json' 'sessions --json' 'export --content'; do
        # shellcheck disable=SC2086
        hooktally $verb >out
        contains "$(cat out)" 'a\u009bb\u202ec\u2028d\u007fe\udb40\udc41fé'
    done
    same "$(hooktally log --json | jq -r '.body.text // empty')" "$text"
}

@test "a large structured result keeps most of a body's room, as JSON" {
    jq -nc '{rows: [range(30000) | {id: ., name: "row number \(.)", tags: ["a", "b"]}]}' >rows
    post mcp__db__query '{}' "$(cat rows)" t1
    same "$(last_record '[.body.output.rows[12000].name, .body.cut[0].field, .body.cut[0].bytes]')" \
        "[\"row number 12000\",\"output\",$(($(size_of rows) - 1))]"
    hooktally verify
}
