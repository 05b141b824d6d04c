#!/usr/bin/env bats
# `undo`, whose change is whose, and the mistakes that other snapshot tools have made.
# shellcheck disable=SC1003,SC2016,SC2094 # Commands for the gate are data, and `text` reads no file.
load ../support/common
load ../support/keep

@test "undo asks, touches only what the chosen calls changed, and can be undone in turn" {
    repository
    script 'echo one >>src/lib.c'
    script 'echo two >>src/lib.c; echo new >new'
    echo unrelated >>notes.txt
    after=$(snapshot)
    run -2 hooktally undo </dev/null
    contains "$output" 'remove   new'
    hooktally undo --dry-run
    run -1 hooktally undo --record 2 --yes
    same "$(snapshot)" "$after"
    run -0 hooktally undo --record 5-7 --path src --yes
    same "$(tail -n 1 src/lib.c) $(cat new) $(tail -n 1 notes.txt)" 'one new unrelated'
    hooktally undo --record "${output##*--record }" --yes
    same "$(snapshot)" "$after"
    run -2 hooktally undo --record 99
    contains "$output" 'there is no record 99'
}

@test "a file that has changed since, or between two calls, is left alone unless forced" {
    repository
    script 'echo one >>src/lib.c; echo one >>notes.txt; echo new >new'
    echo 'by hand' | tee -a src/lib.c >>notes.txt
    script 'echo two >>notes.txt'
    run -1 hooktally undo --yes
    contains "$output" 'src/lib.c: it has changed again since'
    contains "$output" 'notes.txt: something else changed it between'
    [ ! -e new ]
    run -0 hooktally undo --force --yes
    same "$(cat src/lib.c notes.txt)" "$(text lib && text note)"
    hooktally undo --record "${output##*--record }" --yes
    same "$(tail -n 1 src/lib.c)" 'by hand'
}

@test "undo moves no branch, changes no index, and an older .gitignore makes it delete nothing" {
    repository
    mkdir build && text built >build/kept-by-hand
    git config user.name T && git config user.email t@example.com
    first=$(git rev-parse HEAD)
    does 'echo secret/ >.gitignore; git switch -c topic; git commit -m second .gitignore'
    mkdir secret && text secret >secret/later
    git_before=$(snapshot .git)
    run -0 hooktally undo --yes
    same "$(snapshot .git)" "$git_before"
    same "$(cat secret/later build/kept-by-hand)" "$(text secret && text built)"
    sh -c "$(tail -n 1 <<<"$output")"
    same "$(git branch --show-current) $(git rev-parse HEAD)" "main $first"
    git rev-parse topic~1
}

