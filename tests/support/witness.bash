# shellcheck shell=bash
# A timestamp authority and S3 stores (see mock_witness.py) for all the tests of a file.

# new_authority NAME: NAME.key and NAME.crt.
new_authority() {
    openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj "/CN=${1##*/}" \
        -keyout "$1.key" -out "$1.crt" -addext extendedKeyUsage=critical,timeStamping 2>/dev/null
}

setup_file() {
    export WITNESS=$BATS_FILE_TMPDIR/witness
    mkdir "$WITNESS"
    new_authority "$WITNESS/test-tsa"
    echo 01 >"$WITNESS/serial"
    local section
    for section in plain:sha256 picky:sha512; do
        printf '%s\n' "[${section%:*}]" "digests=${section#*:}" serial=serial signer_cert=test-tsa.crt \
            signer_key=test-tsa.key signer_digest=sha256 default_policy=1.2.3.4 ess_cert_id_alg=sha256
    done >"$WITNESS/tsa.cnf"
    python3 "$ROOT/tests/support/mock_witness.py" "$WITNESS" >"$WITNESS/log" 2>&1 3>&- &
    export WITNESS_PID=$!
    eventually test -s "$WITNESS/port"
    URL=http://127.0.0.1:$(<"$WITNESS/port")
    export URL CA=$WITNESS/test-tsa.crt
}

teardown_file() { kill "$WITNESS_PID"; }

# s3_from_environment: points S3 at the mock.
s3_from_environment() { export AWS_ENDPOINT_URL=$URL AWS_ACCESS_KEY_ID=from-env AWS_SECRET_ACCESS_KEY=secret; }
