#!/usr/bin/env bats
# What the hooks write: the line format, who and where, seals, snapshots, repair.
load ../support/common

sha() { printf %s "$1" | sha256sum | cut -c1-64; }

@test "a chain checks with sha256sum alone" {
    start_session
    prompt 'List the files'
    call_bash ls a.c
    stop
    end_session
    local prev line head body seq=0
    prev=$(printf '0%.0s' {1..64})
    while IFS= read -r line; do
        head=${line%%,\"hash\":\"*} body=${line#*\",\"body\":}
        [[ $head == "{\"v\":1,\"seq\":$((++seq)),"* ]]
        contains "$head" "\"prev\":\"$prev\""
        contains "$head" "\"body_sha256\":\"$(sha "${body%\}}")\""
        prev=$(sha "$head")
        contains "$line" "\"hash\":\"$prev\""
    done <"$(ledger)"
    same "$(records '.kind + "/" + (.event // "")' | xargs)" 'session/start prompt/ call/ result/ session/stop session/end'
    same "$(records .body.salt | sort -u | wc -l)" 6
    same "$(mode_of "$HOOKTALLY_HOME" "$(ledger)" | xargs)" '700 600'
}

@test "the session record says who and where, and each stop records HEAD" {
    rm -r .git
    git init -q -b trunk .
    git remote add origin https://ci:hunter2pass@git.example/shop.git
    commit() { git -c user.name=t -c user.email=t@example.com commit -q --allow-empty -m "$1"; }
    commit one
    git pack-refs --all
    git worktree add -q ../topic -b topic
    cd ../topic
    GITHUB_RUN_ID=77 start_session
    same "$(records '.body | [.user, .machine, .project, .worktree, .branch, .head, .ci.run] | @tsv')" \
        "$(printf '%s\t' "$(id -un)" "$(uname -n)" "$PROJECT" "$HOME/topic" topic "$(git rev-parse HEAD)")77"
    contains "$(records .body.repository)" '@git.example/shop.git'
    lacks "$(cat "$(ledger)")" hunter2pass
    same "hooktally $(records .body.versions.hooktally)" "$(hooktally --version)"
    commit two
    stop
    same "$(last_record .body.head)" "$(git rev-parse HEAD)"
}

@test "a session that starts with a call still opens with a session record" {
    AGENT=a1 pre_bash ls
    same "$(records '[.kind, .agent] | join("/")' | xargs)" 'session/main call/a1'
}

@test "every hook event is recorded, under the agent that it names" {
    start_session
    AGENT=a1 payload SubagentStart | hooktally-subagent
    AGENT=a1 payload PermissionRequest '"tool_name":"Bash","tool_input":{"command":"ls"}' | hooktally-post
    AGENT=a1 payload SubagentStop | hooktally-subagent
    payload PreCompact '"trigger":"auto"' | hooktally-session
    payload Interrupt | hooktally-stop
    payload StopFailure '"error":"overloaded"' | hooktally-stop
    payload SomethingNew '"detail":7' | hooktally-session
    same "$(records 'select(.source == "hook" and .kind != "flag") | .event + "/" + .agent' | xargs)" \
        'start/main start/a1 permission/a1 stop/a1 compact/main interrupt/main stop-failure/main hook/main'
}

@test "a head holds nothing that the agent wrote" {
    run -2 pre_bash 'git reset --hard marker-word'
    lacks "$(records 'del(.body)')" marker-word
    lacks "$(records 'del(.body)')" "$PROJECT"
}

@test "sessions are sealed at opening, at each stop, every 256 records and after 5 minutes" {
    use_rig
    counts() { jq -r "select(.session_sha256 == \"$(sha "$SESSION")\") | .count" "$HOOKTALLY_HOME/seals.jsonl" | xargs; }
    start_session
    stop
    same "$(counts)" '1 2'
    same "$(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq -r .last)" "$(last_record .hash)"
    RIG_CLOCK_SHIFT=301 pre_bash ls
    same "$(counts)" '1 2 3'
    SESSION=long0
    fill_sessions long 1 255
    pre_bash ls
    same "$(counts)" '255 256'
}

@test "the policy that decided a call is kept under its digest" {
    pre_bash ls
    policy <<<$'version: 1\nrules: [{id: mine, command: "^nothing", action: flag}]'
    pre_bash ls
    local digests digest
    read_lines digests < <(records 'select(.kind == "call") | .policy')
    [[ ${digests[0]} != "${digests[1]}" ]]
    for digest in "${digests[@]}"; do
        same "$(sha256sum <"$HOOKTALLY_HOME/policies/$digest" | cut -c1-64)" "$digest"
    done
}

