#!/usr/bin/env bats
# When records were made: lags, who vouches for a time, timestamps, and anchoring on a clock.
load ../support/common
load ../support/audit
load ../support/witness

DAY=86400

@test "a history that was backdated and then anchored shows its lag" {
    use_rig
    RIG_CLOCK_SHIFT=$((-40 * DAY)) play old
    play new
    hooktally anchor anchors
    says 0 'lag 40 days, vouched for by nobody but the writer' --anchor anchors
    says 1 'the longest lag is 40 days' --anchor anchors --max-lag 1h
    says 0 'Session new: first anchored at' new --anchor anchors --max-lag 1h
    says 0 'anchored  yes' --anchor anchors --max-lag 41d
    same "$(verdict '[.session_times[] | [.session, (.lag_ms / 864e5 | round), .lag_vouched_by]] | sort' --anchor anchors)" \
        '[["new",0,"writer"],["old",40,"writer"]]'
    hooktally bundle -o anchors/all.tar
    hooktally anchor anchors
    says 1 'late        session old' anchors --max-lag 1h
    says 0 'lag 40 days' anchors --max-lag 41d
}

@test "the first anchor ends a lag, and with none it runs to the present" {
    use_rig
    start_session
    hooktally anchor anchors
    says 1 'their lag is not known' --max-lag 1h
    says 1 "no record's lag is known" anchors --max-lag 1h --key "$(hooktally anchor --print-key)"
    RIG_CLOCK_SHIFT=$DAY says 0 'anchored  yes' --anchor anchors --max-lag 1h
    prompt 'Later.'
    says 0 'so far' --anchor anchors --max-lag 1h
    RIG_CLOCK_SHIFT=$DAY says 1 'over --max-lag' --anchor anchors --max-lag 1h
    says 2 'max-lag' --max-lag soon
    says 2 'goes with --max-lag' --vouched
}

@test "an imported record's lag runs from its import" {
    echo '{"type":"user","uuid":"u1","sessionId":"old","timestamp":"2020-01-01T00:00:00Z","message":{"role":"user","content":"Hi"}}' >old.jsonl
    hooktally import old.jsonl
    hooktally anchor anchors
    says 0 'anchored  yes' --anchor anchors --max-lag 1h
}

@test "a seal dated before an earlier anchor is reported, and a copied store is not blamed" {
    use_rig
    RIG_CLOCK_SHIFT=$((-2 * DAY)) play first
    hooktally anchor anchors
    RIG_CLOCK_SHIFT=$((-DAY)) play second
    hooktally anchor anchors
    says 0 'seals are dated before an earlier anchor' --anchor anchors
    RIG_CLOCK_SHIFT=$((-40 * DAY)) play forged
    hooktally anchor anchors
    finds 'seal-backdated forged' --anchor anchors
    hooktally bundle forged -o anchors/forged.tar
    says 1 'it was backdated' anchors
}

@test "a commit's date is the writer's word, and S3's time is the server's" {
    git init -q --bare "$HOME/remote.git"
    s3_from_environment
    use_rig
    RIG_CLOCK_SHIFT=$((-40 * DAY)) play
    RIG_CLOCK_SHIFT=$((-40 * DAY)) hooktally anchor "$HOME/remote.git"
    hooktally anchor s3://plain/time
    says 0 "a git commit's date are the writer's own word" --anchor "$HOME/remote.git" --max-lag 1h
    says 1 'no authority or S3 server vouches' --anchor "$HOME/remote.git" --max-lag 1h --vouched
    says 1 'lag 40 days, vouched for by the S3 server' --anchor "$HOME/remote.git" --anchor s3://plain/time --max-lag 1h --vouched
}

