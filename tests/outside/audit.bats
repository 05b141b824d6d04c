#!/usr/bin/env bats
# Checkpoints against Go's sumdb, and S3 against a real SeaweedFS on loopback.
load ../support/common
load ../support/tools
load ../support/audit
load ../support/seaweed

setup() {
    common_setup
    PREFIX=audit/test$BATS_TEST_NUMBER
    WHERE=s3://$PREFIX
    export AWS_ENDPOINT_URL=$ENDPOINT AWS_ACCESS_KEY_ID=auditor AWS_SECRET_ACCESS_KEY=auditor-secret
}

last_key() { s3 GET "audit?list-type=2&prefix=${PREFIX#*/}%2F" | grep -o '<Key>[^<]*' | tail -n 1 | cut -c6-; }

@test "Go's sumdb accepts our notes and computes our roots" {
    GO111MODULE=off GOPATH=/usr/share/gocode GOCACHE=$TOOLS/go-cache GOFLAGS='' CGO_ENABLED=0 \
        go build -o check "$ROOT/tests/support/check_checkpoint.go"
    for round in 1 2 3 4 5 6 7 8 9; do
        fill_sessions "r$round-" "$round" 3
        hooktally anchor anchors
    done
    key=$(hooktally anchor --print-key)
    same "$(./check "$key" "$HOOKTALLY_HOME/seals.jsonl" anchors/*/*.checkpoint | grep -c '^ok')" 9
    sed -i 3d "$HOOKTALLY_HOME/seals.jsonl"
    run -1 ./check "$key" "$HOOKTALLY_HOME/seals.jsonl" "$(echo anchors/*/000000000006-*)"
    contains "$output" 'root'
    run -1 ./check "$(HOOKTALLY_HOME=$HOME/other hooktally anchor --print-key)" "$HOOKTALLY_HOME/seals.jsonl" "$HOOKTALLY_HOME/checkpoint"
}

@test "put-only credentials anchor, twice over, and cannot read" {
    play
    as machine hooktally anchor "$WHERE"
    as machine hooktally anchor "$ENDPOINT/$PREFIX/"
    as admin hooktally anchor "$WHERE"
    same "$(verdict '[.anchored, .anchors]' --anchor "$WHERE")" '[true,1]'
    as machine says 2 '403 AccessDenied' --anchor "$WHERE"
    run -2 as nobody hooktally anchor "$WHERE"
    contains "$output" 403
    AWS_SECRET_ACCESS_KEY='' says 2 'needs AWS_ACCESS_KEY_ID' --anchor "$WHERE"
}

@test "every version counts: covering or deleting an anchor hides nothing" {
    play
    as machine hooktally anchor "$WHERE"
    cp -a "$HOOKTALLY_HOME" earlier
    play s2
    as machine hooktally anchor "$WHERE"
    key=$(last_key)
    s3 PUT "audit/$key" --data-binary @earlier/checkpoint
    run -2 as admin hooktally anchor "$WHERE"
    contains "$output" 'with other content'
    rm -r "$HOOKTALLY_HOME" && mv earlier "$HOOKTALLY_HOME"
    says 1 'rolled back' --anchor "$WHERE"
    s3 DELETE "audit/$key"
    says 1 'rolled back' --anchor "$WHERE"
    says 1 'Someone deleted 1 anchor' --anchor "$WHERE"
}

@test "a listing of more than one page is read to its end" {
    play
    hooktally anchor anchors
    s3 PUT "$PREFIX/copies/[1-1010].checkpoint" --data-binary @"$HOOKTALLY_HOME/checkpoint" --parallel --parallel-max 8
    same "$(verdict .anchors --anchor "$WHERE")" 1010
}

