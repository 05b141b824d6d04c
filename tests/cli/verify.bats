#!/usr/bin/env bats
# What `verify` says of honest homes, and the tamper matrix.
load ../support/common
load ../support/audit

setup_file() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    play s1
    cp -a "$HOOKTALLY_HOME" "$BATS_FILE_TMPDIR/earlier"
    play s2
    hooktally anchor "$BATS_FILE_TMPDIR/anchors"
}

setup() {
    common_setup
    cp -a "$BATS_FILE_TMPDIR/home/state" "$HOOKTALLY_HOME"
    cp -a "$BATS_FILE_TMPDIR/anchors" anchors
    SEALS=$HOOKTALLY_HOME/seals.jsonl
}

@test "an intact home with no anchor passes, and is told what that is worth" {
    says 0 'could have rewritten them all'
    same "$(verdict '[.intact, .anchored, .complete, .whole, .records]')" '[true,false,true,true,10]'
    says 1 'not anchored' --require anchored
    says 0 'intact    yes' --require complete,whole
    says 2 "not 'hole'" --require hole
}

@test "an anchor covers what came before it, and verify writes nothing" {
    before=$(listing "$HOME")
    says 0 'self-asserted' --anchor anchors --require anchored,complete,whole
    same "$(listing "$HOME")" "$before"
    SESSION=s3 start_session
    says 0 '1 record came after it' --anchor anchors
    says 1 '1 session is not closed' --anchor anchors --require complete
    same "$(verdict '[.anchored, .records_anchored, .records_after_anchor]' --anchor anchors)" '[false,10,1]'
    says 0 'anchored  yes' s1 --anchor anchors --require anchored
}

@test "finding the last session writes no cache either" {
    export SESSION=here
    for _ in 1 2 3 4 5; do prompt "$(printf '%250000s' end)"; done
    says 0 'intact    yes' last
    [[ ! -e $HOOKTALLY_HOME/cache/summaries ]]
    hooktally sessions
    [[ -e $HOOKTALLY_HOME/cache/summaries ]]
}

@test "a lost checkpoint, and sessions with no seal at all, are pointed out" {
    rm "$HOOKTALLY_HOME/checkpoint"
    says 0 'own checkpoint is missing' --anchor anchors
    : >"$SEALS"
    says 0 '2 sessions have no seal at all'
    says 1 'rolled back' --anchor anchors
}

@test "finding no records, or none of the anchors asked for, is never success" {
    mkdir empty
    says 1 'no anchor of this record' --anchor empty
    says 2 'cannot list' --anchor nowhere
    says 1 'No records' empty
    touch empty.jsonl
    says 1 'No records' empty.jsonl
    says 2 "no session or file 'nope'" nope
    HOOKTALLY_HOME=$HOME/unused says 1 'No records'
    [[ ! -e $HOME/unused ]]
}

@test "a torn write is a crash, and the same cut into a sealed record is tampering" {
    printf '{"v":1,"seq":6,"ts":"20' >>"$(ledger)"
    run -0 hooktally verify --anchor anchors
    contains "$output" 'torn write of 23 bytes after record 5'
    lacks "$output" 'ampered'
    prompt 'go on'
    says 0 '1 repair record'
    truncate -s -1 "$(ledger s2)"
    finds 'truncated s2 5'
}

@test "a record of a later version cannot be read, which is not tampering" {
    echo '{"v":2,"seq":6,"whatever":1}' >>"$(ledger)"
    says 2 'Cannot read: session s1, record 6'
    run -2 hooktally erase s1 --yes
    run -1 hooktally bundle s1 -o later.tar
    says 2 'Cannot read: session s1, record 6' later.tar
}

@test "calls that no enforcing gate held make it incomplete" {
    policy <<<$'version: 1\nmode: observe'
    play s3
    same "$(verdict '[.intact, .complete, .calls_ungated]')" '[true,false,1]'
}

