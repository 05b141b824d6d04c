# shellcheck shell=bash
# A real S3 server at $ENDPOINT for the tests of one file. It has the locked bucket `audit`, and the
# accounts admin, machine (which can only put) and auditor (which can only read). Load it after `tools`.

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
