#!/usr/bin/env bats
# Colour, width, the pager, closed pipes, questions, and text that must stay text.
load ../support/common
load ../support/reading

VIEWS=(sessions log 'log --tree' flags status stats 'who .')

setup() {
    common_setup
    export TERM=xterm HOOKTALLY_PAGER=cat LC_ALL=C.UTF-8
    unset COLUMNS LESS
    two_sessions
}

@test "colour is for terminals that want it" {
    contains "$(on_terminal 'hooktally flags')" $'\e[31mdenied'
    lacks "$(on_terminal 'NO_COLOR=1 hooktally flags')" $'\e'
    lacks "$(on_terminal 'TERM=dumb hooktally flags')" $'\e'
    lacks "$(on_terminal 'hooktally flags --json')" $'\e'
    lacks "$(hooktally flags)" $'\e'
}

@test "every view fits the terminal, with wide characters too" {
    local view columns widest
    {
        opening wide 0s 山田 "$PROJECT" 機能
        said "\"$(printf '日本語の長い依頼😀%.0s' {1..20})\""
        decided w1 "$(printf 'echo 漢字 %.0s' {1..40})" deny blocked some.rather.long-rule-name
    } | scribe
    for columns in 30 60 100; do
        for view in "${VIEWS[@]}"; do
            # A command to paste is never cut.
            # shellcheck disable=SC2086 # A verb and its arguments.
            widest=$(COLUMNS=$columns hooktally $view | grep -v 'hooktally ' | wc -L)
            ((widest > 10 && widest <= columns)) || same "$view: $widest" "at most $columns"
        done
    done
    widest=$(on_terminal 'stty cols 70; NO_COLOR=1 hooktally sessions' | wc -L)
    ((widest > 60 && widest <= 70))
}

@test "ids are shortened on a terminal, unless two would be the same" {
    contains "$(COLUMNS=100 hooktally sessions)" '3f9c2d10  '
    opening 3f9c2d10-0000-4000-8000-000000000000 0s ana "$PROJECT" main | scribe
    contains "$(COLUMNS=100 hooktally sessions)" "$BUSY"
}

@test "the pager gets text on a terminal, and is waited for" {
    unset HOOKTALLY_PAGER
    # shellcheck disable=SC2016 # The pager's shell expands it.
    export PAGER='sleep 0.1; echo "paged $LESS"; cat'
    [[ $(on_terminal 'hooktally log; echo after') == 'paged FRX'*'Now commit it'*after ]]
    lacks "$(hooktally log)" paged
    lacks "$(on_terminal 'hooktally log --json')" paged
    lacks "$(on_terminal 'HOOKTALLY_PAGER= hooktally log')" paged
}

@test "a closed pipe ends a view quietly" {
    { opening long 0s ana "$PROJECT" main && printf '{"call":"c"}%.0s' {1..1000}; } | scribe
    run -0 bash -o pipefail -c 'hooktally log --json | head -c 1'
    same "$output" '{'
    run -0 bash -o pipefail -c "trap '' PIPE; hooktally log --json | head -c 1"
    same "$output" '{'
    run -0 bash -o pipefail -c "hooktally log --follow $OLD | head -c 1"
    same "$output" s
}

@test "a question takes only yes for an answer" {
    contains "$(on_terminal 'hooktally dismiss last --all' <<<'')" 'nothing was changed'
    run -1 hooktally flags last
    contains "$(on_terminal 'hooktally dismiss last --all' <<<Y)" 'Dismissed 6 flags'
}

@test "escapes and bidirectional controls are spelled out in every view" {
    local view shown
    hostile_session
    for view in "${VIEWS[@]}" 'log --full'; do
        # shellcheck disable=SC2086 # A verb and its arguments.
        shown=$(hooktally $view || true)
        [[ $view == stats ]] || contains "$shown" '</script>'
        run -1 has_hidden_characters <<<"$shown"
    done
    contains "$(hooktally log)" '\x1b]0;title\x07\x1b[2J\u009b31m\u202egnp.exe'
    lacks "$(on_terminal 'hooktally log --json')" $'\u202e'
}

@test "with no pager named, less is used if it is there" {
    unset HOOKTALLY_PAGER
    mkdir tools
    ln -s "$(command -v hooktally)" tools/
    local shown
    shown=$(on_terminal "PATH=$PWD/tools hooktally log 2>&1")
    contains "$shown" 'Now commit it'
    lacks "$shown" 'not found'
    printf '#!/bin/sh\necho "less began"; /bin/cat\n' >tools/less
    chmod +x tools/less
    [[ $(on_terminal "PATH=/absent:$PWD/tools hooktally log") == 'less began'*'Now commit it'* ]]
}

@test "slow work shows a bar that fits the terminal, is wiped, and never reaches a pipe" {
    echo '{"summary":"Fine.","findings":[]}' >answer
    local review="hooktally review --all --again -j1 --command 'sleep 0.35; cat $PWD/answer'" shown
    shown=$(on_terminal "COLUMNS=27 NO_COLOR=1 $review")
    contains "$shown" $'\e[KReviewing ━━━━━·····  50%'
    [[ $shown == *$'%\e[K'3f9* ]]
    lacks "$(on_terminal "TERM=dumb $review")" Reviewing
    lacks "$(sh -c "$review" 2>&1)" Reviewing
}

@test "doctor and a fleet's findings are wrapped to the terminal" {
    hooktally anchor store
    HOOKTALLY_HOME=$HOME/never hooktally anchor --print-key >roster
    contains "$(COLUMNS=50 hooktally verify store --roster roster)" $'so what it\n              sent'
    contains "$(COLUMNS=50 hooktally doctor)" $'no host has the hooks, so\n                    nothing is gated'
}
