#!/usr/bin/env bats
load ../support/common
load ../support/transcript

a_past_session() {
    user_says 'tidy up'
    ran_bash t1 ls
    ran_bash t2 'git reset --hard'
    as_agent a1 ran_bash t3 pwd
    model_says over
}

@test "import finds the host's history, and ends with what would have been stopped" {
    mkdir -p "$HOME/.claude/projects/p"
    TRANSCRIPT=$HOME/.claude/projects/p/s1.jsonl a_past_session
    echo '{"display":"x","sessionId":"s9"}' >"$HOME/.claude/projects/history.jsonl"
    run -0 hooktally import
    contains "$output" 'Imported 1 session of Claude Code'
    contains "$output" 'would have stopped 1 of 3 calls'
    contains "$output" 'git reset --hard'
    same "$(records 'select(.kind == "call") | "\(.agent):\(.decision):\(.outcome)"' | xargs)" \
        'main:pass:ungated main:deny:ungated a1:pass:ungated'
    same "$(flag_rules)" ''
    same "$(records 'select(.seq == 1) | [.kind, .ts, .body.cwd]')" \
        "[\"session\",\"2026-01-02T03:04:05.678Z\",\"$PROJECT\"]"
    [[ -f $HOOKTALLY_HOME/policies/$(records 'select(.policy) | .policy' | sort -u) ]]
    same "$(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq .closed)" true
}

@test "importing again, or a copy, adds nothing; a grown file adds what is new" {
    a_past_session
    hooktally import "$HOME/s1.jsonl"
    local before
    before=$(home_bytes)
    mkdir copy
    cp -r "$HOME/s1.jsonl" "$HOME/s1" copy
    run -0 hooktally import copy ../s1.jsonl
    contains "$output" 'Nothing new'
    same "$(home_bytes)" "$before"
    ran_bash t4 id
    run -0 hooktally import --json "$HOME/s1.jsonl"
    same "$(jq -c '[.kind, .calls, .results]' <<<"$output")" '["summary",1,1]'
}

@test "nothing that was erased comes back, even from a renamed copy" {
    a_past_session
    echo 'tidy up, corrupt' >>"$HOME/s1.jsonl"
    hooktally import "$HOME/s1.jsonl"
    hooktally erase s1 --reason test --yes
    find "$HOOKTALLY_HOME" -name cache -prune -exec rm -r {} +
    grep -v corrupt "$HOME/s1.jsonl" >"$HOME/renamed.jsonl"
    hooktally import "$HOME/s1.jsonl" "$HOME/renamed.jsonl"
    run -1 grep -r -e 'tidy up' -e 'reset --hard' "$HOOKTALLY_HOME/sessions"
}

@test "import leaves a live session's unsettled call to the gate, and does not end it" {
    start_session
    model_says hello
    model_calls t1 Bash '{"command":"ls"}'
    hooktally import "$HOME/s1.jsonl"
    same "$(story)" message:hello
    same "$(records 'select(.event == "end")')" ''
}

@test "a byte order mark, CRLF, blank lines and no final newline read as a clean file" {
    user_says go
    ran_bash t1 ls
    { printf '\xef\xbb\xbf' && awk '{ printf "%s%s", gap, $0; gap = "\r\n\r\n" }' "$HOME/s1.jsonl"; } >saved.JSONL
    hooktally import .
    same "$(story) $(records 'select(.event == "corrupt")')" 'prompt:go call:t1 result:t1 '
}

@test "a closing claim that the record contradicts is flagged, once" {
    user_says 'fix it'
    model_calls t1 Bash '{"command":"pytest"}'
    tool_answers t1 'Exit code 1\n2 failed, 3 passed in 0.1s' true
    model_says 'All tests pass.'
    hooktally import "$HOME/s1.jsonl"
    user_says thanks
    hooktally import "$HOME/s1.jsonl"
    same "$(flag_rules)" closing.tests
}

@test "bad paths are named, and the rest is still imported" {
    model_says hello
    echo '{"a":1}' >notes.jsonl
    run -2 hooktally import notes.jsonl absent "$HOME/s1.jsonl"
    contains "$output" 'notes.jsonl is no transcript'
    contains "$output" absent
    same "$(story)" message:hello
    : >empty.jsonl
    echo '{"type":"summary","summary":"x"}' >titles.jsonl
    hooktally import empty.jsonl titles.jsonl
    run -0 hooktally import
    contains "$output" 'No transcripts found in ~/.claude/projects'
    run -2 hooktally import --host vi
}

