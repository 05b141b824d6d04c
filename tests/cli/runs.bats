#!/usr/bin/env bats
# How a run ended, and the screens of `status`.
load ../support/common
load ../support/keep
load ../support/reading

setup() {
    common_setup
    unset COLUMNS
    policy <<<'{version: 1, rules: [{id: ship, command: "^ship", action: review, reason: Ask first.}]}'
}

teardown() { [[ -z ${HOST_PID:-} ]] || kill "$HOST_PID" 2>/dev/null || true; }

field() { hooktally status "$SESSION" --json | jq -cr "$1"; }
ending() { hooktally sessions "$SESSION" --json | sed 's/.*"ending":"\([a-z]*\)".*/\1/'; }
begin() { SESSION=$1 && start_session && prompt 'Get on with it.'; }
give_up() {
    payload StopFailure '"error":"rate_limit","last_assistant_message":"API Error: 429"' | hooktally-stop
}

# failing COMMAND OUTPUT: a call that passes the gate and fails.
failing() {
    local id=t$RANDOM$RANDOM input
    input="{\"command\":$(json_text "$1")}"
    pre Bash "$input" "$id"
    payload PostToolUseFailure "\"tool_name\":\"Bash\",\"tool_input\":$input,\"tool_use_id\":\"$id\",
        \"error\":$(json_text "Exit code 1"$'\n'"$2")" | hooktally-post
}

@test "a turn is running until the host says how it ended, and closing the session changes nothing" {
    begin s1
    same "$(ending)" running
    stop
    same "$(ending)" finished
    prompt 'More.'
    payload Interrupt | hooktally-stop
    same "$(ending)" interrupted
    prompt 'Build.'
    pre_bash make cut
    payload PostToolUseFailure '"tool_name":"Bash","tool_input":{"command":"make"},"tool_use_id":"cut","is_interrupt":true' |
        hooktally-post
    same "$(ending)" interrupted
    prompt 'Again.'
    give_up
    end_session
    same "$(field '[.ending,.cause,.setbacks[].text]')" '["failed","rate_limit","API Error: 429"]'
    payload SessionStart '"source":"resume"' | hooktally-session
    prompt 'Once more.'
    stop 'All done.'
    end_session
    same "$(field '[.ending,.last_words,.setbacks]')" '["finished","All done.",[]]'
}

@test "a session that is closed in the middle of a turn was interrupted, and needs a look" {
    begin s1
    pre_bash 'sleep 600'
    end_session
    same "$(ending)" interrupted
    contains "$(hooktally)" 'closed in the middle of a turn; last call: sleep 600'
}

@test "a run waits at a prompt until that agent goes on" {
    begin s1
    CLAUDE_CODE_SESSION_ATTENDED=1 pre_bash 'ship it' t1
    AGENT=a1 call_bash ls ''
    same "$(ending)" waiting
    contains "$(hooktally)" "at the host's prompt: ship it"
    post Bash '{"command":"ship it"}' '{}' t1
    same "$(ending)" running
    pre_bash 'make install' t2
    payload PermissionRequest '"tool_name":"Bash","tool_input":{"command":"make install"}' | hooktally-post
    same "$(ending)" waiting
    pre_bash ls
    same "$(ending)" running
}

@test "a sub-agent that works on after the turn keeps the run going" {
    begin s1
    stop
    AGENT=a1 pre_bash ls
    same "$(ending)" running
    AGENT=a1 payload SubagentStop | hooktally-subagent
    same "$(ending)" finished
}

@test "a run has died once its host is gone, however long a live one is silent" {
    use_rig
    sleep 600 3>&- &
    HOST_PID=$!
    CLAUDE_PID=$HOST_PID begin s1
    pre_bash 'make all'
    same "$(RIG_CLOCK_SHIFT=40000 ending)" running
    kill -9 "$HOST_PID"
    wait "$HOST_PID" || true
    same "$(ending)" died
    contains "$(hooktally)" 'last call: make all'
    payload SessionStart '"source":"resume"' | hooktally-session
    end_session
    same "$(ending)" died
}

@test "where the host's process is not known, an hour's silence in a turn is death" {
    {
        opening recent 50m ana "$PROJECT" main && said '"Go"'
        opening silent 70m ana "$PROJECT" main && said '"Go"'
        opening asking 20h ana "$PROJECT" main && decided c1 ship review asked ship
    } | scribe
    same "$(hooktally sessions --json | jq -r .ending | xargs)" 'running died waiting'
}

@test "the last test run counts, and a command that keeps failing needs a look until it succeeds" {
    begin s1
    failing 'pytest -q' '1 failed, 3 passed in 0.1s'
    call_bash 'git status' ''
    stop
    same "$(field '[.tests.result,.setbacks[].kind]')" '["failed","tests"]'
    call_bash 'pytest -q | tail' '4 passed in 0.1s'
    for _ in 1 2 3 4; do failing 'make deploy' 'no route to host'; done
    stop
    same "$(field '[.tests.result,.setbacks[].text]')" '["passed","4 times: make deploy"]'
    call_bash 'make deploy' ''
    stop
    contains "$(hooktally)" 'Needs a look  nothing'
}