@test "a ledger verifies alone, and in its home is held to its seals" {
    rewrite "\$d" "$(ledger)"
    cp "$(ledger)" copy.jsonl
    says 0 'A ledger alone has no seals' copy.jsonl
    finds 'truncated s1 5' "$(ledger)"
    rewrite '3s/ls src/ls doc/' copy.jsonl
    finds 'body-changed s1 3' copy.jsonl
}

@test "tamper: edit a body" {
    rewrite '3s/ls src/ls doc/' "$(ledger)"
    finds 'body-changed s1 3'
    says 1 'Tampered: session s1, record 3: its body does not match'
    says 0 'intact    yes' s2
}

@test "tamper: edit a head" {
    rewrite '3s/"decision":"pass"/"decision":"deny"/' "$(ledger)"
    finds 'head-changed s1 3'
}

@test "tamper: delete, insert and reorder" {
    cp "$(ledger)" good
    sed 3d good >"$(ledger)"
    finds 'record-missing s1 3'
    sed 3p good >"$(ledger)"
    finds 'record-inserted s1 4'
    sed '2{h;d};3G' good >"$(ledger)"
    finds 'record-missing s1 2'
    sed '2s/^/\n/' good >"$(ledger)"
    finds 'malformed s1 2'
}

@test "tamper: truncate" {
    rewrite "4,\$d" "$(ledger)"
    finds 'truncated s1 4'
}

@test "tamper: drop a body, with or without an erase record that nobody sealed" {
    drop_body "$(ledger)" 3
    finds 'body-missing s1 3'
    echo '{"v":1,"seq":6,"session":"s1","kind":"erase","ranges":[[3,3]],"prev":"0","hash":"'"$(printf %064d 0)"'"}' >>"$(ledger)"
    rechain "$(ledger)"
    finds 'body-missing s1 3'
}

@test "tamper: add a key after the hash" {
    cp "$(ledger)" good
    sed '3s/,"body":/,"decision":"deny","body":/' good >"$(ledger)"
    finds 'malformed s1 3'
    sed '3s/}$/,"decision":"deny"}/' good >"$(ledger)"
    finds 'body-changed s1 3'
}

@test "tamper: recompute the chain, seal again, then sign again with the machine's own key" {
    rewrite '3s/ls src/ls doc/' "$(ledger)"
    rechain "$(ledger)"
    finds 'seal-mismatch s1 5'
    says 1 'one of records 2 to 5'
    rechain "$SEALS"
    finds 'checkpoint-mismatch checkpoint'
    rm "$HOOKTALLY_HOME/checkpoint"
    hooktally anchor anchors
    says 0 'could have rewritten them all'
    same "$(verdict '[.problems[].fault]' --anchor anchors)" '["anchor-mismatch"]'
    says 1 'history was rewritten' --anchor anchors --key "$HOOKTALLY_HOME/keys/signing.pub"
}

@test "tamper: delete a session, then its seals as well" {
    rm -r "$HOOKTALLY_HOME/sessions/s2"
    says 1 "$(printf s2 | sha256sum | cut -c-64) is missing"
    finds 'session-deleted s2' s2
    rechain "$SEALS"
    finds 'seals-truncated checkpoint'
    rm "$HOOKTALLY_HOME/checkpoint"
    says 1 'rolled back or truncated' --anchor anchors
    rm "$SEALS"
    finds 'seals-missing seals.jsonl'
}

@test "tamper: roll back the whole home" {
    rm -r "$HOOKTALLY_HOME"
    cp -a "$BATS_FILE_TMPDIR/earlier" "$HOOKTALLY_HOME"
    says 0 'intact    yes'
    says 1 'rolled back or truncated' --anchor anchors --key "$BATS_FILE_TMPDIR/home/state/keys/signing.pub"
    says 1 'no anchor of this record' --anchor anchors
}

