#!/usr/bin/env bats
load ../support/common
load ../support/audit

bodiless() { records 'select(.body_sha256 and (.body | not)).seq' | paste -sd' '; }
nowhere() { ! grep -raF -- "$1" "$HOOKTALLY_HOME"; }

@test "a record's body goes, the act is recorded, and old anchors still hold" {
    play
    hooktally anchor anchors
    hooktally bundle -o sent.tar
    run -2 hooktally erase s1 --record 3 </dev/null
    run -0 hooktally erase s1 --record 3 --dry-run
    run -2 hooktally erase s1 --record 9 --yes
    run -2 hooktally erase s1 --record '' --yes
    same "$(bodiless)" ''
    run -0 hooktally erase s1 --record 3 --reason 'request 12' --yes
    contains "$output" "$HOME/s1.jsonl"
    contains "$output" "$PWD/sent.tar"
    contains "$output" '--record 4'
    same "$(bodiless)" 3
    same "$(last_record '[.kind, .ranges]')" '["erase",[[3,3]]]'
    says 0 "1 body erased by $(id -un)" --anchor anchors --require complete
    says 1 'request 12' --require whole
}

@test "a session goes with its caches, keeps its lock, and can go on" {
    play
    play s2
    hooktally sessions
    lock=$(inode_of "$HOOKTALLY_HOME/sessions/s1/lock")
    hooktally erase s1 --yes
    nowhere 'files for s1'
    [[ ! -e $HOOKTALLY_HOME/sessions/s1/cache ]]
    same "$(inode_of "$HOOKTALLY_HOME/sessions/s1/lock")" "$lock"
    grep -q 'files for s2' "$(ledger s2)"
    run -0 hooktally erase s1 --yes
    contains "$output" 'Nothing was erased'
    call_bash pwd here
    says 0 '5 bodies were erased'
}

@test "a leaked value goes from sessions, torn writes, repairs and the home's own chain" {
    value='pa"ss\qzx-é'
    prompt "the password is $value"
    call_bash ls harmless
    printf '{"v":1,"body":%s' "$(json_text "$value")" >>"$(ledger)"
    SESSION=s2 call Read '{"file_path":"a"}' '"pa\"ss\\qzx-\u00e9"'
    hooktally pause 1s --reason "saw $value" --yes
    run -2 hooktally erase --value --yes <<<''
    run -2 hooktally erase --value --yes --reason "$value" <<<"$value"
    run -0 hooktally erase --value --yes <<<"$value"$'\r'
    lacks "$output" 'qzx-'
    nowhere 'qzx-'
    grep -q harmless "$(ledger)"
    says 0 '4 bodies were erased'
}

@test "more scattered matches than one head can name" {
    fill_sessions s 1 2400
    hooktally erase --value --yes <<<'ls src/part'
    same "$(SESSION=s0 records 'select(.kind == "erase").seq' | wc -l)" 10
    says 0 '1,200 bodies were erased'
}

@test "erasing never hides tampering" {
    play
    rewrite '3s/ls src/ls doc/' "$(ledger)"
    run -1 hooktally erase s1 --yes
    run -1 hooktally prune --older-than 0s --yes
    finds 'body-changed s1 3'
}

@test "a fault or a kill at any step leaves a chain that verifies, and a second run finishes" {
    play
    cp -a "$HOOKTALLY_HOME" before
    use_rig
    for effect in kill enospc; do
        for step in $(seq 100); do
            rm -rf fired "$HOOKTALLY_HOME" && cp -a before "$HOOKTALLY_HOME"
            RIG_FIRED=fired RIG_FAULT=any:$step:$effect run hooktally erase s1 --yes
            [[ -e fired ]] || break
            says 0 'intact    yes'
            hooktally erase s1 --yes >/dev/null
            nowhere 'files for s1'
            says 0 'bodies were erased'
        done
        ((step > 8 && step < 100))
    done
}

@test "no record is lost to an erasure beside running hooks" {
    start_session
    (for number in $(seq 60); do pre_bash ls "n$number"; done) 3>&- &
    writer=$!
    while kill -0 "$writer" 2>/dev/null; do hooktally erase s1 --yes >/dev/null; done
    wait "$writer"
    same "$(records 'select(.kind == "call").call' | sort -u | wc -l)" 60
    says 0 'intact    yes'
}