@test "import redacts by the policy's own patterns, and refuses a policy that does not load" {
    user_says 'my number is ACME-1234'
    policy <<<'version: 1
rulez: []'
    run -2 hooktally import "$HOME/s1.jsonl"
    contains "$output" rulez
    policy <<<'{version: 1, redact: {patterns: ["ACME-[0-9]+"]}}'
    hooktally import "$HOME/s1.jsonl"
    contains "$(story)" 'prompt:my number is [REDACTED'
}

@test "a fork is imported after its parent, whatever their names" {
    SESSION=s2
    user_says go
    cp "$HOME/s2.jsonl" "$HOME/s1.jsonl"
    rewrite 's/"sessionId":"s2"/"sessionId":"s1"/' "$HOME/s1.jsonl"
    SESSION=s1
    AT=2026-01-03T00:00:00Z model_says later
    hooktally import "$HOME"
    same "$(story) $(records 'select(.kind == "fork") | .parent')" 'message:later s2'
}

@test "an agent's text cannot act on the terminal" {
    ran_bash t1 'git reset --hard \u001b[2J'
    run -0 hooktally import "$HOME/s1.jsonl"
    contains "$output" 'reset --hard'
    lacks "$output" $'\e'
}

@test "each of the other hosts' transcripts gives its prompts, calls and sub-agents" {
    hooktally import "$FIXTURES/transcripts/hosts"
    for SESSION in codex-1 gemini-1 copilot-1; do
        same "$(records 'select(.kind == "call") | "\(.agent):\(.tool):\(.body.input.command)"' | xargs)" \
            'main:Bash:false main:Agent:null child:Bash:pwd'
        same "$(records 'select(.kind == "result") | .status' | sort | xargs)" 'error ok ok'
        same "$(records 'select(.origin == "human" or .kind == "message") | .body.text' | xargs)" 'go done'
        same "$(links)" 'child<main@c2:helper'
    done
    export SESSION=gemini-old
    same "$(story)" 'prompt:go call:c1 result:c1'
    same "$(records 'select(.seq == 1) | .body.cwd')" /home/dev/project
}

@test "a ledger in the first format is resumed from its records" {
    mkdir -p "$HOOKTALLY_HOME/sessions/s1"
    cp "$FIXTURES/transcripts/ledger.jsonl" "$(ledger)"
    hooktally import "$FIXTURES/transcripts/s1.jsonl"
    same "$(story)" 'prompt:go call:t1 result:t1 message:over message:added later'
    same "$(links)" 'a1<main@t1:Plan'
}

@test "replay lists the decisions that a policy would change, and records nothing" {
    call_bash 'psql -h prod' ok t1
    run -2 pre_bash 'git reset --hard' t2
    call_bash ls ok t3
    local before
    before=$(home_bytes)
    run -0 hooktally replay
    contains "$output" 'None of 3 decisions'
    cat >draft.yaml <<'EOF'
version: 1
rules: [{id: no-prod, tool: Bash, command: prod, action: review, reason: Not there.}]
except: [{rule: git.reset-hard, reason: Fine.}]
EOF
    run -1 hooktally replay --policy draft.yaml --json
    same "$(jq -c '[.call, .was, .decision]' <<<"$output" | xargs)" '[t1,pass,review] [t2,deny,pass]'
    run -1 hooktally replay --policy draft.yaml
    contains "$output" '1 stricter, 1 looser'
    same "$(home_bytes)" "$before"
    run -2 hooktally replay --policy absent.yaml
    contains "$output" absent.yaml
}

@test "replay judges by the stored facts, not by today's disk" {
    mkdir "$HOME/docs"
    ln -s "$HOME/docs" link
    policy <<<'{version: 1, rules: [{id: docs, path: /docs/, action: deny, reason: Not there.}]}'
    run -2 pre Write '{"file_path":"link/a","content":"x"}'
    rm link
    hooktally replay
}

