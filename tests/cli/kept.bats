#!/usr/bin/env bats
# The store of kept copies: its limits, its failures, and what removes copies.
# shellcheck disable=SC1003,SC2016,SC2094 # Commands for the gate are data, and `text` reads no file.
load ../support/common
load ../support/keep

small_project() {
    keep_policy "$@"
    text note >notes.txt
    mkdir src && text app >src/app.c
}
strays() { find "$HOOKTALLY_HOME/kept" "$PROJECT" -type f | grep -Ec '/(\.hooktally-undo|.*\.new|copies/.{1,16})$' || true; }

# sweep FUNCTION: calls it with a fault at its first write, sync or rename, then its second, and so on.
sweep() {
    local n
    export RIG_FIRED=$BATS_TEST_TMPDIR/fired
    for ((n = 1; ; n++)); do
        rm -rf "$RIG_FIRED" "$HOOKTALLY_HOME" notes.txt src new
        text note >notes.txt && mkdir src && text app >src/app.c
        "$1" "any:$n:kill"
        same "$(cat notes.txt src/app.c; echo new*)" "$(text note && text app; echo 'new*')"
        (($(strays) <= 1))
        [[ -e $RIG_FIRED ]] || break
    done
    ((n > 4))
}
damage() { rm -r src && echo x | tee new >notes.txt; }

killed_before() {
    RIG_FAULT=$1 before_call ./tidy t1 2>/dev/null || before_call ./tidy t1
    damage
    after_call ./tidy t1 >/dev/null
    hooktally undo s1 --yes >/dev/null
}
killed_after() {
    before_call ./tidy t1 && damage
    RIG_FAULT=$1 after_call ./tidy t1 >/dev/null 2>&1 || stop >/dev/null
    hooktally undo s1 --yes >/dev/null
}
killed_undoing() {
    before_call ./tidy t1 && damage
    after_call ./tidy t1 >/dev/null
    RIG_FAULT=$1 hooktally undo s1 --yes >/dev/null || hooktally undo s1 --yes >/dev/null
    same "$(find . -name .hooktally-undo)" ''
}

@test "a kill at any write before a call loses nothing" {
    use_rig && keep_policy
    sweep killed_before
}

@test "a kill at any write after a call loses nothing" {
    use_rig && keep_policy
    sweep killed_after
}

@test "an undo that is killed at any write can be run again" {
    use_rig && keep_policy
    sweep killed_undoing
}

@test "on a full disk a script still runs, a named loss is held, and undo replaces nothing" {
    use_rig
    small_project
    start_session
    text late >late.txt
    RIG_FAULT=write:1:enospc run -2 pre_bash 'rm late.txt'
    contains "$output" 'late.txt (there was no room for a copy)'
    # Or its copy might be tried again, and meet the next fault.
    rm late.txt && text later >later.txt
    RIG_FAULT=write:1:enospc before_call ./tidy t1
    rm later.txt && echo x >notes.txt
    contains "$(after_call ./tidy t1)" 'There is no copy of later.txt'
    RIG_FAULT=write:1+:enospc run hooktally undo --yes
    ((status > 0))
    same "$(cat notes.txt) $(strays)" 'x 0'
}

@test "a store that cannot be used stops no call, and the record says so" {
    small_project
    before_call ./tidy t1
    rm -r "$HOOKTALLY_HOME/kept" && touch "$HOOKTALLY_HOME/kept"
    after_call ./tidy t1
    does 'rm notes.txt'
    same "$(records 'select(.keep or .event == "gap") | .keep // .event' | xargs)" 'scan gap partial'
    contains "$(hooktally changes)" 'For 2 calls, only named paths are known'
}

