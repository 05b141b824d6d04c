#!/usr/bin/env bats
# Running a fleet: credentials, stores that differ from Amazon's, the roster, and CI.
load ../support/common
load ../support/audit
load ../support/witness

last_put() { tail -n 1 "$WITNESS/puts"; }

@test "the policy gives the endpoint and the credentials, whatever the environment says" {
    play
    echo '{"Version":1,"AccessKeyId":"from-process","SecretAccessKey":"hush-hush","SessionToken":"token"}' >"$HOME/answer"
    use_rig
    cat >"$RIG_MANAGED/policy.yaml" <<END
audit:
  anchor: s3://plain/policy
  s3: {endpoint: '$URL', credential_process: 'cat ~/answer'}
END
    policy <<<"audit: {s3: {endpoint: '$URL/far', credential_process: 'false'}}"
    AWS_ENDPOINT_URL=$URL/far AWS_ACCESS_KEY_ID=from-env AWS_SECRET_ACCESS_KEY=secret hooktally anchor
    same "$(last_put)" 'from-process token'
    says 0 'anchored  yes' --anchor s3://plain/policy --require anchored
}

@test "credentials that cannot be had are explained, and never quoted" {
    play
    policy <<<"audit: {anchor: s3://plain/bad, s3: {endpoint: '$URL', credential_process: 'cat ~/answer'}}"
    refused() {
        run -2 hooktally anchor
        contains "$output" "$1" && lacks "$output" hush
    }
    refused 'credential_process: it exited with status 1'
    echo '{"SecretAccessKey":"hush' >"$HOME/answer" && refused 'not valid JSON'
    echo '{"Version":2}' >"$HOME/answer" && refused 'Version is not 1'
    echo '{"Version":1,"SecretAccessKey":"hush"}' >"$HOME/answer" && refused 'lacks AccessKeyId'
    echo '{"Version":1,"AccessKeyId":"a","SecretAccessKey":"hush","Expiration":"2020-01-01T00:00:00Z"}' >"$HOME/answer"
    refused 'expired at 2020'
}

@test "a credentials file is read as people save it" {
    play
    printf '\357\273\277[other]\r\naws_access_key_id=no\r\n\r\n[default]\r\nAWS_ACCESS_KEY_ID = "from-file"\r\naws_secret_access_key=a=b' >"$HOME/credentials"
    policy <<<"audit: {anchor: s3://plain/file, s3: {endpoint: '$URL', credentials_file: ~/credentials}}"
    hooktally anchor
    same "$(last_put)" 'from-file None'
}

@test "a store with no versions verifies, page by page, and is called weaker" {
    s3_from_environment
    for name in a b c; do
        SESSION=$name start_session
        hooktally anchor s3://r2/agents
    done
    says 0 'cannot list versions' --anchor s3://r2/agents --require anchored
    same "$(verdict '[.anchors, .store_unversioned]' --anchor s3://r2/agents)" '[3,true]'
    says 0 'cannot list versions' s3://r2/agents --key "$(hooktally anchor --print-key)"
}

@test "a store with no create-only put takes anchors, and is called weaker" {
    s3_from_environment
    play
    run -0 hooktally anchor s3://b2/agents
    contains "$output" 'no create-only put'
    says 0 'anchored  yes' --anchor s3://b2/agents --require anchored
}

@test "a wrong region is named, with its cure" {
    s3_from_environment
    play
    run -2 hooktally anchor s3://far/agents
    contains "$output" 'set AWS_REGION to eu-north-1'
    policy <<<"audit: {s3: {endpoint: '$URL'}}"
    run -2 hooktally anchor s3://far/agents
    contains "$output" 'set audit.s3.region to eu-north-1'
    policy <<<"audit: {s3: {endpoint: '$URL', region: eu-north-1}}"
    hooktally anchor s3://far/agents
}

@test "what the machine's job sends, a user's worker leaves waiting" {
    use_rig
    echo "audit: {anchor: '$HOME/store', bundles: '$HOME/store', sender: machine}" >"$RIG_MANAGED/policy.yaml"
    policy <<<'audit: {anchor: ~/mine}'
    play
    worker_idle
    hooktally anchor
    [[ ! -e $HOME/store && -e $HOOKTALLY_HOME/outbox/s1 ]]
    says 0 'anchored  yes' --anchor "$HOME/mine" --require anchored
    RIG_CLOCK_SHIFT=9000 run -1 hooktally anchor --status
    contains "$output" "this machine's job"
}

# machine NAME: one session on a machine of that name, anchored and bundled into ./store.
machine() {
    export HOOKTALLY_HOME=$HOME/$1
    mkdir -p store
    play "${2:-$1}"
    hooktally bundle "${2:-$1}" -o "store/${2:-$1}.tar" >/dev/null
    hooktally anchor store >/dev/null
}

origin() { head -n 1 "$HOME/$1/checkpoint"; }

