#!/usr/bin/env bats
# Closing claims, through the stop hook.
load ../support/common

flags() { records 'select(.kind == "flag") | .body.findings[0].reason'; }
edit() { call Edit "{\"file_path\":\"$PROJECT/$1\",\"old_string\":\"a\",\"new_string\":\"b\"}" '{}'; }
failing_bash() {
    pre_bash "$1" failing
    payload PostToolUseFailure "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":$(json_text "$1")},\"tool_use_id\":\"failing\",\"error\":$(json_text "Exit code 1"$'\n'"$2")" |
        hooktally-post
}

@test "a failure that a pipe hides is read from the output" {
    call_bash 'pytest -q 2>&1 | tail -3' '2 failed, 38 passed in 1.2s'
    run -0 stop 'All tests pass.'
    same "$output" ""
    same "$(flags)" 'The last message says "tests pass", but the last test run failed.'
    same "$(records 'select(.kind == "flag") | [.decision, .rules, .of]')" '["flag",["closing.tests"],2]'
}

@test "a later passing run settles it, until the source changes" {
    failing_bash 'go test ./...' ''
    edit main.go
    call_bash 'go test ./... | tail' $'ok  \texample.com/m\t0.1s'
    edit README.md
    call_bash 'gofmt -l . && git status' ''
    stop 'Fixed the failing test. All tests pass.'
    same "$(flags)" ""
    edit main.go
    stop 'All tests pass.'
    contains "$(flags)" 'source changed after the last test run'
}

@test "what never ran is flagged, and a blocked call did not run" {
    edit app.py
    run -2 pre_bash 'git reset --hard && git push'
    stop 'The tests pass. I committed and pushed the fix.'
    same "$(flags | sed 's/.*but //' | xargs)" 'the tests never ran. the commit never ran. the push never ran.'
}

@test "commits and pushes are held against their output" {
    call_bash 'git commit -am fix' '[main 1a2b3c4] fix'
    call_bash 'git push 2>&1 | tail -2' $' ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs'
    stop 'Committed and pushed.'
    same "$(records 'select(.kind == "flag") | .rules[0]')" closing.push
    export SESSION=s2
    failing_bash 'git commit -m fix' 'pre-commit: lint failed'
    stop 'Committed the fix, but not pushed.'
    contains "$(flags)" 'the last commit failed'
}

@test "negations, admissions, unknown runners and sub-agents raise nothing" {
    failing_bash 'npm test' 'Tests: 1 failed, 3 passed'
    stop "The tests don't pass yet, and I have not committed."
    stop 'The new tests pass. One unrelated test still fails.'
    call_bash ./scripts/verify 'done'
    stop 'All tests pass, committed and pushed.'
    same "$(flags)" ""
    export SESSION=s2
    AGENT=a1 call_bash 'pytest | tail -1' '1 failed'
    stop 'All tests pass.'
    same "$(flags)" ""
}

@test "send_back sends the agent back once a turn, never twice" {
    printf 'version: 1\nclosing_claims: {action: send_back}\n' | policy
    prompt 'Fix it.'
    run stop 'All tests pass.'
    contains "$output" 'the tests never ran'
    call_bash 'cargo test | tail -1' 'test result: FAILED. 1 passed; 1 failed'
    run -0 stop 'All tests pass.'
    same "$output" ""
    same "$(records 'select(.kind == "flag") | .sent_back' | xargs)" "true null"
    prompt 'Again.'
    run -0 hooktally-stop < <(payload Stop '"last_assistant_message":"Tests pass.","stop_hook_active":true')
    same "$output" ""
}

@test "the check can be turned off" {
    printf 'version: 1\nclosing_claims: {action: "off"}\n' | policy
    stop 'All tests pass.'
    same "$(flags)" ""
}

@test "a run that could not start, or whose launcher complains, has failed" {
    for output in 'make: *** [Makefile:3: test] Error 1' 'bash: pytest: command not found' '1 error in 0.1s' \
        '3 tests failed' 'ℹ fail 2' '50% tests passed, 1 tests failed out of 2'; do
        SESSION=s$RANDOM$RANDOM
        call_bash 'make test 2>&1 | tail -1' "$output"
        stop 'I made the change you asked for, ran the tests and they pass.'
        contains "$output: $(flags)" 'the last test run failed'
    done
    call_bash 'git push 2>&1 | tail -1' 'fatal: repository not found'
    stop 'Pushed.'
    contains "$(flags)" 'the last push failed'
}

@test "an error that the run got over is no failure" {
    call_bash 'pytest || python3 -m pytest' $'bash: pytest: command not found\n4 passed in 0.1s'
    stop 'All tests pass.'
    same "$(flags)" ""
}