@test "a damaged index is made again, and blames no call for what it had not seen" {
    small_project
    script 'echo more >>notes.txt'
    for index in "$HOOKTALLY_HOME"/kept/cache/*.index; do head -c 100 /dev/zero >"$index"; done
    script 'rm src/app.c' >/dev/null
    same "$(changed)" 'deleted src/app.c!, modified notes.txt'
}

@test "the store stays under keep.max_size: the oldest go first, and discarded work last" {
    small_project 'max_size: 80KB'
    script 'rm notes.txt' >/dev/null
    for n in 1 2 3 4 5 6 7 8; do
        text "v$n" 1000 >"$HOME/next"
        script 'cp ../next big'
    done
    (($(cat "$HOOKTALLY_HOME"/kept/copies/* | wc -c) <= 80000))
    same "$(for word in note1 app1 v1x1 v7x1 v8x1; do is_kept $word && echo $word; done | xargs)" 'note1 app1 v7x1 v8x1'
    contains "$(changed)" 'modified big-'
    same "$(hooktally doctor --json | jq 'select(.check == "keep") | .bytes > 30000')" true
}

@test "copies expire after keep.max_age and held files after a day, but not a file that is still there" {
    use_rig
    small_project 'max_file: 1KB'
    text big 200 >big
    does 'rm notes.txt big' >/dev/null
    RIG_CLOCK_SHIFT=$((2 * 86400)) start_session
    same "$(changed)" 'deleted big!-, deleted notes.txt!'
    RIG_CLOCK_SHIFT=$((15 * 86400)) start_session
    same "$(changed) $(copies)" 'deleted big!-, deleted notes.txt!- 1'
    run -1 hooktally undo --yes
    contains "$output" 'notes.txt: its copy has expired or was erased'
}

@test "erase and prune reach the copies" {
    small_project
    text leaked >leaked && text old >old
    script 'rm leaked' >/dev/null
    script 'rm notes.txt' >/dev/null
    SESSION=s2 script 'rm old' >/dev/null
    contains "$(hooktally erase --value --yes <<<leakedx7)" 'Erased 1 kept copy'
    refute is_kept leaked
    hooktally erase s1 --yes
    refute grep -rq -e note1 -e notes.txt "$HOOKTALLY_HOME"/{kept,sessions}
    is_kept old1
    hooktally prune --older-than 0s --yes
    refute is_kept old1
    hooktally erase --value --yes <<<appx7
    SESSION=s3 script 'rm -r src' >/dev/null
    hooktally undo s3 --yes
    same "$(cat src/app.c)" "$(text app)"
}

@test "a home with the first format of changes and copies can still be read and undone" {
    cp -R "$FIXTURES/kept-v1" "$HOOKTALLY_HOME"
    hooktally verify
    same "$(hooktally changes frozen --json | jq -r '[.change, .kept, .discarded, (.path | split("/")[-1])] | join(" ")' | xargs)" \
        'modified true false app.c deleted false true big deleted true true notes.txt added true false new'
    contains "$(hooktally changes frozen --patch --path /tmp/kept-v1/project/notes.txt)" '-note20 notex20'
    run -1 hooktally undo frozen --discarded --dry-run
    contains "$output" 'restore  notes.txt'
}

@test "calls that never get a result do not pile up, and their changes are still recorded" {
    small_project
    before_call ./tidy first
    rm notes.txt
    local template
    template=$(payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"./x"},"tool_use_id":"@ID@"')
    bash -c 'for i in {1..900}; do hooktally-pre <<<"${1/@ID@/c$i}"; done' - "$template"
    (($(cat "$HOOKTALLY_HOME"/kept/cache/*.index | wc -c) < 70000))
    echo new >new.txt
    stop >/dev/null
    same "$(hooktally changes --json | jq -r '"\(.call) \(.change)"' | xargs)" 'first deleted c900 added'
}

@test "scans that have to wait do not pile up, and the change is recorded all the same" {
    small_project
    before_call ./tidy t1
    rm notes.txt
    keep_policy 'wait: 1ms'
    local index=("$HOOKTALLY_HOME"/kept/cache/*.index) mark=waiter$$
    exec 7>"${index[0]%.index}.lock" 8>"${index[0]%.index}.scan.lock"
    flock 7 && flock 8
    for n in {1..24}; do
        payload Stop "\"last_assistant_message\":\"$n\"" | hooktally-stop "$mark" 3>&- 7>&- 8>&-
    done
    waiting() { same "$(pgrep -f "$mark" | wc -l | tr -d ' ')" "$1"; }
    eventually waiting 16
    exec 7>&- 8>&-
    eventually waiting 0
    same "$(changed)" 'deleted notes.txt!'
}
