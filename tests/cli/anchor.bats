#!/usr/bin/env bats
# Checkpoints, keys, anchors in folders and git, anchors from policy, and fleets.
load ../support/common
load ../support/audit

@test "anchoring seals what is unsealed, and twice is once" {
    start_session
    call_bash ls out
    hooktally anchor anchors
    hooktally anchor anchors
    cmp anchors/*/*.checkpoint "$HOOKTALLY_HOME/checkpoint"
    says 0 'covers 3 records' --anchor anchors --require anchored
    says 0 'covers 3 records' --anchor anchors/*/*.checkpoint
    same "$(mode_of "$HOOKTALLY_HOME/keys/signing")" 600
    echo other >"$(echo anchors/*/*.checkpoint)"
    run -2 hooktally anchor anchors
    contains "$output" 'with other content'
}

@test "nothing is signed with no seals, over broken seals, or for a second history" {
    run -2 hooktally anchor anchors
    play
    hooktally anchor anchors
    rewrite "\$d" "$HOOKTALLY_HOME/seals.jsonl"
    play s2
    run -1 hooktally anchor anchors
    contains "$output" 'do not extend'
    rm "$HOOKTALLY_HOME/checkpoint"
    rewrite 1d "$HOOKTALLY_HOME/seals.jsonl"
    run -1 hooktally anchor anchors
    same "$(find anchors -type f | wc -l)" 1
}

@test "nothing is signed that could not be synced" {
    play
    hooktally anchor --print-key
    use_rig
    RIG_FAULT=sync:1:eio run -2 hooktally anchor anchors
    contains "$output" 'cannot sync'
    [[ ! -e $HOOKTALLY_HOME/checkpoint && ! -e anchors ]]
}

@test "keys come from --key, a roster as people save it, or the administrator" {
    play
    hooktally anchor anchors
    key=$(hooktally anchor --print-key)
    other=$(HOOKTALLY_HOME=$HOME/other hooktally anchor --print-key)
    says 0 'by the trusted key' --anchor anchors --key "$key"
    says 1 'not one of those trusted' --anchor anchors --key "$other"
    says 2 'id does not match' --key "x$key"
    says 2 'that is a private key' --key "$HOOKTALLY_HOME/keys/signing"
    printf '\xef\xbb\xbf# team\r\n\r\n%s\tBo\r\n  %s Ana # laptop' "$other" "$key" >roster
    same "$(verdict .key --anchor anchors --roster roster)" trusted
    printf '%s Bo\r%s Ana\r' "$other" "$key" >roster
    same "$(verdict .key --anchor anchors --roster roster)" trusted
    printf '%s\nnonsense\n' "$key" >bad
    says 2 'bad: line 2' --roster bad
    use_rig
    echo "$other" >"$RIG_MANAGED/roster"
    says 1 'not one of those trusted' --anchor anchors
    says 0 'intact    yes'
}

@test "an administrator's key signs from then on, and earlier anchors still count" {
    play
    hooktally anchor anchors
    echo 'PRIVATE+KEY+example.com/ledger+93727de6+AQABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f' >"$HOME/key"
    policy <<<$'version: 1\naudit: {key: ~/key}'
    hooktally anchor anchors
    same "$(head -n 1 "$HOOKTALLY_HOME/checkpoint")" example.com/ledger
    openssl genpkey -algorithm ed25519 -out "$HOME/key"
    hooktally anchor anchors
    same "$(verdict '[.anchored, .anchors]' --anchor anchors)" '[true,3]'
}

@test "git keeps every anchor, even one that a later commit removes" {
    git init -q --bare "$HOME/remote.git"
    play
    hooktally anchor "$HOME/remote.git"
    cp -a "$HOOKTALLY_HOME" earlier
    play s2
    hooktally anchor "file://$HOME/remote.git"
    hooktally anchor "git+file://$HOME/remote.git"
    same "$(git -C "$HOME/remote.git" rev-list --all --count)" 2
    says 0 '2 anchors' --anchor "$HOME/remote.git" --require anchored
    git clone -q -b "$(git -C "$HOME/remote.git" branch --format='%(refname:short)')" "$HOME/remote.git" clone
    git -C clone rm -q '*/000000000004-*'
    git -C clone -c user.name=a -c user.email=a@example.com commit -qm Tidy
    git -C clone push -q
    rm -r "$HOOKTALLY_HOME" && mv earlier "$HOOKTALLY_HOME"
    says 1 'rolled back' --anchor "$HOME/remote.git"
    says 1 'Someone deleted 1 anchor' --anchor "$HOME/remote.git"
    run -2 hooktally anchor "$HOME/missing.git"
}

@test "a put to S3 is create-only, carries the checksums that Amazon wants, and outlasts a conflict" {
    play
    same "$(python3 "$ROOT/tests/support/mock_s3.py" hooktally anchor s3://bucket/prefix)" '409 200'
}

