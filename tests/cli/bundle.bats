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
    rewrite 's/"digests_only":true/"digests_only":false/' unpacked/manifest.json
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
    touch_in -60 anchors/*/*
    HOOKTALLY_HOME=$PWD/earlier hooktally bundle -o late.tar
    says 1 'rolled back' late.tar --anchor anchors
}

@test "a damaged session is bundled as it is, with a warning" {
    play
    rewrite '3s/ls src/ls doc/' "$(ledger)"
    run -1 hooktally bundle -o evidence.tar
    finds 'body-changed s1 3' evidence.tar
}

@test "nothing can be added to a bundle without its key: no record, erasure, seal or session" {
    play
    hooktally bundle -o all.tar
    hooktally erase s1 --record 3 --yes
    play s2
    unpack all.tar
    cp "$(ledger)" unpacked/sessions/s1/
    finds 'record-unsealed s1 6' unpacked
    run -1 checker
    contains "$output" 'record 6: no seal'
    head -n 4 "$HOOKTALLY_HOME/seals.jsonl" >unpacked/seals.jsonl
    finds 'seal-unsigned seals.jsonl 4' unpacked --key "$(hooktally anchor --print-key)"
    run -1 checker
    unpack all.tar
    cp -r "$HOOKTALLY_HOME/sessions/s2" unpacked/sessions/
    finds 'record-unsealed s2 1' unpacked
    run -2 hooktally review --from unpacked s2 --dry-run
}

@test "an edited manifest excuses neither one missing body nor a missing session" {
    play s1
    play s2
    hooktally bundle -o all.tar
    unpack all.tar
    drop_body unpacked/sessions/s1/ledger.jsonl 3
    rewrite 's/"digests_only":false/"digests_only":true/' unpacked/manifest.json
    finds 'manifest-changed s1 1' --from unpacked s1
    unpack all.tar
    rm -r unpacked/sessions/s2
    run -1 checker
    tar -xOf all.tar manifest.json | jq -c 'del(.sessions[] | select(.id == "s2"))' >unpacked/manifest.json
    finds 'manifest-changed manifest.json' unpacked
}

@test "bundles of a session that is being written verify" {
    start_session
    (for _ in $(seq 30); do prompt more; done) 3>&- &
    writer=$!
    while kill -0 "$writer" 2>/dev/null; do
        hooktally bundle -o busy.tar
        same "$(verdict '[.intact, .records - .records_sealed]' busy.tar)" '[true,0]'
    done
    wait "$writer"
}

@test "the command that status offers for a changed bundle works" {
    play s1
    play s2
    hooktally bundle -o all.tar
    rewrite 's/files for s1/files for s9/' all.tar
    run -1 hooktally status --from all.tar s1
    same "${lines[${#lines[@]} - 1]}" 'Next: hooktally verify --from all.tar s1'
    finds 'body-changed s1 2' --from all.tar s1
    says 0 '1 session, 5 records' --from all.tar s2
    finds 'body-changed s1 2' --from all.tar
}

@test "a compressed bundle is not called tampered, nor some other file clean" {
    play
    hooktally bundle -o all.tar
    gzip all.tar
    says 2 'decompress it' all.tar.gz
    echo hello >notes.txt
    for verb in flags log sessions status export; do
        run -2 hooktally "$verb" notes.txt
        contains "$output" 'holds no record'
    done
}

@test "no verb's -o overwrites the record" {
    play s1
    play s2
    for verb in bundle export report; do
        for target in "$(ledger s1)" "$(ledger s2)" "$HOOKTALLY_HOME/seals.jsonl"; do
            run -2 hooktally "$verb" s1 -o "$target"
            contains "$output" 'part of the record'
        done
    done
    says 0 '10 records'
}

@test "the manifest is signed, so its holder cannot make a smaller bundle that passes" {
    play s1
    play s2
    hooktally bundle -o all.tar
    same "$(verdict .manifest_signed all.tar)" true
    unpack all.tar
    rm -r unpacked/sessions/s2
    tar -xOf all.tar manifest.json |
        jq -c 'del(.sessions[] | select(.id == "s2")) | .left_out = 1' >unpacked/manifest.json
    finds 'manifest-changed manifest.json' unpacked
    run -1 checker
    contains "$output" 'BAD manifest.json'
    rewrite "s/^manifest .*/manifest $(sha256sum <unpacked/manifest.json | cut -c-64)/" unpacked/checkpoint
    finds 'bad-signature checkpoint' unpacked
    cp "$HOOKTALLY_HOME/checkpoint" unpacked/
    says 1 'the checkpoint does not sign it' unpacked
    run -1 checker
    same "$(verdict .manifest_signed unpacked)" false
    unpack all.tar
    rewrite 's/"machine":"[^"]*"/"machine":"bo@desk"/' unpacked/manifest.json
    finds 'manifest-changed manifest.json' unpacked
    rm unpacked/manifest.json
    says 1 'signs: it was deleted' unpacked
}

@test "a bundle's own checkpoint is no anchor, even unpacked in a store" {
    play
    hooktally bundle -o all.tar
    unpack all.tar
    says 1 'no anchor of this record' all.tar --anchor unpacked
    mkdir store && mv unpacked store/
    same "$(verdict 'select(.kind == "fleet") | [.intact, .anchored, .anchors]' store)" '[true,false,0]'
}

@test "a bundle with a link, a damaged header, a later version or no checkpoint does not pass" {
    play "$(printf 'x%.0s' {1..120})"
    same "$(hooktally bundle -o all.tar --json | jq -c '[.sessions, .records, .intact]')" '[1,5,true]'
    unpack all.tar
    tar --format=gnu -cf gnu.tar -C unpacked .
    says 0 '5 records' gnu.tar
    sed 's/check-chain.sh\x00/check-chain.SH\x00/' all.tar >damaged.tar
    says 2 'is damaged' damaged.tar
    ln -s manifest.json unpacked/link
    tar -cf link.tar -C unpacked .
    says 2 'not a plain file' link.tar
    rm unpacked/checkpoint
    finds 'checkpoint-missing checkpoint' unpacked
    rewrite 's/"v":1/"v":3/' unpacked/manifest.json
    says 2 'of a version that this hooktally cannot read' unpacked
}

@test "of a session in several bundles, the latest copy with bodies is read" {
    mkdir store
    start_session
    hooktally bundle -o store/1.tar
    prompt 'Later.'
    hooktally bundle -o store/2.tar
    end_session
    hooktally bundle --digests-only -o store/3.tar
    same "$(hooktally log --json --from store s1 | jq -r .kind)" $'session\nprompt'
}

no_draft() { ! compgen -G 'run.tar*'; }

@test "a bundle that is killed leaves no part of itself" {
    play
    # Its draft exists, and is looked after, by the time that it waits for this lock.
    exec 8>"$HOOKTALLY_HOME/erase.lock"
    flock 8
    hooktally bundle -o run.tar 3>&- 8>&- &
    eventually pgrep -P $!
    compgen -G 'run.tar.*'
    kill -KILL $!
    eventually no_draft
}

@test "a bundle that could not be started is not listed among the copies" {
    play
    run -2 hooktally bundle -o absent/run.tar
    lacks "$(hooktally erase s1 --dry-run)" run.tar
}
