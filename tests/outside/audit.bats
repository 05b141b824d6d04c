#!/usr/bin/env bats
# Checkpoints against Go's sumdb, and S3 against a real SeaweedFS on loopback.
load ../support/common
load ../support/tools
load ../support/audit

free_ports() {
    python3 -c 'import socket
taken = [socket.create_server(("127.0.0.1", 0)) for _ in range(8)]
print(*(s.getsockname()[1] for s in taken))'
}

# s3 METHOD PATH [CURL ARGUMENT...]: a request as the store's administrator.
s3() {
    curl -sS --fail-with-body --noproxy '*' -X "$1" --aws-sigv4 aws:amz:us-east-1:s3 --user admin:admin-secret \
        -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "${@:3}" "$ENDPOINT/$2"
}

as() { AWS_ACCESS_KEY_ID=$1 AWS_SECRET_ACCESS_KEY=$1-secret "${@:2}"; }

setup_file() {
    local weed ports data=$BATS_FILE_TMPDIR/weed
    weed=$(conda_tool seaweedfs=4.18)/bin/weed
    read -ra ports < <(free_ports)
    mkdir "$data"
    jq -n '{identities: [["admin", "Admin", "Read", "Write", "List"], ["machine", "Write"], ["auditor", "Read", "List"]]
        | map({name: .[0], credentials: [{accessKey: .[0], secretKey: (.[0] + "-secret")}], actions: .[1:]})}' >"$data/s3.json"
    (cd "$data" && exec env -i HOME="$data" "$weed" server -dir="$data" -ip=127.0.0.1 -ip.bind=127.0.0.1 \
        -master.port="${ports[0]}" -master.port.grpc="${ports[1]}" -master.telemetry=false -master.volumeSizeLimitMB=16 \
        -volume.port="${ports[2]}" -volume.port.grpc="${ports[3]}" -volume.max=100 -volume.minFreeSpace=0 \
        -filer.port="${ports[4]}" -filer.port.grpc="${ports[5]}" -filer.localSocket="$data/filer.sock" \
        -s3 -s3.ip.bind=127.0.0.1 -s3.port="${ports[6]}" -s3.port.grpc="${ports[7]}" -s3.port.iceberg=0 \
        -s3.localSocket="$data/s3.sock" -s3.config="$data/s3.json") >"$data/log" 2>&1 3>&- &
    export WEED=$! ENDPOINT=http://127.0.0.1:${ports[6]}
    eventually s3 PUT audit -H 'x-amz-bucket-object-lock-enabled: true'
    eventually s3 PUT audit/ready -d ready
}

teardown_file() { kill -KILL "$WEED"; }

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
