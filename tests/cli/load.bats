#!/usr/bin/env bats
load ../support/common

@test "a gate that is starved of the processor gives the same verdict" {
    payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"git reset --hard"}' >call
    mkfifo slow
    hooktally-pre <slow 2>reason &
    gate=$!
    exec 4>slow
    kill -STOP "$gate"
    cat call >&4
    exec 4>&-
    sleep 1
    kill -CONT "$gate"
    wait "$gate" || status=$?
    same "$status" 2
    contains "$(cat reason)" git.reset-hard
}