@test "a timestamp is an anchor, travels in the bundle, and openssl accepts it" {
    play
    hooktally anchor "tsa+$URL/tsa"
    hooktally anchor "tsa+$URL/tsa"
    says 0 'vouched for by a timestamp authority' --tsa-ca "$CA" --require anchored --max-lag 1h --vouched
    hooktally bundle -o run.tar
    rm -r "$HOOKTALLY_HOME"
    same "$(verdict '[.anchored, .timestamps, .session_times[0].first_anchor_vouched_by]' run.tar --tsa-ca "$CA")" '[true,1,"authority"]'
    mkdir unpacked && tar -xf run.tar -C unpacked
    openssl ts -verify -data unpacked/timestamps/*.checkpoint -in unpacked/timestamps/*.tsr -CAfile "$CA"
    sh unpacked/check-chain.sh
}

@test "a timestamp counts only from a trusted authority, and only for its own checkpoint" {
    play
    hooktally anchor "tsa+$URL/tsa"
    says 1 'Timestamps by /CN=test-tsa were not counted' --require anchored
    new_authority other
    says 1 'from a trusted authority' --tsa-ca other.crt
    says 2 'cannot read a certificate' --tsa-ca other.key
    play s2
    hooktally anchor "tsa+$URL/tsa"
    cp "$HOOKTALLY_HOME"/timestamps/*2-*.tsr "$HOOKTALLY_HOME"/timestamps/*4-*.tsr
    says 1 'a token for something else' --tsa-ca "$CA"
}

@test "a history rewritten after its timestamp is caught" {
    play
    hooktally anchor "tsa+$URL/tsa"
    sed 's/ls src/ls doc/' "$(ledger)" >edited && cp edited "$(ledger)"
    rechain "$(ledger)" "$HOOKTALLY_HOME/seals.jsonl"
    rm "$HOOKTALLY_HOME/checkpoint"
    says 1 'history was rewritten' --tsa-ca "$CA"
}

@test "a refusal, an old reply and a wrong address leave no timestamp" {
    play
    hooktally anchor "tsa+$URL/tsa"
    rm -r "$HOOKTALLY_HOME/timestamps"
    run -2 hooktally anchor "tsa+$URL/replay"
    contains "$output" 'the reply to another request'
    run -2 hooktally anchor "tsa+$URL/refuse"
    contains "$output" 'refused: Message digest algorithm is not supported'
    run -2 hooktally anchor tsa+ftp://127.0.0.1/
    contains "$output" 'tsa+https://HOST/PATH'
    [[ ! -e $HOOKTALLY_HOME/timestamps ]]
}

@test "from policy, each bundle carries its timestamp to the fleet's store" {
    policy <<<"audit: {anchor: 'tsa+$URL/tsa', bundles: ~/store, tsa_ca: '$CA'}"
    play
    worker_idle
    says 0 'vouched for by a timestamp authority' "$HOME/store" --require anchored,complete --max-lag 1h --vouched
    rm "$HOOKTALLY_POLICY"
    says 1 'not counted' "$HOME/store" --require anchored
}

bundles() { find "$HOME/store" -name '*.tar' | wc -l | tr -d ' '; }

@test "a session that goes idle is bundled once, and again if it goes on" {
    use_rig
    policy <<<'audit: {anchor: ~/store, bundles: ~/store, idle: 30m}'
    echo '{"type":"user","uuid":"u1","sessionId":"old","message":{"role":"user","content":"Hi"}}' >old.jsonl
    hooktally import old.jsonl
    start_session
    prompt 'Begin.'
    worker_idle
    hooktally anchor
    same "$(bundles)" 0
    RIG_CLOCK_SHIFT=2000 hooktally anchor
    same "$(hooktally log --json --from "$HOME/store" --all | jq -r .kind | xargs)" 'session prompt'
    hooktally erase s1 --record 2 --yes
    RIG_CLOCK_SHIFT=2000 hooktally anchor
    same "$(bundles)" 1
    prompt 'Go on.'
    worker_idle
    RIG_CLOCK_SHIFT=2000 hooktally anchor
    same "$(bundles)" 2
    prompt 'And on.'
    worker_idle
    export RIG_CLOCK_SHIFT=4000
    SESSION=next start_session
    worker_idle
    contains "$(hooktally log --from "$HOME/store" s1)" 'And on.'
}

@test "a session's start warns when anchoring is overdue, and only then" {
    use_rig
    policy <<<'audit: {anchor: ~/anchors, interval: 1h}'
    lacks "$(SESSION=first start_session)" overdue
    worker_idle
    fill_sessions more 9 1
    lacks "$(SESSION=second start_session)" overdue
    worker_idle
    contains "$(SESSION=third RIG_CLOCK_SHIFT=9000 start_session | jq -r .systemMessage)" 'anchoring is overdue'
    worker_idle
    policy <<<'audit: {anchor: ~/policy.yaml/below}'
    run -2 hooktally anchor
    contains "$(start_session)" 'anchoring is overdue'
    worker_idle
}