@test "export and bundle are not upset by erasures beside them" {
    start_session
    (for _ in $(seq 15); do
        call_bash ls out
        hooktally erase s1 --yes >/dev/null
    done) 3>&- &
    writer=$!
    while kill -0 "$writer" 2>/dev/null; do
        hooktally export --content >/dev/null
        hooktally bundle -o busy.tar
    done
    wait "$writer"
}

@test "prune goes by age, then by size with the oldest first" {
    use_rig
    RIG_CLOCK_SHIFT=-9000000 play oldest
    RIG_CLOCK_SHIFT=-900000 play older
    play s1
    run -2 hooktally prune --yes
    run -2 hooktally prune --max-size lots --yes
    same "$(hooktally prune --older-than 5d --dry-run --json | jq -c .sessions)" '["oldest","older"]'
    same "$(hooktally prune --older-than 90d --yes --json | jq -c .sessions)" '["oldest"]'
    size=$(cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | wc -c)
    same "$(hooktally prune --max-size "$((size - 1))" --yes --json | jq -c .sessions)" '["older"]'
    same "$(bodiless)" ''
    says 0 'older than 90 days'
}

@test "the managed policy can forbid both, and still prune by itself" {
    use_rig
    RIG_CLOCK_SHIFT=-900000 play old
    printf 'version: 1\nretention: {forbid: [erase, prune], max_age: 7d}\n' >"$RIG_MANAGED/policy.yaml"
    policy <<<$'version: 1\nretention: {forbid: [], max_age: 1ms, max_size: 1}'
    run -2 hooktally erase old --yes
    contains "$output" 'forbids'
    run -2 hooktally prune --older-than 1d --yes
    play s1
    play s2
    worker_idle
    same "$(verdict '[.intact, (.erasures[] | .session, .by)]')" '[true,"old","policy"]'
}

@test "importing again does not bring a body back" {
    cat >t.jsonl <<EOF
{"type":"user","sessionId":"s1","uuid":"u1","parentUuid":null,"cwd":"$PWD","timestamp":"2026-01-01T00:00:00Z","message":{"role":"user","content":"my diagnosis"}}
{"type":"assistant","sessionId":"s1","uuid":"u2","parentUuid":"u1","timestamp":"2026-01-01T00:00:01Z","message":{"role":"assistant","content":[{"type":"text","text":"Noted: diagnosis."}]}}
EOF
    hooktally import t.jsonl
    grep -q diagnosis "$(ledger)"
    hooktally prune --older-than 1d --yes
    hooktally import t.jsonl
    mkdir moved && cp t.jsonl moved/
    hooktally import moved/t.jsonl
    nowhere diagnosis
    says 0 'intact    yes'
}

@test "erasing a result names its call, which came before it" {
    play
    run -0 hooktally erase s1 --record 4 --dry-run --json
    same "$(jq -c '[.dry_run, .sessions, .bodies]' <<<"$output")" '[true,["s1"],1]'
    contains "$output" '--record 3 would'
}

@test "a value that cannot match as it was saved is not an all-clear" {
    prompt 'first-value and second-value'
    printf first-value | iconv -t UTF-16 >saved
    run -2 hooktally erase --value --yes <saved
    contains "$output" UTF-16
    run -0 hooktally erase --value --yes <<<$'first-value\nsecond-value'
    contains "$output" 'erase each by itself'
}

@test "a value goes from the chains that allow it, and from their side files" {
    play s1
    play s2
    play s3
    rewrite '3s/ls src/ls doc/' "$(ledger s2)"
    echo 'the files for s' >"$(ledger s1).damaged-1"
    echo unrelated >"$(ledger s1).damaged-2"
    run -1 hooktally erase --value --yes <<<'the files for s'
    same "$(grep -rl 'the files for s' "$HOOKTALLY_HOME")" "$(ledger s2)"
    [[ -e $(ledger s1).damaged-2 ]]
    echo '{"v":2,"seq":7}' >>"$(ledger s3)"
    run -2 hooktally erase --value --yes <<<'main.c'
}
