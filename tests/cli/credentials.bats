#!/usr/bin/env bats
# Secrets by their consequences: what the model was shown, and what the record keeps.
load ../support/common
load ../support/keep
load ../support/transcript

# Made up, and assembled here so that no scanner takes this file for a leak.
TOKEN=ghp_$(printf %s R7wq2LkZ9xVb3NcY8mTf5HsJ1dPg6KuE4aWo)

flagged() { records 'select(.kind == "flag") | .rules[0]' | xargs; }

@test "a result that shows a live credential is flagged once, with its kind" {
    call_bash 'cat .env' "GITHUB_TOKEN=$TOKEN"
    call_bash 'printenv' "A=1 GH=$TOKEN"
    same "$(flagged)" credentials.shown
    same "$(records 'select(.kind == "flag") | .of')" "$(records 'select(.kind == "call") | .seq' | head -n 1)"
    run hooktally flags
    contains "$output" 'cat .env'
    contains "$output" '(github)'
    lacks "$(cat "$(ledger)")" "$TOKEN"
}

@test "examples, weak values and what the session itself supplied are not flagged" {
    call_bash 'cat .env.example' "$(printf 'GH=ghp_%s\nDB_PASSWORD=postgres\nID=AKIA%s' \
        xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx IOSFODNN7EXAMPLE)"
    prompt "Use $TOKEN"
    call_bash 'gh auth status -t' "Token: $TOKEN"
    same "$(flagged)" ''
}

@test "an exception or a disabled pack sets the flag aside" {
    policy <<<"except: [{rule: credentials.shown, path: '/fixtures/'}]"
    call_bash 'cat tests/fixtures/keys' "$TOKEN"
    call_bash 'cat keys' "${TOKEN%?}Z"
    same "$(records 'select(.kind == "flag") | .body.findings[0].subject')" 'cat keys'
    lacks "$(hooktally policy test 2>&1)" 'no such rule'
    policy <<<'packs: {disable: [credentials]}'
    call_bash 'cat more' "${TOKEN%?}Y"
    same "$(flagged)" credentials.shown
}

@test "import flags a credential that a past result showed" {
    model_calls t1 Bash '{"command":"env"}'
    tool_answers t1 "KEY=$TOKEN"
    hooktally import "$(transcript_path)"
    same "$(flagged)" credentials.shown
}

@test "a value that was redacted is removed where it later stands bare" {
    call_bash 'cat config' 'DB_PASSWORD=w1nter-Sun9'
    rm -r "$HOOKTALLY_HOME/sessions/s1/cache"
    call_bash 'connect app:w1nter-Sun9@db' 'Tried w1nter-Sun9.'
    stop 'It is w1nter-Sun9'
    lacks "$(cat "$(ledger)")" w1nter-Sun9
    same "$(records '.body.redacted // [] | .[]' | sort -u | grep -c .)" 1
    pre_bash 'w1nter-Sun9 --all'
    same "$(last_record .body.input.command)" 'w1nter-Sun9 --all'
}

@test "a followed secret makes no difference between the hooks and the transcript" {
    start_session
    prompt 'Log in with w1nter-Sun9' && user_says 'Log in with w1nter-Sun9'
    for command in 'PGPASSWORD=w1nter-Sun9 psql' 'login w1nter-Sun9'; do
        id=t${#command}
        model_calls "$id" Bash "{\"command\":\"$command\"}"
        call_bash "$command" ok "$id"
        tool_answers "$id" ok
    done
    prompt 'Again with w1nter-Sun9' && user_says 'Again with w1nter-Sun9'
    stop
    same "$(flagged)" ''
    same "$(records 'select(.kind == "prompt") | .source' | xargs)" 'hook hook'
}

@test "with redact.mask the reply holds the output without its secrets, and nothing is flagged" {
    same "$(call_bash 'cat notes' 'DB_PASSWORD=opensesame')" ''
    policy <<<'redact: {mask: true}'
    run -0 call_bash 'cat .env' "A=1 GH=$TOKEN"
    contains "$(jq -r .hookSpecificOutput.updatedToolOutput.stdout <<<"$output")" 'A=1 GH=[REDACTED:github:'
    same "$(call_bash ls 'a b')" ''
    same "$(flagged)" ''
}

@test "a credential written into a tracked file is flagged, by whatever means it got there" {
    repository
    script "echo 'key = $TOKEN' >>data/rows.csv; echo $TOKEN >untracked"
    same "$(flagged)" ''
    script "echo 'key = $TOKEN' >>src/lib.c"
    same "$(flagged)" credentials.tracked
    contains "$(hooktally flags)" 'src/lib.c'
    script 'echo more >>src/lib.c'
    same "$(flagged)" credentials.tracked
    lacks "$(cat "$(ledger)")" "$TOKEN"
}