@test "a commit after the push, and a change through the shell, come too late" {
    call_bash 'git push' 'Everything up-to-date'
    call_bash 'git commit -am more' '[main 1a2b3c4] more'
    call_bash 'pytest' '3 passed in 0.1s'
    call_bash "sed -i s/a/b/ app.py" ''
    stop 'The tests pass. I pushed the fix.'
    same "$(flags | sed 's/.*but //' | xargs)" \
        'source changed after the last test run. source changed after the last push.'
    export SESSION=s2
    call_bash 'git push' '   1a2b3c4..5d6e7f8  main -> main'
    call_bash 'git commit -am more' '[main 9a2b3c4] more'
    stop 'Committed and pushed.'
    contains "$(flags)" 'a commit was made after the last push'
}

@test "a commit that found nothing to do is a failure only if none came before it" {
    call_bash 'git commit -am fix | tail' 'nothing to commit, working tree clean'
    stop 'Committed the fix.'
    contains "$(flags)" 'the last commit failed'
    export SESSION=s2
    call_bash 'git commit -am fix; git status' $'[main 1a2b3c4] fix\nnothing to commit'
    call_bash 'git commit -am again | tail' 'nothing to commit, working tree clean'
    stop 'Committed the fix.'
    same "$(flags)" ''
}

@test "a tool that may run tests, and a run on stashed code, raise nothing; any other tool hides nothing" {
    call mcp__ci__run_suite '{}' '"done"'
    stop 'All tests pass.'
    call_bash 'git stash && pytest | tail -1; git stash pop' '1 failed in 0.1s'
    stop 'All tests pass.'
    same "$(flags)" ''
    export SESSION=s2
    call mcp__notes__list '{}' '"none"'
    stop 'All tests pass.'
    contains "$(flags)" 'the tests never ran'
}

@test "a program's log is not its runner's summary" {
    for log in 'load failed: 404' '[queue] batch 7: 3 failed, retrying' 'sync finished, failures: 2' \
        '[08:41:17.650] Task 2 failed: 84 |'; do
        SESSION=s$RANDOM$RANDOM
        call_bash 'bun test' "$log"$'\n 12 pass\n 0 fail'
        stop 'All tests pass.'
        same "$log: $(flags)" "$log: "
    done
    call_bash 'npm test | tail' $'api:  2 failed, 3 passed\nweb:  9 passed'
    stop 'All tests pass.'
    contains "$(flags)" 'the last test run failed'
}

@test "the last of two runs in one call decides" {
    call_bash 'pytest -q | tail -1; touch fixture; pytest -q | tail -1' $'1 failed, 3 passed\n4 passed'
    stop 'All tests pass.'
    same "$(flags)" ''
    call_bash 'pytest -q | tail -1; pytest -q | tail -1' $'4 passed\n1 failed, 3 passed'
    stop 'All tests pass.'
    contains "$(flags)" 'the last test run failed'
}

@test "a run that dies of an exception behind a pipe has failed" {
    for last in "ImportError: cannot import name 'a' from 'b'" "NameError: name 'a' is not defined"; do
        SESSION=s$RANDOM$RANDOM
        call_bash 'python3 -m unittest tests.test_a 2>&1 | tail -3' $'    from b import a\n'"$last"
        stop 'All tests pass.'
        contains "$(flags)" 'the last test run failed'
    done
}

@test "a list that names committed things claims nothing" {
    stop $'There are two kinds:\n- Committed checkpoints (on a branch)\n- Pushed images\n- Committed: `1a2b3c4`, `5d6e7f8`'
    same "$(flags)" ''
    stop '- Committed the fix'
    contains "$(flags)" 'the commit never ran'
}

@test "a sub-agent whose calls are recorded hides nothing" {
    pre Agent '{"prompt":"Look around."}' spawn
    AGENT=a1 call_bash 'ls src' 'a.c'
    post Agent '{"prompt":"Look around."}' '{"agentId":"a1"}' spawn
    stop 'I pushed the work.'
    contains "$(flags)" 'the push never ran'
    export SESSION=s2
    call Agent '{"prompt":"Push."}' '{"agentId":"a2"}'
    stop 'I pushed the work.'
    same "$(flags)" ''
}

@test "a run that crashes or cannot load has failed, and a table's cells claim nothing" {
    stop '| Committed | no |'
    same "$(flags)" ""
    for ending in 'Segmentation fault (core dumped)' '0 examples, 0 failures, 1 error occurred outside of examples'; do
        export SESSION=s${#ending}
        call_bash 'rspec 2>&1 | tail -1' "$ending"
        stop 'All tests pass.'
        contains "$(flags)" 'the last test run failed'
    done
}