@test "status --since has a row for each run in any worktree, the worst first" {
    opening ancient 3d ana /srv/old main | scribe
    begin good
    call_bash 'git commit -am Fix' '[main 1a2b3c4] Fix'
    stop 'Fixed and committed.'
    mkdir "$HOME/other" && cd "$HOME/other"
    begin broken
    give_up
    begin held
    run -2 pre_bash 'ship a'
    run -2 pre_bash 'ship a'
    run -2 pre_bash 'ship b'
    stop 'Two tickets wait.'
    same "$(hooktally status --since 12h --json | jq -c '[.session,.ending,(.tickets|length)]' | xargs)" \
        '[broken,failed,0] [held,finished,2] [good,finished,0]'
    run -0 hooktally status --since 12h
    [[ ${lines[0]} == '3 runs' && ${lines[4]} == good*'project on main'*finished*' 1 '*'Fixed and committed.' ]]
    [[ $output == *'Needs a look'*'API Error: 429'*'ship b'*'ship a'*'hooktally queue' ]]
    lacks "$output" seal
    same "$(hooktally status --since 12h --branch none)" 'No session matches.'
}

@test "a run whose record was changed comes first, and status then exits 1" {
    begin broken
    give_up
    begin edited
    stop
    sed 's/Get on/Got on/' "$(ledger)" >changed && cat changed >"$(ledger)"
    run -1 hooktally status --since 1h
    [[ ${lines[2]} == edited* && $output == *tampered*'Next: hooktally verify edited' ]]
}

@test "seals are mentioned where anchoring is set up" {
    opening s1 1m ana "$PROJECT" main | scribe
    lacks "$(hooktally)" sealed
    policy <<<"{version: 1, audit: {anchor: $HOME/anchors}}"
    contains "$(hooktally)" 'sealed'
}

@test "a stop has one reason, and one that was not enforced is flagged" {
    policy <<'END'
version: 1
rules:
  - {id: first, command: '^ship', action: review, reason: The first reason.}
  - {id: second, command: '^ship', action: flag, reason: The second reason.}
END
    run -2 pre_bash ship
    output+=$(hooktally queue && hooktally log && hooktally && { hooktally flags || true; })
    contains "$output" 'The first reason.'
    for word in second review queued asked blocked; do lacks "$output" "$word"; done
    contains "$(hooktally log --full)" 'The second reason.'
    echo 'mode: observe' >>"$HOOKTALLY_POLICY"
    SESSION=watched pre_bash ship
    [[ $(hooktally status watched) == *'Stopped  nothing'*'flagged  first (would be held): ship'* ]]
    [[ $(hooktally sessions watched) == *FLAGGED* && $(hooktally sessions watched) != *HELD* ]]
}

@test "Changed has what a script did, with its lines, and discarded work and deletions first" {
    repository
    printf '1\n2\n' | tee gone.txt >edited.txt
    git_quietly add gone.txt edited.txt && git_quietly commit -m More
    printf 'my\nown\nnotes\n' >notes.txt
    begin s1
    call_bash 'cat edited.txt' ''
    contains "$(hooktally)" 'Changed  nothing'
    script 'seq 9 >new.txt; rm gone.txt notes.txt; echo 3 >>edited.txt; echo a >passing.txt'
    script 'rm passing.txt; seq 7 >new.txt'
    stop
    same "$(field '.changed[] | [(.path | sub(".*/"; "")), .change, .lines_added, .lines_removed]' | xargs)" \
        '[notes.txt,deleted,0,3] [gone.txt,deleted,0,2] [new.txt,added,7,0] [edited.txt,modified,1,0]'
    [[ $(hooktally) == *'Changed  +8 -5'*'work discarded'*'Next: hooktally undo s1 --discarded' ]]
    [[ $(hooktally status --since 1h) == *DISCARDED*'+8 -5'* ]]
    hooktally undo s1 --discarded --yes
    same "$(field '[.discarded, (.changed | length)]')" '[0,3]'
    contains "$(hooktally)" 'Needs a look  nothing'
}

@test "without change records, status says that only named paths are known" {
    echo '{version: 1, keep: {enabled: false}}' | policy
    begin s1
    call_bash 'sh build.sh' ''
    contains "$(hooktally)" 'Changed  only paths that calls named are known'
    contains "$(hooktally status --since 1h)" 'only paths that calls named are known'
}

@test "the morning screen never says that nothing is wrong when a run of the night was deleted" {
    for SESSION in s1 s2; do
        start_session
        call_bash ls a
        stop
        end_session
    done
    run -0 hooktally status --since 1h --branch main
    contains "$output" nothing
    run -0 hooktally status --since 1h --branch other
    rm -r "$HOOKTALLY_HOME/sessions/s1"
    run -1 hooktally status --since 1h
    contains "$output" '1 session was deleted'
    contains "$output" 'Next: hooktally verify'
    lacks "$output" nothing
    run -1 --separate-stderr hooktally status --since 1h --json
    same "$(jq -r .session <<<"$output")" s2
    rm -r "$HOOKTALLY_HOME/sessions/s2"
    run -1 hooktally status --since 1h
    contains "$output" '2 sessions were deleted'
    run -0 hooktally status --since 2999-01-01
}
