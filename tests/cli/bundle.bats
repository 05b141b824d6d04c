#!/usr/bin/env bats
load ../support/common
load ../support/audit

unpack() { rm -rf unpacked && mkdir unpacked && tar -xf "$1" -C unpacked; }
checker() { sh unpacked/check-chain.sh "$@"; }

@test "a bundle verifies offline, says what it left out, and can be read" {
    play s1
    play s2
    hooktally pause 1s --reason 'a private matter' --yes
    run -0 hooktally bundle s1 -o one.tar
    contains "$output" '1 session left out'
    hooktally anchor anchors
    key=$(hooktally anchor --print-key)
    stored=$(cat "$(ledger)")
    rm -r "$HOOKTALLY_HOME"
    says 0 '1 session left out' one.tar --key "$key" --anchor anchors --require anchored,complete,whole
    same "$(hooktally log --json one.tar)" "$stored"
    run -1 grep -aE 'for s2|private matter|PRIVATE\+KEY' one.tar
    same "$(tar -xOf one.tar manifest.json | jq .left_out)" 1
    same "$(tar -tf one.tar | grep -c ^policies/)" 1
}

@test "a period chooses the sessions, and none is an error" {
    use_rig
    RIG_CLOCK_SHIFT=-864000 play old
    play new
    hooktally bundle --since 2d -o new.tar
    same "$(tar -tf new.tar | grep ^sessions/)" sessions/new/ledger.jsonl
    run -2 hooktally bundle --until 20d -o none.tar
    [[ ! -e none.tar ]]
}

@test "digests-only leaves every body out, and only its manifest excuses that" {
    play
    hooktally bundle --digests-only -o heads.tar
    run -1 grep -aE 'files for s1|ls src' heads.tar
    says 0 'digests-only' heads.tar
    says 1 'not whole' heads.tar --require whole
    unpack heads.tar
    checker
    sed -i 's/"digests_only":true/"digests_only":false/' unpacked/manifest.json
    finds 'body-missing s1 1' unpacked
    run -1 checker
}

@test "the shell checker agrees, on odd ids and erased records too, and catches changes" {
    play "odd/$(printf 'x%.0s' {1..150})"
    play
    hooktally erase s1 --record 2,4 --yes
    hooktally bundle -o all.tar
    says 0 '2 sessions' all.tar
    unpack all.tar
    same "$(checker | grep -c '^ok')" 3
    checker unpacked/sessions/s1/ledger.jsonl unpacked/seals.jsonl
    cp unpacked/sessions/s1/ledger.jsonl good
    for change in '3s/ls src/ls doc/' '3s/"pass"/"deny"/' 3d '3s/,"body":.*/}/'; do
        sed "$change" good >unpacked/sessions/s1/ledger.jsonl
        run -1 checker
        contains "$output" 's1/ledger.jsonl, record 3'
    done
    sed '3s/ls src/ls doc/' good >unpacked/sessions/s1/ledger.jsonl
    rechain unpacked/sessions/s1/ledger.jsonl
    run -1 checker
    contains "$output" 'its seal'
}

@test "a changed bundle is caught, repacked or not" {
    play s1
    play s2
    hooktally bundle -o all.tar
    sed 's/ls src/ls doc/' all.tar >edited.tar
    says 1 'record 3' edited.tar
    head -c 6000 all.tar >cut.tar
    says 2 'cut short' cut.tar
    unpack all.tar
    tar -cf again.tar -C unpacked .
    says 0 'intact    yes' again.tar
    tar -rf again.tar -C unpacked sessions/s1/ledger.jsonl
    says 2 'twice' again.tar
    rm -r unpacked/sessions/s2
    tar -cf less.tar -C unpacked .
    finds 'session-deleted s2' less.tar
}

@test "a bundle older than an anchor is fine, and one from a home rolled back is not" {
    play
    hooktally anchor anchors
    hooktally bundle -o early.tar
    cp -a "$HOOKTALLY_HOME" earlier
    play s2
    hooktally anchor anchors
    says 0 '1 anchor was made after this bundle' early.tar --anchor anchors --require anchored
    touch -d '-1 min' anchors/*/*
    HOOKTALLY_HOME=$PWD/earlier hooktally bundle -o late.tar
    says 1 'rolled back' late.tar --anchor anchors
}

@test "a damaged session is bundled as it is, with a warning" {
    play
    sed -i '3s/ls src/ls doc/' "$(ledger)"
    run -1 hooktally bundle -o evidence.tar
    finds 'body-changed s1 3' evidence.tar
}