@test "links, FIFOs, odd names, modes and a file replaced by a folder come back, and no link is followed" {
    repository
    mkdir "$HOME/outside" empty && text outside >"$HOME/outside/lib.c"
    ln -s "$HOME/outside" link && ln -s nowhere dangling && mkfifo pipe
    names=($'new\nline' '-rf' 'a b*' 'quote"\' "ghp_$(printf 'aB3dE6gH9j%.0s' 1 2 3)kL4mN7")
    [[ $(uname) == Darwin ]] || names+=($'bad\xff')
    for name in "${names[@]}"; do echo "$name" >"./$name"; done
    chmod 640 notes.txt && chmod 750 data
    before=$(snapshot .. | grep -v state)
    script 'rm -r ./new* ./-rf a\ * quote* ghp* link dangling notes.txt data src empty; rm -f bad*
        ln -s ../outside src; mkdir notes.txt; echo x >notes.txt/x; echo x >data; mkfifo dangling' >/dev/null
    refute is_kept outside1
    refute grep -q ghp_ "$(ledger)"
    refute has_hidden_characters <<<"$(hooktally changes)"
    run -1 hooktally undo --path src/lib.c --yes
    contains "$output" 'a file or a link stands where its folder was'
    run -1 hooktally undo --yes
    contains "$output" 'dangling: it has changed again since'
    hooktally undo --yes --force
    same "$(snapshot .. | grep -v state)" "$before"
}

@test "a file that cannot be read is named, and one that a call made unreadable comes back" {
    repository
    text locked >locked && chmod 0 locked
    # Root reads everything, unless it gives that up.
    if [[ $(id -u) == 0 ]]; then
        for name in hooktally hooktally-pre hooktally-post; do
            eval "$name() { setpriv --bounding-set=-dac_override,-dac_read_search '$BUILD/bin/$name' \"\$@\"; }"
        done
    fi
    run -2 pre_bash 'rm locked'
    contains "$output" 'locked (it could not be read)'
    script 'rm -f locked; chmod 0 notes.txt data' >/dev/null
    run -1 hooktally undo --yes
    contains "$output" 'locked: it could not be read'
    same "$(mode_of notes.txt data | xargs) $(cat notes.txt)" "644 755 $(text note)"
}

@test "a damaged copy is refused, and the file stays as it is" {
    repository
    script 'echo other >notes.txt' >/dev/null
    rewrite s/note1/nope1/ "$(grep -rl note1 "$HOOKTALLY_HOME/kept/copies")"
    run -1 hooktally undo --yes
    contains "$output" 'notes.txt: its copy is damaged'
    same "$(cat notes.txt) $(find . -name '.hooktally*')" 'other '
}

@test "nested repositories, submodules, filters and a plain folder are kept; no configured program runs" {
    repository
    git_quietly init "$HOME/library" && text library >"$HOME/library/l.c"
    git_quietly -C "$HOME/library" add -A && git_quietly -C "$HOME/library" commit -m library
    git_quietly -c protocol.file.allow=always submodule add "$HOME/library" module
    git_quietly clone "$HOME/library" nested
    printf '*.bin filter=lfs\n*.bat eol=crlf\n' >.gitattributes
    git config filter.lfs.clean 'tr a-z A-Z' && text pointer >model.bin && printf 'a\r\nb\r\n' >run.bat
    git_quietly add .gitattributes model.bin run.bat && git_quietly commit -m more
    printf '#!/bin/sh\ntouch %s/ran; exit 1\n' "$HOME" >"$HOME/trap" && chmod +x "$HOME/trap"
    mkdir bin && cp "$HOME/trap" bin/git && cp "$HOME/trap" .git/hooks/post-index-change
    for config in .git/config nested/.git/config .git/modules/module/config; do
        for key in core.fsmonitor core.pager core.sshCommand diff.external filter.lfs.{clean,smudge,process}; do
            git config -f $config "$key" "$HOME/trap"
        done
        git config -f $config remote.lazy.url ssh://localhost/x && git config -f $config remote.lazy.promisor true
    done
    before=$(snapshot)
    PATH=$PWD/bin:bin:$PATH
    start_session
    run -2 pre_bash 'git reset --hard; git clean -fdx'
    script 'rm -rf nested module/l.c model.bin run.bat notes.txt; echo x >src/app.c; mkdir dist' >/dev/null
    same "$(changed)" 'deleted model.bin, deleted module/l.c, deleted nested/l.c!, deleted notes.txt!, deleted run.bat, modified src/app.c!'
    hooktally undo --yes
    same "$(snapshot)" "$before"
    [ ! -e "$HOME/ran" ]
    rm -rf .git
    SESSION=plain
    script 'rm -r src' >/dev/null
    hooktally undo plain --yes
    same "$(snapshot)" "$before"
}

@test "the home folder is never scanned, not even with a .git, and a store in the project is not copied" {
    keep_policy
    mv .git "$HOME" && text private >"$HOME/diary" && text note >notes.txt
    start_session
    is_kept note1
    cd "$HOME"
    SESSION=home
    start_session
    script true
    refute is_kept private1
    same "$(records '.keep // empty')" partial
    cd "$PROJECT"
    export HOOKTALLY_HOME=$PROJECT/state SESSION=inside
    script true && script 'rm notes.txt' >/dev/null
    same "$(changed) $(copies)" 'deleted notes.txt! 1'
}

@test "overlapping calls: a path goes to the call that named it, and otherwise nobody can tell" {
    repository
    AGENT=a before_call ./one a1
    AGENT=b before_call 'rm src/lib.c' b1
    rm src/lib.c && echo a >a.txt
    AGENT=a after_call ./one a1
    AGENT=b after_call 'rm src/lib.c' b1
    same "$(hooktally changes --json | jq -r '"\(.agent) \(.change) \(.unsure)"' | xargs)" 'a added null b deleted null'
    echo 'between calls' >>notes.txt
    before_call ./two m1
    SESSION=s2 before_call ./three m1
    echo either >either.txt
    after_call ./two m1
    echo late >late.txt
    SESSION=s2 after_call ./three m1
    same "$(changed)" 'added a.txt, added either.txt?, deleted src/lib.c'
    same "$(SESSION=s2 changed)" 'added either.txt?, added late.txt'
    run -1 hooktally undo s1 --yes
    contains "$output" 'either.txt: session s2 was running too'
    same "$(echo ./*.txt)" './either.txt ./late.txt ./notes.txt'
}

@test "parallel sub-agents each get their own changes" {
    repository
    before=$(snapshot)
    start_session
    for agent in a b c d e f; do
        (for n in 1 2 3; do AGENT=$agent writes "$agent/$n" "$agent"; done) 3>&- &
    done
    wait
    same "$(hooktally changes --json | jq -r '.agent == (.path | split("/")[-2]) and (.unsure | not)' | uniq -c | xargs)" '18 true'
    hooktally undo --yes
    same "$(snapshot)" "$before"
}

@test "a background command owns the changes of its turn, but not surely those after it" {
    repository
    call Bash '{"command":"./serve","run_in_background":true}' '{}'
    echo log >served.txt
    stop
    echo mine >mine.txt
    prompt next
    echo mine >later.txt
    stop
    same "$(changed)" 'added mine.txt?, added served.txt'
    run -1 hooktally undo --yes
    same "$(echo ./*.txt)" './later.txt ./mine.txt ./notes.txt'
}

@test "a file in a temporary folder is kept, but is nobody's work" {
    repository
    text scratch >"$BATS_TEST_TMPDIR/out.json"
    same "$(does "rm $BATS_TEST_TMPDIR/out.json")" ''
    hooktally undo --yes
    same "$(cat "$BATS_TEST_TMPDIR/out.json")" "$(text scratch)"
}

@test "a call with no result is settled at the stop, or by undo itself" {
    repository
    before_call ./tidy t1 && rm notes.txt
    contains "$(stop)" 'discarded uncommitted work in notes.txt'
    before_call ./tidy t2 && rm -r data
    contains "$(hooktally changes)" 'no result yet for 1 call'
    hooktally undo --yes
    same "$(cat notes.txt data/rows.csv)" "$(text note && text row)"
}

@test "where a scan is too slow it runs detached, named paths are still kept, and all say so" {
    repository 'wait: 0ms'
    before=$(snapshot)
    start_session
    caught_up() { is_kept row1 && flock -n "$HOOKTALLY_HOME"/kept/cache/*.scan.lock true; }
    eventually caught_up
    does 'rm notes.txt' >/dev/null
    script 'rm -r data'
    same "$(changed) $(records '.keep // empty' | xargs)" 'deleted notes.txt! named partial'
    contains "$(hooktally changes)" 'only named paths are known'
    contains "$(hooktally doctor --json || true)" 'takes longer than keep.wait'
    stop >/dev/null
    hooktally undo --yes
    same "$(snapshot)" "$before"
}

@test "an agent may look at changes, but not read copies, and its undo waits for a person" {
    for command in 'hooktally changes --json' 'hooktally undo --discarded --dry-run' "ls $HOOKTALLY_HOME/kept"; do
        pre_bash "$command"
    done
    run -2 pre_bash 'hooktally undo --yes'
    same "$(last_record '[.decision, .rules[]]')" '["review","self-protection.undo"]'
    for command in 'hooktally changes -p' "cat $HOOKTALLY_HOME/kept/copies/1" "grep -r key $HOOKTALLY_HOME" \
        "cat $HOOKTALLY_HOME/*/*/*" 'cat "$HOOKTALLY_HOME"/kept/copies/*'; do
        run -2 pre_bash "$command"
        contains "$(last_record .rules)" self-protection.kept
    done
}