@test "tamper: wipe the home and anchor a new log in its place" {
    rm -r "$HOOKTALLY_HOME"
    play s1
    hooktally anchor mine
    rm -r "$HOOKTALLY_HOME"
    play s1
    hooktally anchor mine
    says 1 'the home was wiped or replaced' --anchor mine
    says 0 '1 anchor there belongs to other logs' --anchor mine --key "$(hooktally anchor --print-key)"
}

@test "tamper: splice two sessions, or swap them" {
    { head -n 2 "$(ledger s1)" && tail -n 3 "$(ledger s2)"; } >spliced
    cp spliced "$(ledger s1)"
    finds 'wrong-session s1 3'
    rewrite 's/"session":"s2"/"session":"s1"/' "$(ledger s1)"
    rechain "$(ledger s1)"
    finds 'seal-mismatch s1 5'
    cp "$(ledger s2)" "$(ledger s1)"
    finds 'wrong-session s1 1'
}

@test "tamper: edit a seal, a policy snapshot or an anchor" {
    rewrite 's/^4$/3/' anchors/*/*.checkpoint
    same "$(verdict '[.problems[].fault]' --anchor anchors)" '["bad-signature"]'
    for snapshot in "$HOOKTALLY_HOME"/policies/*; do echo '# edited' >>"$snapshot"; done
    finds "policy-changed policies/${snapshot##*/}"
    rewrite '2s/"count":5/"count":4/' "$SEALS"
    finds 'head-changed seals.jsonl 2'
}

@test "verify raises no alarm beside running hooks and erasures" {
    (for round in $(seq 12); do
        SESSION=busy$((round % 3)) call_bash ls out
        hooktally erase "busy$((round % 3))" --yes >/dev/null
        hooktally anchor anchors >/dev/null
    done) 3>&- &
    writer=$!
    while kill -0 "$writer" 2>/dev/null; do says 0 'intact    yes' --anchor anchors; done
    wait "$writer"
}

@test "stored formats: the first release's bundle and anchor still verify" {
    says 0 'anchored  yes' "$FIXTURES/audit/bundle.tar" --anchor "$FIXTURES/audit/anchors" \
        --roster "$FIXTURES/audit/roster" --require anchored,complete
    same "$(verdict '[.records, .bodies_erased, .sessions_left_out]' "$FIXTURES/audit/bundle.tar")" '[6,1,1]'
}

@test "stored formats: so does a digests-only bundle with a signed manifest" {
    same "$(verdict '[.intact, .key, .manifest_signed, .records, .bodies_left_out, .sessions_left_out]' \
        "$FIXTURES/audit/signed-digests.tar" --key "$FIXTURES/audit/signed-digests.pub")" '[true,"trusted",true,3,3,1]'
}

@test "the wrong file, or one that macOS adds to a copy, is not called tampering" {
    hooktally anchor --print-key >ana.pub
    hooktally bundle -o all.tar
    says 2 'not a ledger or a bundle' ana.pub
    says 2 'all.tar is not a checkpoint' all.tar --anchor all.tar
    for anchor in anchors/*/*; do printf '\0\5\26\7' >"${anchor%/*}/._${anchor##*/}"; done
    says 0 'anchored  yes' all.tar --anchor anchors --key "$(<ana.pub) Ana's laptop"
    mkdir unpacked && tar -xf all.tar -C unpacked
    says 0 'Checked the bundle' unpacked/seals.jsonl
    cp "$(ledger)" copy
    says 2 'a ledger alone has none' copy --roster ana.pub
    rewrite '1s/^/x/' copy
    finds 'malformed s1 1' copy
}

@test "a verb that reads one session also finds the seals broken or gone" {
    rewrite '3s/"count":1/"count":2/' "$SEALS"
    run -1 hooktally erase s1 --yes
    contains "$output" 'seals.jsonl, record 3'
    rm "$SEALS"
    run -1 hooktally erase s1 --yes
    contains "$output" 'seals.jsonl was deleted'
}