@test "a session id is never used as a path" {
    for SESSION in ../../escape . '/etc/x' $'a\nb"c' "$(printf 'é%.0s' {1..90})"; do
        pre_bash ls
    done
    same "$(find "$HOME" -name ledger.jsonl -path "$HOOKTALLY_HOME/sessions/*" | wc -l)" 5
    same "$(find "$HOME" -name ledger.jsonl | wc -l)" 5
    hooktally verify
}

@test "a torn tail is repaired on the record" {
    pre_bash ls
    printf '{"v":1,"seq":3,"ts":"20' >>"$(ledger)"
    pre_bash pwd
    same "$(records .kind | xargs)" 'session call repair call'
    same "$(records 'select(.kind == "repair") | [.event, .bytes, .body.text]')" \
        '["torn",23,"{\"v\":1,\"seq\":3,\"ts\":\"20"]'
    hooktally verify
}

@test "long damage is kept whole beside the ledger" {
    pre_bash ls
    head -c 400000 /dev/zero | tee damage >>"$(ledger)"
    pre_bash pwd
    cmp damage "$(ledger)".damaged-*
    hooktally verify
}

@test "a record that lost only its line feed is kept" {
    pre_bash ls
    truncate -s -1 "$(ledger)"
    pre_bash pwd
    same "$(records .kind | xargs)" 'session call repair call'
    hooktally verify
}

@test "a repair does not hide an edit or the loss of a sealed record" {
    pre_bash ls
    rewrite "\$s/\"decision\":\"pass\"/\"decision\":\"flag\"/" "$(ledger)"
    pre_bash pwd
    run -1 hooktally verify "$SESSION"
    SESSION=s2
    stop
    truncate -s -20 "$(ledger)"
    pre_bash pwd
    run -1 hooktally verify s2
}

@test "long strings are cut, with their length and digest noted" {
    head -c 300000 /dev/zero | tr '\0' x >content
    pre Write "{\"file_path\":\"$PROJECT/a\",\"content\":\"$(cat content)\"}"
    same "$(last_record '[(.body.input.content | length), .body.cut[0].bytes, .body.cut[0].sha256] | @tsv')" \
        "262144	300000	$(sha256sum <content | cut -c1-64)"
}

@test "a body stays under 1 MiB however it is shaped" {
    post mcp__a__b '{}' "[$(seq -s , 400000)]" t1
    same "$(last_record '.body.cut[0].field')" output
    post mcp__a__b '{}' "$(jq -nc '[range(12) | "é" * 120000]')" t2
    same "$(awk 'length > 1048576 + 4096' "$(ledger)")" ''
    hooktally verify
}

@test "32 processes appending 200 records each give one chain with every record once" {
    local template writer
    template=$(payload PreToolUse '"tool_name":"Read","tool_input":{"file_path":"a"},"tool_use_id":"@ID@"')
    # A sanitized process takes twenty times as long to start.
    local each=200
    [[ $BUILD != */sanitize ]] || each=10
    for writer in {1..32}; do
        # shellcheck disable=SC2016 # Outside bats, whose tracing would be most of the cost.
        bash -c 'for ((i = 0; i < $3; i++)); do hooktally-pre <<<"${1/@ID@/w$2-$i}" || echo "$2-$i"; done' \
            - "$template" "$writer" "$each" >>refused &
    done
    wait
    same "$(cat refused)" ''
    same "$(records 'select(.kind == "call") | .call' | sort -u | wc -l)" $((32 * each))
    same "$(wc -l <"$(ledger)")" $((32 * each + 1))
    hooktally verify
}

@test "a home stored in format 1 opens whole and can be added to" {
    use_rig
    cp -r "$FIXTURES/home-v1" "$HOOKTALLY_HOME"
    SESSION=frozen
    same "$(hooktally verify --json --anchor "$HOOKTALLY_HOME/checkpoint" | jq -c '[.intact, .anchored, .bodies_erased]')" \
        '[true,true,1]'
    same "$(hooktally log --json frozen)" "$(cat "$(ledger)")"
    # Its unused approval still holds, on the day it was given.
    RIG_CLOCK_SHIFT=$(($(last_record '.ts[:19] + "Z" | fromdate') - $(date +%s))) hooktally-pre <<<'{"session_id":"frozen",
        "cwd":"/home/dev/project","tool_name":"Bash","tool_input":{"command":"terraform destroy"}}'
    same "$(last_record .outcome)" approved
    hooktally verify
}