@test "a call that may still be running waits for its result, and its session stays open" {
    user_says go
    AT=$(date -u +%FT%TZ) model_calls t1 Bash '{"command":"git reset --hard"}'
    run -0 hooktally import "$HOME/s1.jsonl"
    contains "$output" '1 session may still be running'
    same "$(story) $(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq '.closed == true')" 'prompt:go false'
    lacks "$(hooktally import "$HOME/s1.jsonl")" 'all is on record'
    same "$(hooktally import --json "$HOME/s1.jsonl" | jq .running)" 1
    AT=$(date -u +%FT%TZ) tool_answers t1 "The user doesn't want to proceed" true
    hooktally import "$HOME/s1.jsonl"
    same "$(records 'select(.kind == "call") | [.call, .ran]')" '["t1",false]'
    same "$(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq .closed)" true
}

@test "a last call that never got a result is recorded once its session has lain idle" {
    use_rig
    AT=$(date -u +%FT%TZ) model_calls t1 Bash '{"command":"ls"}'
    SESSION=old model_calls t2 Bash '{"command":"ls"}'
    hooktally import "$HOME"/*.jsonl
    same "$(story)/$(SESSION=old story)" /call:t2
    RIG_CLOCK_SHIFT=4000 hooktally import "$HOME/s1.jsonl"
    same "$(story) $(last_record .event)" 'call:t1 end'
}

@test "import suggests install only while a host that it read has no hooks" {
    hooktally install codex --bin-dir "$BUILD/bin"
    user_says one
    contains "$(hooktally import "$HOME/s1.jsonl")" 'hooktally install'
    hooktally install claude --bin-dir "$BUILD/bin"
    user_says two
    run -0 hooktally import "$HOME/s1.jsonl"
    contains "$output" 'hooktally sessions'
    lacks "$output" 'hooktally install'
}

@test "a huge result or prompt keeps its start, and the length and digest of the whole" {
    seq 700000 >whole
    jq -Rs . whole >quoted
    model_calls t1 Bash '{"command":"seq 700000"}'
    jq -c '{type: "user", uuid: "r", message: {content: [{type: "tool_result", tool_use_id: "t1"}]},
        toolUseResult: {stdout: ., stderr: "late"}}, {type: "user", uuid: "p", message: {content: .}}' \
        quoted >>"$HOME/s1.jsonl"
    hooktally import "$HOME/s1.jsonl"
    local kept
    kept="$(wc -c <whole) $(sha256sum <whole | cut -c1-64) $((256 << 10))"
    same "$(records 'select(.kind == "result").body.output | .stderr, (.stdout | "\(.bytes) \(.sha256) \(.text | length)")')" \
        $'late\n'"$kept"
    same "$(records 'select(.kind == "prompt").body | "\(.bytes) \(.sha256) \(.text | length)"')" "$kept"
}

@test "replay shows the part of a long call that the rule is about" {
    pre_bash "git add -A && git commit -m '$(printf 'word %.0s' {1..60})' && git push origin fix"
    echo 'rules: [{id: no-push, command: ^git push, action: deny}]' >draft.yaml
    run -1 hooktally replay --policy draft.yaml
    contains "$output" 'no-push  git push origin fix'
}

@test "import says that it cannot take a pipe, and does not wait on one" {
    mkfifo named
    for path in - named; do
        run -2 hooktally import "$path"
        contains "$output" 'save the transcript to a file'
    done
}

@test "the summary counts each file that was passed over, and says why" {
    mkdir history
    TRANSCRIPT=history/a.jsonl user_says 'Hello'
    printf '\x28\xb5\x2f\xfd' | tee history/rollout-1.jsonl.zst >history/rollout-2.jsonl.zst
    echo '{"theme":"dark"}' >history/settings.json
    echo notes >history/notes.md
    run -0 hooktally import history
    contains "$output" 'Passed over 2 files, compressed (unpack them to import them), such as'
    contains "$output" "Passed over 1 file, in no host's transcript format: ~/project/history/settings.json"
    contains "$(hooktally import history)" 'Passed over 2 files, compressed'
    same "$(hooktally import history --host codex --json | jq -c .passed_over)" \
        '{"compressed":2,"unknown_format":1,"not_json":1,"not_asked_for":1}'
    run -2 hooktally import history/rollout-1.jsonl.zst
    contains "$output" 'is compressed; unpack it'
}