@test "short-lived machines leave their record in the store, where a fleet verifies" {
    policy <<<"{version: 1, audit: {anchor: '$WHERE', bundles: '$WHERE'}}"
    for name in one two; do
        export HOOKTALLY_HOME=$HOME/$name
        as machine play "$name"
        as machine worker_idle
        hooktally anchor --print-key >>roster
        rm -r "$HOOKTALLY_HOME"
    done
    says 0 '2 machines' "$WHERE" --roster roster --policy "$HOOKTALLY_POLICY" --require anchored,complete,whole
}

@test "review and export read a team's bundles from the store" {
    policy <<<"{version: 1, audit: {anchor: '$WHERE', bundles: '$WHERE'}}"
    as machine play
    as machine worker_idle
    rm "$HOOKTALLY_POLICY"
    export HOOKTALLY_HOME=$HOME/auditor
    same "$(hooktally review --from "$WHERE" --json --command "echo '{\"summary\":\"ok\",\"findings\":[]}'" | jq -r .status)" reviewed
    same "$(hooktally review "$WHERE" --unreviewed --command false)" 'Nothing to review.'
    same "$(hooktally export --from "$WHERE" | wc -l)" 5
}

nothing_downloaded() { [[ -z $(find "$TMPDIR" -type f) ]]; }

@test "downloaded bundles are removed though the reader is killed" {
    policy <<<"{version: 1, audit: {bundles: '$WHERE'}}"
    as machine play
    as machine worker_idle
    rm "$HOOKTALLY_POLICY"
    export TMPDIR=$HOME/tmp
    mkdir "$TMPDIR"
    # shellcheck disable=SC2016 # The reviewer's shell expands it.
    run -137 hooktally review --from "$WHERE" --command 'find "$TMPDIR" -name "*.tar" >"$HOME/seen"; kill -KILL $PPID'
    test -s "$HOME/seen"
    eventually nothing_downloaded
}

@test "the CI recipe passes with put-only credentials" {
    play
    run -0 as machine "$ROOT/packaging/ci/finish" "$WHERE" run.tar
    says 0 'vouched for by the S3 server' --anchor "$WHERE" --require anchored --max-lag 1h --vouched
}

# Two accounts, as bare uids, on a machine of our own making under $MACHINE.
ANA=61001 BO=61002
as_root() { if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi; }

# as_user UID COMMAND...: with that account's home, and no credentials. COMMAND may be a helper.
as_user() {
    as_root setpriv --reuid "$1" --regid "$1" --clear-groups env -i PATH="$MACHINE/bin:/usr/bin:/bin" \
        HOME="$MACHINE/home/$1" HOOKTALLY_HOME="$MACHINE/home/$1/.local/state/hooktally" \
        RIG_MANAGED="$MACHINE/etc" SESSION="of-$1" bash -ec "$(declare -f); cd; \"\$@\"" - "${@:2}"
}

machine_job() { as_root env -i HOME="$MACHINE/root" AWS_ENDPOINT_URL="$ENDPOINT/elsewhere" "$MACHINE/bin/hooktally" anchor --all-users "$@"; }