@test "machines are enrolled from the store, and retired" {
    machine one
    says 0 'added to roster' store --roster roster --enrol all
    HOOKTALLY_HOME=$HOME/two
    play
    hooktally anchor store
    says 1 unlisted store --roster roster
    says 2 'hooktally anchor --enrol' store --roster roster --enrol "$(origin two)"
    hooktally anchor store --enrol
    says 0 '2 machines' store --roster roster --enrol "$(origin two)" --note "Bo's desk"
    says 0 '2 machines' store --roster roster --enrol all
    same "$(grep -c . roster)" 2
    use_rig
    says 0 'retired hooktally/' store --roster roster --retire "Bo's desk"
    same "$(RIG_CLOCK_SHIFT=700000 verdict 'select(.silent).origin' store --roster roster)" "$(origin one)"
    sleep 0.1
    machine two
    says 1 'yet it stored something' store --roster roster
    says 2 'no machine of the origin or label' store --roster roster --retire nobody
    says 2 "is for a fleet's" store/one.tar --roster roster --enrol all
}

@test "a key that is offered in another machine's name is not enrolled" {
    machine one
    mkdir -p "$HOME/two/keys" && cp "$HOME/one/keys/origin" "$HOME/two/keys/"
    HOOKTALLY_HOME=$HOME/two hooktally anchor store --enrol
    says 2 'two keys are offered' store --roster roster --enrol all
    says 0 'intact    yes' store --roster roster --enrol "$(hooktally anchor --print-key)"
    says 0 'intact    yes' store --roster roster --enrol all
    same "$(grep -c . roster)" 1
}

@test "junk can be acknowledged, by its content, and a fork cannot" {
    machine stranger
    machine one
    printf '\357\273\277%s\r\n' "$(hooktally anchor --print-key)" >roster
    echo nonsense >store/stray.checkpoint
    echo rubbish >store/stray.tar
    says 1 '--acknowledge stray.' store --roster roster
    says 0 '4 objects were set aside' store --roster roster --note 'ticket 7' \
        --acknowledge stray.checkpoint --acknowledge stray.tar --acknowledge "$(origin stranger)"
    says 0 '1 object was set aside' --anchor store --roster roster
    echo more >>store/stray.tar
    says 1 'stray.tar' store --roster roster
    rm store/stray.tar
    cp -a "$HOME/one" "$HOME/twin"
    for home in one twin; do HOOKTALLY_HOME=$HOME/$home play && HOOKTALLY_HOME=$HOME/$home hooktally anchor store; done
    for fork in store/*/000000000005-*; do
        says 2 'cannot be acknowledged' store --roster roster --acknowledge "$fork"
        echo "acknowledged $(openssl dgst -sha256 -r <"$fork" | cut -c-64)" >>roster
    done
    says 1 forked store --roster roster
}

@test "the fleet's report gives versions, and names the sessions with no bundle" {
    machine one first
    play hidden
    machine one last
    version=$(hooktally --version)
    says 0 "Versions of hooktally: ${version##* } on 1 machine" store
    says 1 'no bundle   session hidden' store --require complete
    same "$(verdict 'select(.kind == "machine") | [.version, .sessions_without_bundle[].session]' store)" "[\"${version##* }\",\"hidden\"]"
    hooktally bundle hidden -o store/hidden.tar
    says 0 'complete  yes' store --require complete
    play newest
    hooktally anchor store
    says 1 '2 seals that it signed for' store --require complete
}

@test "a policy is shown by its digest, from the home or from bundles" {
    policy <<<'version: 1 # as it was'
    machine one
    digest=$(SESSION=one records 'select(.kind == "call").policy')
    policy <<<'version: 1 # as it is'
    contains "$(hooktally policy show "$digest")" 'as it was'
    echo '# edited' >>"$HOOKTALLY_HOME/policies/$digest"
    run -1 hooktally policy show "$digest"
    rm -r "$HOOKTALLY_HOME"
    run -2 hooktally policy show "$digest"
    contains "$output" 'give --from'
    same "$(hooktally policy show "${digest:0:8}" --from store --json | jq -j .snapshot | openssl dgst -sha256 -r | cut -c-64)" "$digest"
}

@test "reading verbs mark the bundles of a machine that is not on the roster" {
    machine stranger
    machine one
    hooktally anchor --print-key >"$HOME/roster"
    lacks "$(hooktally sessions --from store 2>&1)" unlisted
    policy <<<'audit: {roster: ~/roster}'
    for verb in log flags sessions status stats export; do
        contains "$(hooktally "$verb" store/stranger.tar 2>&1)" 'unlisted: no key in'
        lacks "$(hooktally "$verb" store/one.tar 2>&1)" unlisted
    done
    same "$(hooktally sessions --from store --json | jq -r 'select(.unlisted).session')" stranger
    contains "$(hooktally sessions --from store 2>/dev/null | grep stranger)" unlisted
}

@test "the CI recipe needs no roster entry, and prints what was stopped" {
    use_rig
    HOOKTALLY_HOME=$HOME/other hooktally anchor --print-key >"$RIG_MANAGED/roster"
    SESSION=doctor start_session
    run -1 "$ROOT/packaging/ci/finish" anchors run.tar
    contains "$output" 'nothing was recorded'
    SESSION=doctor end_session
    start_session
    run pre_bash 'git push --force origin main'
    end_session
    run -0 "$ROOT/packaging/ci/finish" anchors run.tar
    contains "$output" 'git push --force origin main'
    contains "$output" 'complete  yes'
}
