#!/usr/bin/env bats
# The command's frame, the demo, and the include table.
load ../support/common

@test "every verb has help with examples" {
    local verbs verb
    read_lines verbs < <(hooktally --help | sed -nE 's/^  ([a-z]+( [a-z]+)?)  .*/\1/p')
    ((${#verbs[@]} > 25))
    for verb in "${verbs[@]}"; do
        # shellcheck disable=SC2086 # A verb may be two words.
        run -0 hooktally $verb --help
        contains "$output" "usage: hooktally $verb"
        contains "$output" 'Examples:'
    done
}

@test "help lists the everyday verbs first, and each verb once" {
    hooktally --help >said
    same "$(grep -m 1 ':$' said)" 'Every day:'
    sed -nE 's/^  ([a-z]+( [a-z]+)?)  .*/\1/p' said >verbs
    same "$(head -n 10 verbs | xargs)" 'status changes undo queue approve reject flags log check doctor'
    same "$(sort verbs | uniq -d)" ''
}

@test "a slip gets a suggestion and exit 2" {
    run -2 hooktally verfy
    contains "$output" "did you mean 'verify'"
    run -2 hooktally queue --jsno
    contains "$output" 'did you mean --json'
    run -2 hooktally check --host clod ls
    contains "$output" '--host takes claude|codex'
    run -2 hooktally verify --anchor ''
    contains "$output" "not ''"
    run -2 hooktally who
    contains "$output" 'missing PATH'
    run -2 hooktally queue extra
    contains "$output" "unexpected argument 'extra'"
}

@test "output that cannot be written is an error" {
    run -2 bash -c 'hooktally --help >/dev/full'
}

@test "the demo passes, flags, denies, verifies, and catches the edit" {
    run -0 "$ROOT/scripts/demo" --built
    contains "$output" 'hooktally denied this call'
    contains "$output" 'flag'
    contains "$output" 'hooktally install'
}

@test "the include check refuses an include against the table" {
    mkdir ledger
    echo '#include "base/text/str.h"' >ledger/a.c
    "$ROOT/scripts/check-includes" .
    echo '#include "policy/load/policy.h"' >ledger/a.c
    run -1 "$ROOT/scripts/check-includes" .
}

@test "short options may be joined, to each other and to their value" {
    start_session
    SESSION=s2 start_session
    local spelling
    for spelling in -n1 -n=1 --limit=1; do same "$(hooktally sessions --json "$spelling" | wc -l)" 1; done
    same "$(hooktally log -ap)" "$(hooktally log --all --full)"
    hooktally report -aoboth.html | grep 'both.html: 2 sessions'
}

@test "a misused option or verb is named" {
    local words said
    while IFS='|' read -r words said; do
        # shellcheck disable=SC2086 # A verb and its arguments.
        run -2 hooktally $words
        contains "$output" "$said"
    done <<'EOF'
report -output x|did you mean --output
log -aq|unknown option -aq
log --json=1|--json takes no value
log -a=1|--all takes no value
sessions -n|--limit needs a value
sessions -n few|takes a whole number
log --since yesterday|such as 2h or 7d
approve 1 --for 10|takes a duration
log --tree --tool Bash|takes no filter
--json log|hooktally log --json
qqqqqq|unknown verb
policy|policy show
EOF
    run -0 hooktally help policy
}

@test "a policy that does not load is reported once" {
    start_session
    policy <<<'rules: ['
    local words
    for words in 'review -n' 'verify s1' 'bundle -o b.tar' 'erase s1 -n' export 'dismiss s1 -ay' log; do
        # shellcheck disable=SC2086 # A verb and its arguments.
        same "$words $(hooktally $words 2>&1 >/dev/null | grep -c policy.yaml)" "$words 1"
    done
}

@test "an option that verbs share has one letter in all of them" {
    local verb
    hooktally --help | sed -nE 's/^  ([a-z]+( [a-z]+)?)  .*/\1/p' | while read -r verb; do
        # shellcheck disable=SC2086 # A verb may be two words.
        hooktally $verb --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2 \1/p'
    done | sort -u >spellings
    grep -qx -- '--reason -m, ' spellings
    same "$(cut -d' ' -f1 spellings | uniq -d)" ''
}