make_machine() {
    MACHINE=$(mktemp -d /tmp/hooktally-machine.XXXXXX)
    mkdir "$MACHINE"/{bin,etc,home,root} "$MACHINE"/home/{"$ANA","$BO",shared}
    cp "$BUILD"/rig/hooktally-* "$MACHINE/bin"
    cp "$BUILD/rig/hooktally" "$MACHINE/bin/rigged"
    # The job clears the environment, so this script is what points the rig at the managed folder.
    cat >"$MACHINE/bin/hooktally" <<END
#!/bin/sh
[ ! -e "\$HOME/instead" ] || exec sh "\$HOME/instead"
RIG_MANAGED=$MACHINE/etc exec $MACHINE/bin/rigged "\$@"
END
    cat >"$MACHINE/etc/policy.yaml" <<END
audit:
  anchor: $WHERE
  bundles: $WHERE
  sender: machine
  users: $MACHINE/home/*
  s3: {endpoint: '$ENDPOINT', credential_process: cat $MACHINE/root/credentials}
END
    echo '{"Version":1,"AccessKeyId":"machine","SecretAccessKey":"machine-secret"}' >"$MACHINE/root/credentials"
    chmod -R a+rX "$MACHINE"
    chmod 755 "$MACHINE/bin/hooktally"
    chmod 700 "$MACHINE/root" "$MACHINE/home/$ANA" "$MACHINE/home/$BO"
    chmod 1777 "$MACHINE/home/shared"
    as_root chown "$ANA:$ANA" "$MACHINE/home/$ANA"
    as_root chown "$BO:$BO" "$MACHINE/home/$BO"
}

teardown() { [[ -z ${MACHINE:-} ]] || as_root rm -rf "$MACHINE"; }

@test "a machine's job anchors two accounts with credentials that neither can read" {
    make_machine
    as_user "$ANA" play
    as_user "$BO" start_session
    as_user "$BO" prompt 'Never ends.'
    for uid in "$ANA" "$BO"; do as_user "$uid" worker_idle; done
    run -1 as_user "$ANA" cat "$MACHINE/root/credentials"
    run -2 as_user "$ANA" hooktally anchor "$WHERE"
    run -2 as_user "$ANA" hooktally anchor --all-users
    contains "$output" 'must be run as root'
    same "$(last_key)" ''

    same "$(machine_job --json | jq -c '[.uid, .stored]' | xargs)" "[$ANA,3] [$BO,2]"
    contains "$(last_key)" "/uid-$BO/hooktally_"
    same "$(machine_job)" 'Visited 2 home folders and stored 0 objects.'
    for uid in "$ANA" "$BO"; do
        same "$(as_root find "$MACHINE/home/$uid" ! -uid "$uid")" ''
        as_user "$uid" hooktally anchor --status
    done
    says 1 unlisted "$WHERE"
    says 0 '2 machines: 2 anchors, 1 bundle' "$WHERE" --roster roster --enrol all \
        --policy "$MACHINE/etc/policy.yaml" --require anchored --max-lag 1h --vouched

    as_user "$BO" touch -d '-2 hours' ".local/state/hooktally/sessions/of-$BO/ledger.jsonl"
    machine_job
    says 1 '0 sealed sessions in no bundle, 1 not closed' "$WHERE" --roster roster --require complete
    contains "$(hooktally log --from "$WHERE" "of-$BO")" 'Never ends.'

    s3 PUT "$PREFIX/junk.checkpoint" -d junk
    says 1 'acknowledge junk.checkpoint' "$WHERE" --roster roster
    says 0 '1 object was set aside' "$WHERE" --roster roster --acknowledge junk.checkpoint

    as_user "$ANA" rm -r .local/state/hooktally/{seals.jsonl,checkpoint,sessions}
    as_user "$ANA" play rewritten
    as_user "$ANA" play and-more
    as_user "$ANA" worker_idle
    machine_job
    says 1 'forked' "$WHERE" --roster roster
}

@test "one account cannot send the job's credentials elsewhere, or hold up another" {
    make_machine
    as_user "$BO" play
    as_user "$BO" worker_idle
    for label in "\"where\":\"$WHERE-other\",\"name\":\"a/b\"" "\"where\":\"$WHERE\",\"name\":\"../uid-$BO/b\""; do
        as_user "$ANA" tee instead <<<"echo '{$label,\"bytes\":1}'; exec sleep 600"
        run -2 machine_job
        contains "$output" "home/$ANA: it offered an object for a place that the managed policy does not name"
    done
    says 0 '1 machine: 1 anchor, 1 bundle' "$WHERE" --require anchored,complete
    as_user "$ANA" rm instead
    as_user "$ANA" play
    as_user "$ANA" worker_idle
    rm "$MACHINE/root/credentials"
    run -2 machine_job
    contains "$output" 'no credentials from audit.s3.credential_process'
    contains "$(as_user "$ANA" start_session)" 'anchoring is overdue'
    as_user "$ANA" worker_idle
}
