#!/usr/bin/env bats
# Bundles of a home with many seals, which carry a Merkle proof in place of most of them.
load ../support/common
load ../support/audit

unpack() { rm -rf unpacked && mkdir unpacked && tar -xf "$1" -C unpacked; }
size_of() { wc -c <"$1" | tr -d ' '; }

# age LINES: adds that many seals of one other session, quicker than hooks could.
age() {
    fill_sessions "filler$1-" 1 1
    python3 -S - "$HOOKTALLY_HOME/seals.jsonl" "$1" <<'END'
import hashlib, json, sys
seal = json.loads(open(sys.argv[1]).readlines()[-1])
with open(sys.argv[1], "a") as seals:
    for _ in range(int(sys.argv[2])):
        seal.update(seq=seal["seq"] + 1, prev=seal.pop("hash"))
        head = json.dumps(seal, separators=",:")[:-1]
        seal["hash"] = hashlib.sha256(head.encode()).hexdigest()
        print(f'{head},"hash":"{seal["hash"]}"}}', file=seals)
END
}

@test "a bundle's size does not follow the home's age, before its session or after" {
    age 50
    play
    hooktally anchor anchors
    hooktally bundle s1 -o young.tar
    age 5000
    play s2
    hooktally anchor anchors
    for id in s1 s2; do
        hooktally bundle "$id" -o old.tar
        (($(size_of old.tar) < $(size_of young.tar) + 4096))
        says 0 '3 sessions left out' old.tar --anchor anchors --require anchored,complete,whole --max-lag 1h
    done
    says 0 "is the machine's own word" old.tar
    unpack old.tar
    same "$(jq .v unpacked/manifest.json)" 2
    sh unpacked/check-chain.sh
    same "$(hooktally log --json old.tar)" "$(cat "$(ledger s2)")"
}

@test "a proof cannot be changed, nor stand for a seal that the bundle showed" {
    play
    age 60
    hooktally bundle s1 -o one.tar
    unpack one.tar
    tar -xOf one.tar seals.proof | sed '1s/.$/x/' >unpacked/seals.proof
    finds 'proof-changed seals.jsonl' unpacked
    run -1 sh unpacked/check-chain.sh
    rm unpacked/seals.proof
    finds 'proof-changed seals.jsonl' unpacked
    unpack one.tar
    tar -xOf one.tar seals.jsonl | sed 2d >unpacked/seals.jsonl
    finds 'record-missing seals.jsonl 2' unpacked
    run -1 sh unpacked/check-chain.sh
}

@test "a rewrite shows against the session's first anchor, and leaving that out is no way round" {
    play
    age 20
    hooktally anchor anchors
    age 60
    sed 's/ls src/ls doc/' "$(ledger)" >edited && cp edited "$(ledger)"
    rechain "$(ledger)" "$HOOKTALLY_HOME/seals.jsonl"
    rm "$HOOKTALLY_HOME/checkpoint"
    hooktally anchor anchors
    hooktally bundle s1 -o one.tar
    says 1 'history was rewritten' one.tar --anchor anchors
    rm -r "$HOOKTALLY_HOME/anchors"
    hooktally anchor anchors
    hooktally bundle s1 -o one.tar
    says 1 'bundle --all-seals' one.tar --anchor anchors --require anchored
    hooktally bundle s1 --all-seals -o one.tar
    says 1 'history was rewritten' one.tar --anchor anchors
}

@test "stored formats: a home that the first release anchored gives bundles that reach those anchors" {
    play
    age 20
    hooktally anchor anchors
    age 60
    hooktally anchor anchors
    rm "$HOOKTALLY_HOME"/anchors/*.sizes
    state=$(echo "$HOOKTALLY_HOME"/anchors/*)
    jq -c 'del(.unlisted)' "$state" >old && mv old "$state"
    age 61
    hooktally anchor anchors
    hooktally bundle s1 -o one.tar
    same "$(verdict '[.anchored, .anchors]' one.tar --anchor anchors)" '[true,3]'
}

@test "a fleet puts the seals together from its bundles, and notices any session left out" {
    policy <<<'audit: {anchor: ~/store, bundles: ~/store}'
    for id in s1 s2 s3; do
        play "$id"
        worker_idle
        [[ $id == s3 ]] || for _ in $(seq 30); do hooktally pause 1ms --yes >/dev/null; done
    done
    says 0 '3 sessions' "$HOME/store" --require anchored,complete,whole
    for bundle in "$HOME"/store/*/bundles/*; do
        mv "$bundle" aside
        says 1 'no bundle' "$HOME/store" --require complete
        mv aside "$bundle"
    done
}

@test "a fleet sees a fork that no one bundle's proof reaches" {
    mkdir store
    age 10
    cp -a "$HOOKTALLY_HOME" twin
    HOOKTALLY_HOME=$PWD/twin play gone
    HOOKTALLY_HOME=$PWD/twin hooktally anchor store
    cp -a twin/keys "$HOOKTALLY_HOME/"
    age 11
    hooktally bundle -o store/early.tar
    age 60
    play
    hooktally bundle s1 -o store/late.tar
    says 1 forked store
}

@test "stored formats: a bundle with a proof and a timestamp verifies" {
    same "$(verdict '[.anchored, .complete, .key, .records, .seals, .sessions_left_out, .timestamps, .lag_vouched_by]' \
        "$FIXTURES/audit/proof.tar" --key "$FIXTURES/audit/proof.pub" --tsa-ca "$FIXTURES/audit/proof-tsa.crt")" \
        '[true,true,"trusted",5,73,70,1,"authority"]'
}
