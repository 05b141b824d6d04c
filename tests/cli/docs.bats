#!/usr/bin/env bats
# The manual's commands run, its policy files load, and its links lead somewhere.
load ../support/common

pages() { printf '%s\n' "$ROOT/README.md" "$ROOT"/docs/*.md; }

# What the examples speak of: a session with a flag and a ticket, a store, and a few files.
set_the_scene() {
    rm -rf "${HOME:?}"
    common_setup
    export SESSION=3f2a-docs
    echo 'ref: refs/heads/fix-login' >.git/HEAD
    start_session
    prompt 'Tidy up.'
    for n in {1..7}; do call_bash "cat $n.txt" 'a leaked value'; done
    pre_bash 'git clean -fd' 2>/dev/null || true
    call mcp__repo__list_files '{}' '{}'
    end_session
    mkdir "$HOME/audit" "$HOME/backup" "$HOME/bin"
    hooktally anchor "$HOME/audit" >/dev/null
    hooktally bundle -o "$HOME/audit/one.tar" >/dev/null
    hooktally anchor --print-key >roster
    echo 'a leaked value' >leaked.txt
    echo 'version: 1' | tee draft.yaml >"$HOME/managed.yaml"
    echo '{"type":"user","uuid":"u1","sessionId":"old","message":{"role":"user","content":"Hi"}}' |
        tee a.jsonl >"$HOME/backup/old.jsonl"
    mkdir -p "$HOME/.claude/projects/p" && cp a.jsonl "$HOME/.claude/projects/p/old.jsonl"
    policy <<<$'review:\n  command: echo \'{"summary":"Fine.","findings":[]}\''
    printf '#!/bin/sh\necho %s\n' \
        \''{"type":"result","subtype":"success","structured_output":{"summary":"Fine.","findings":[]}}'\' \
        >"$HOME/bin/claude"
    chmod +x "$HOME/bin/claude"
    PATH=$HOME/bin:$BUILD/bin:/usr/bin:/bin
    ticket=$(hooktally queue --json | jq -r .ticket)
}

# Nothing may leave the test's own folders, so stores become a folder and a receiver is not called.
localised() {
    sed -E "s#^(    |build/bin/)##; s#(/mnt/audit|s3://audit/[a-z]+)#\"\$HOME/audit\"#g
        s#/etc/hooktally/policy.yaml#\"\$HOME/managed.yaml\"#; s#3fa9c1d2#$ticket#; s#\\| less#| cat#
        s#--otlp [^ ]+#& --help#; s#^hooktally (approve|erase|prune|dismiss|intent) #&--yes #" <<<"$1"
}

# The guides' commands run in tests/outside/guides.bats.
commands_of() {
    case $1 in */first-day.md | */rollout.md | */auditing.md) return ;; esac
    awk '/^```/ { fenced = /sh/ } (fenced || /^    /) && /^(    )?(build\/bin\/)?hooktally( |$)/' "$1"
}

@test "every command in the manual runs" {
    local page commands command count=0
    while read -r page; do
        read_lines commands < <(commands_of "$page")
        ((${#commands[@]} == 0)) || set_the_scene
        for command in "${commands[@]}"; do
            run bash -o pipefail -c "$(localised "$command")" </dev/null
            ((status <= 1)) || same "$page: $command: $output" 'no trouble'
            count=$((count + 1))
        done
    done < <(pages)
    ((count >= 30))
}

@test "every policy in the manual loads, and its examples hold" {
    use_rig
    local example
    pages | tr '\n' '\0' | xargs -0 awk '/^```/ { name = /yaml/ ? "example" ++n : "" ; next } name { print >name }'
    for example in example*; do
        cp "$example" "$RIG_MANAGED/policy.yaml"
        hooktally policy test >said 2>&1 || same "$(cat "$example" said)" 'a policy that holds'
    done
    [[ -e example6 ]]
}

@test "the README shows what the demo prints" {
    local said line count=0
    said=$("$ROOT/scripts/demo" --built | tr -s ' \n' ' ')
    while read -r line; do
        contains "$said" "$line"
        count=$((count + 1))
    done < <(awk '/^```/ { shown = /text/; next } shown && NF { $1 = $1; print }' "$ROOT/README.md")
    ((count >= 8))
}

anchors_of() { sed -nE 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9\n-'; }

@test "every link in the manual leads to a file and a heading, and the README links every page" {
    local page file heading count=0
    while read -r page; do
        [[ $page == */README.md ]] || contains "$(<"$ROOT/README.md")" "(docs/${page##*/})"
        while IFS='#' read -r file heading; do
            file=$(dirname "$page")/${file:-${page##*/}}
            [[ -e $file ]] || same "$page: $file" 'a file'
            [[ -z $heading ]] || anchors_of "$file" | grep -qxF "$heading" || same "$page: #$heading" 'a heading'
            count=$((count + 1))
        done < <(grep -oE '\]\([^):]+\)' "$page" | sed 's/^](//; s/.$//')
    done < <(pages)
    ((count > 30))
}