@test "policy anchors and ships at a session's end, and retries what was unreachable" {
    touch "$HOME/store"
    policy <<<$'version: 1\naudit: {anchor: ~/store/all, bundles: ~/store/all}'
    play
    worker_idle
    run -1 hooktally anchor --status
    contains "$output" 'overdue: never written'
    contains "$output" '1 bundle has not been sent'
    says 0 'is overdue'
    rm "$HOME/store"
    play s2
    worker_idle
    run -0 hooktally anchor --status
    says 0 'anchored  yes' --anchor "$HOME/store/all" --require anchored
    rm -r "$HOOKTALLY_HOME"
    says 0 '2 sessions' "$HOME/store/all" --require anchored,complete,whole
    same "$(hooktally sessions --json --from "$HOME/store/all" | wc -l)" 2
}

@test "a running session is anchored at its interval and no sooner" {
    use_rig
    policy <<<$'version: 1\naudit: {anchor: ~/anchors, interval: 1h}'
    start_session
    worker_idle
    stop
    worker_idle
    same "$(find "$HOME/anchors" -type f | wc -l)" 1
    export RIG_CLOCK_SHIFT=9000
    run -1 hooktally anchor --status
    stop
    worker_idle
    same "$(find "$HOME/anchors" -type f | wc -l)" 2
}

# machine NAME: one session on a machine of that name, anchored and bundled into ./store.
machine() {
    export HOOKTALLY_HOME=$HOME/$1
    play "s$RANDOM$RANDOM"
    hooktally bundle last -o "store/$1-$RANDOM$RANDOM.tar" >/dev/null
    hooktally anchor store >/dev/null
    grep -qs " $1\$" roster || echo "$(hooktally anchor --print-key) $1" >>roster
}

@test "a fleet's silent, forked, outdated and unlisted machines are named" {
    mkdir store
    policy <<<'version: 1 # old'
    machine outdated
    policy <<<$'version: 1 # new\nnotify: "true"'
    machine good
    machine good
    machine forked
    says 0 '3 machines' store --roster roster --require anchored,complete,whole
    says 0 'self-asserted' store
    cp -a "$HOME/forked" "$HOME/twin"
    machine forked
    HOOKTALLY_HOME=$HOME/twin play
    HOOKTALLY_HOME=$HOME/twin hooktally anchor store
    echo "$(HOOKTALLY_HOME=$HOME/never hooktally anchor --print-key) never" >>roster
    machine stranger
    rewrite "\$d" roster
    names='select(.kind == "machine") | [(.label | sub(".*@.*"; "?")), (to_entries[] | select(.value == true).key
        | select(IN("silent", "forked", "old_policy", "unlisted")))] | join(" ")'
    same "$(verdict "$names" store --roster roster --policy "$HOOKTALLY_POLICY" | sort | paste -sd,)" \
        '? unlisted,forked forked,good,never silent,outdated old_policy'
    says 1 '3 machines need a look' store --roster roster
    use_rig
    same "$(RIG_CLOCK_SHIFT=700000 verdict 'select(.label == "good").silent' store --roster roster)" true
    same "$(RIG_CLOCK_SHIFT=700000 verdict 'select(.label == "good").silent' store --roster roster --silent 9d)" false
    same "$(RIG_CLOCK_SHIFT=700000 verdict 'select(.silent).label' store)" ''
}

@test "a fleet's forged, forked and stray files are told apart" {
    mkdir store
    machine one
    faults() { verdict '.problems[].fault' store --roster roster | sort -u | paste -sd' '; }
    cp -a "$HOME/one" "$HOME/twin"
    for home in one twin; do HOOKTALLY_HOME=$HOME/$home play && HOOKTALLY_HOME=$HOME/$home hooktally anchor store; done
    same "$(faults)" forked
    rewrite 2s/.*/1/ store/*/000000000003-*
    echo nonsense | tee store/stray.checkpoint >store/stray.tar
    same "$(faults)" 'anchor-malformed bad-signature bundle-malformed forked'
    run -1 hooktally verify store --roster roster
    same "$(grep -oE '^  (forked|tampered)' <<<"$output" | xargs)" 'tampered forked tampered tampered'
}

@test "a mistyped address does not become a local folder that passes for an anchor" {
    play
    for where in s3:bucket s3:/bucket ana@server:anchors gs://bucket; do
        run -2 hooktally anchor "$where"
        contains "$output" 'names no store'
    done
    same "$(ls)" ''
    run -2 hooktally anchor anchors --status
    same "$(hooktally anchor at/10:30 --json | jq -c '[.size, .anchors]')" "[2,[\"$PWD/at/10:30\"]]"
    same "$(hooktally anchor --print-key --json | jq -r .key)" "$(hooktally anchor --print-key)"
}

@test "anchor sends the waiting bundles of a policy that names no anchor" {
    touch "$HOME/store"
    policy <<<'audit: {bundles: ~/store/all}'
    play
    worker_idle
    same "$(hooktally anchor --status --json | jq .overdue)" true
    rm "$HOME/store"
    hooktally anchor
    says 0 '1 bundle, 1 session' "$HOME/store/all"
}

@test "a fleet says for how many machines a property is not shown" {
    play
    hooktally anchor store
    { hooktally anchor --print-key && HOOKTALLY_HOME=$HOME/never hooktally anchor --print-key; } >roster
    says 1 $'0 came after them.\n               It is not shown for 1 machine.' store --roster roster
}

@test "an anchor that was copied in text mode fails, and the message says how" {
    play
    hooktally anchor store
    rewrite $'s/$/\r/' store/*/*.checkpoint
    says 1 'its lines end in CR LF' --anchor store
}
