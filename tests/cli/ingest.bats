#!/usr/bin/env bats
# Ingest from the hooks: every entry once, under the right agent, held against the gate's record.
load ../support/common
load ../support/transcript

@test "a turn that hooks and transcript both saw is recorded once" {
    start_session
    prompt go
    call_bash ls a.txt t1
    user_says go
    model_block '{"type":"thinking","thinking":"hm"}'
    model_calls t1 Bash '{"command":"ls"}'
    tool_answers t1 a.txt false '"permissionDecision":{"decision":"accept","source":"user_temporary"}'
    model_says over
    stop
    stop
    prompt go
    user_says go
    end_session
    same "$(story)" 'prompt:go call:t1 result:t1 message:hm message:over prompt:go'
    same "$(records 'select(.authority) | [.call, .authority]')" '["t1","user"]'
    same "$(flag_rules)" ''
    hooktally verify
}

@test "a prompt that reaches the transcript before its hook is recorded once" {
    start_session
    user_says '<command-name>/fix</command-name><command-args>the bug</command-args>'
    prompt '/fix the bug'
    stop
    same "$(story)" 'prompt:/fix the bug'
}

@test "a missing transcript and half a line are waited for" {
    stop
    model_says first
    TRANSCRIPT=$HOME/line model_says second
    head -c 40 "$HOME/line" >>"$(transcript_path)"
    stop
    same "$(story)" 'message:first'
    tail -c +41 "$HOME/line" >>"$(transcript_path)"
    stop
    same "$(story)" 'message:first message:second'
    same "$(records 'select(.event == "corrupt")')" ''
}

@test "a call is left to the gate until it is settled" {
    start_session
    REPLY_ID=m model_calls t1 Bash '{"command":"ls"}'
    REPLY_ID=m model_calls t2 Bash '{"command":"pwd"}'
    stop
    same "$(story)" ''
    pre_bash ls t1
    tool_answers t1 ok
    stop
    same "$(story)" 'call:t1'
    end_session
    same "$(records 'select(.kind == "call") | .outcome' | xargs)" 'passed ungated'
    same "$(story)" 'call:t1 call:t2 result:t1'
    same "$(flag_rules)" ''
}

@test "a hook's result that comes after the transcript's is not a second result" {
    pre_bash ls t1
    ran_bash t1 ls
    stop
    post Bash '{"command":"ls"}' '{"stdout":"ok"}' t1
    same "$(story)" 'call:t1 result:t1'
}

@test "corrupt, glued, repeated and unknown lines do not stop ingest" {
    model_says one
    entry assistant '"message":{"content":"one"}' && rewrite "\$s/s1-2/s1-1/" "$(transcript_path)"
    printf 'not json\n\n[1]\n{"type":"new-fangled","x":1}{"type":"mode"}\n{"type":"assistant","uu' \
        >>"$(transcript_path)"
    model_says two
    stop
    same "$(story)" 'message:one message:two'
    same "$(records 'select(.event == "corrupt") | .body.text' | tr '\n' '|')" \
        'not json|[1]|{"type":"assistant","uu|'
    same "$(records 'select(.event == "unknown") | .body.payload')" '{"type":"new-fangled","x":1}'
}

@test "bookkeeping is kept as digest and length" {
    entry progress '"data":{"type":"bash_progress","output":"BULK"}'
    entry file-history-snapshot '"snapshot":"BULK"'
    model_calls t1 Edit '{"file_path":"a"}'
    tool_answers t1 ok false '"toolUseResult":{"originalFile":"BULK BULK"}'
    stop
    lacks "$(<"$(ledger)")" BULK
    same "$(story)" 'call:t1 result:t1'
    same "$(records 'select(.event == "span") | "\(.body.sha256)  -"')" "$(sha256sum <"$(transcript_path)")"
}

@test "a sub-agent's call in a progress entry is recorded once, also when its own file comes later" {
    local lines=('{"type":"assistant","uuid":"n1","message":{"content":[{"type":"tool_use","id":"t9","name":"Bash","input":{"command":"ls"}}]}}'
        '{"type":"user","uuid":"n2","message":{"content":[{"type":"tool_result","tool_use_id":"t9","content":"a"}]}}'
        '{"type":"assistant","uuid":"n3","message":{"content":[{"type":"text","text":"Done."}]}}')
    user_says 'Look.'
    for line in "${lines[@]}"; do
        entry progress "\"parentToolUseID\":\"t0\",\"data\":{\"type\":\"agent_progress\",\"agentId\":\"a1\",\"message\":$line}"
    done
    of_agent() { records 'select(.agent == "a1" and (.kind | IN("call", "result", "message"))) | .kind' | xargs; }
    hooktally import "$(transcript_path)"
    same "$(of_agent)" 'call result message'
    mkdir -p "$HOME/s1/subagents"
    printf '%s\n' "${lines[@]}" | jq -c '. + {sessionId: "s1", agentId: "a1", isSidechain: true}' >"$HOME/s1/subagents/agent-a1.jsonl"
    same "$(hooktally import "$(transcript_path)" --json | jq .files)" 2
    same "$(of_agent)" 'call result message'
}

@test "a transcript that shrank or changed is flagged once, and nothing is repeated" {
    model_says one
    model_says two
    stop
    rewrite "\$d" "$(transcript_path)"
    stop
    stop
    same "$(flag_rules)" transcript.shrank
    rewrite s/one/uno/ "$(transcript_path)"
    model_says three
    stop
    stop
    same "$(flag_rules)" 'transcript.shrank transcript.changed'
    same "$(story)" 'message:one message:two message:three'
}

@test "a change deep inside a long transcript is found at the session's end" {
    local padding
    printf -v padding '%100000s' x
    entry mode "\"a\":\"$padding\",\"b\":\"before\",\"c\":\"$padding\""
    stop
    printf after! | dd of="$(transcript_path)" bs=1 conv=notrunc status=none \
        seek="$(grep -bo before "$(transcript_path)" | cut -d: -f1)"
    model_says more
    stop
    end_session
    same "$(flag_rules)" transcript.changed
}

@test "a backlog with a line of many megabytes is worked off detached" {
    model_says first
    { printf '{"type":"mode","x":"' && head -c 6000000 /dev/zero | tr '\0' x && echo '"}'; } \
        >>"$(transcript_path)"
    model_says last
    stop
    eventually grep -q '"text":"last"' "$(ledger)"
    same "$(records 'select(.event == "stop" or .kind == "message") | .event' | xargs)" 'stop text text'
}

@test "a side file is kept, but only from the session's own folder" {
    mkdir -p "$HOME/s1/tool-results"
    echo whole output >"$HOME/s1/tool-results/big.txt"
    echo private >"$HOME/other.txt"
    ln -s "$HOME/other.txt" "$HOME/s1/tool-results/link.txt"
    for file in s1/tool-results/big.txt s1/tool-results/link.txt other.txt; do
        tool_answers "$file" preview false "\"toolUseResult\":{\"persistedOutputPath\":\"$HOME/$file\"}"
    done
    stop
    same "$(records 'select(.event == "spill") | .body.text')" 'whole output'
}

@test "sub-agents are read from their own files, with type, parent and spawning call" {
    start_session
    pre Agent '{"subagent_type":"Plan"}' t1
    AGENT=a1 pre Agent '{}' t2
    as_agent a1 user_says task
    as_agent a2 ran_bash t3 ls
    echo '{"agentType":"Plan","toolUseId":"t1"}' >"$HOME/s1/subagents/agent-a1.meta.json"
    echo '{"agentType":"Explore","toolUseId":"t2"}' >"$HOME/s1/subagents/agent-a2.meta.json"
    AGENT=a1 payload SubagentStop | hooktally-subagent
    as_agent a1 model_says revived
    stop
    same "$(links)" 'a1<main@t1:Plan a2<a1@t2:Explore'
    same "$(records 'select(.entry) | "\(.agent):\(.origin // .kind):\(.basis)"' | xargs)" \
        'a1:agent:entry a2:call:entry a2:result:entry a1:message:entry'
}

@test "a sub-agent's file beside the session's is found through the call's result" {
    model_calls t1 Task '{"subagent_type":"Plan"}'
    tool_answers t1 report false '"toolUseResult":{"agentId":"a1"}'
    TRANSCRIPT=$HOME/agent-a1.jsonl ran_bash t2 ls
    stop
    same "$(story)" 'call:t1 call:t2 result:t2 result:t1'
    same "$(links) $(records 'select(.call == "t2") | .agent' | xargs)" 'a1<main@t1:Plan a1 a1'
}

@test "inline sub-agents are told apart by their chains, and a broken chain is unknown" {
    REPLY_ID=m model_calls t1 Task '{"prompt":"one"}'
    REPLY_ID=m model_calls t2 Task '{"prompt":"two"}'
    EXTRA='"isSidechain":true,"parentUuid":null' user_says two
    EXTRA='"isSidechain":true,"parentUuid":null' user_says one
    EXTRA='"isSidechain":true,"parentUuid":"s1-3"' entry system '"content":"x"'
    tool_answers t1 a
    tool_answers t2 b
    stop
    EXTRA='"isSidechain":true,"parentUuid":"s1-5"' model_says second
    EXTRA='"isSidechain":true,"parentUuid":"lost"' model_says stray
    stop
    same "$(links)" 's1-3<main@t2:null s1-4<main@t1:null'
    same "$(records 'select(.kind == "message") | .agent' | xargs)" 's1-3 unknown'
}

@test "a fork refers to its parent's history, even once the caches are gone" {
    start_session
    user_says go
    call_bash ls ok t1
    ran_bash t1 ls
    end_session
    local inherited
    inherited=$(records 'select(.kind == "prompt") | .seq')
    find "$HOOKTALLY_HOME" -name cache -prune -exec rm -r {} +
    for SESSION in s2 s3; do
        cp "$HOME/s$((${SESSION#s} - 1)).jsonl" "$(transcript_path)"
        payload SessionStart '"source":"fork"' | hooktally-session
        model_says "in $SESSION"
        stop
        same "$(story)" "message:in $SESSION"
    done
    same "$(records 'select(.kind == "fork") | [.parent, .entries]')" '["s2",4]'
    SESSION=s2
    same "$(records 'select(.kind == "fork") | [.parent, .parent_seq]')" "[\"s1\",$inherited]"
}

@test "a call that ran without the gate is flagged; one that the host rejected is not" {
    start_session
    ran_bash t1 'git reset --hard'
    model_calls t2 Bash '{"comand":"ls"}'
    tool_answers t2 '<tool_use_error>InputValidationError</tool_use_error>' true
    stop
    stop
    same "$(records 'select(.kind == "flag") | [.call, .rules[0]]')" '["t1","transcript.ungated"]'
    same "$(records 'select(.kind == "call") | [.outcome, .decision, .ran]' | xargs)" \
        '[ungated,deny,null] [ungated,pass,false]'
}

@test "history from before the hooks were installed raises no flag" {
    ran_bash t1 ls
    payload SessionStart '"source":"resume"' | hooktally-session
    stop
    same "$(flag_rules)" ''
    AT=$(time_in 60) ran_bash t2 ls
    stop
    same "$(flag_rules)" transcript.ungated
}

@test "a call that ran though blocked is flagged" {
    run -2 pre_bash 'git reset --hard' t1
    run -2 pre_bash 'git reset --hard' t2
    run -2 pre_bash 'git reset --hard' t3
    model_calls t1 Bash '{"command":"git reset --hard"}'
    tool_answers t1 'PreToolUse:Bash hook error: no' true
    ran_bash t2 'git reset --hard'
    ran_bash t3 'git reset --hard'
    post Bash '{"command":"git reset --hard"}' '{"stdout":""}' t3
    stop
    same "$(records 'select(.kind == "flag") | "\(.call):\(.rules[0])"' | xargs)" \
        't3:transcript.ran-blocked t2:transcript.ran-blocked'
}

@test "input that changed after the gate is flagged, but not the host's own tidying" {
    pre_bash ls t1
    post Bash '{"command":"ls; id"}' '{"stdout":""}' t1
    pre_bash ls t2
    ran_bash t2 'id; ls'
    pre_bash ls t3
    ran_bash t3 "cd $PROJECT && ls"
    pre Read "{\"file_path\":\"$PROJECT/a\"}" t4
    model_calls t4 Read '{"file_path":"sub/../a"}'
    pre SendMessage '{"to":"a","type":"message"}' t5
    post SendMessage '{"to":"a"}' '{}' t5
    stop
    same "$(records 'select(.kind == "flag") | "\(.call):\(.rules[0])"' | xargs)" \
        't1:transcript.input-changed t2:transcript.input-changed'
}

@test "where hooks get no call ids, calls are joined by their input, even one that the gate missed" {
    local start="{\"sessionId\":\"copilot-1\",\"timestamp\":1,\"cwd\":\"$PROJECT\""
    local ended='"toolResult":{"resultType":"success","textResultForLlm":""}'
    SESSION=copilot-1
    hooktally-pre --host copilot <<<"$start,\"toolName\":\"bash\",\"toolArgs\":{\"command\":\"false\"}}"
    hooktally-post --host copilot <<<"$start,\"toolName\":\"bash\",\"toolArgs\":{\"command\":\"pwd\"},$ended}"
    hooktally import "$FIXTURES/transcripts/hosts/copilot"
    same "$(records 'select(.kind == "call") | "\(.tool):\(.outcome)"' | xargs)" \
        'Bash:passed Agent:ungated Bash:ungated'
    same "$(records 'select(.kind == "result") | .call' | sort)" \
        "$(records 'select(.kind == "call") | .call' | sort)"
}

@test "a transcript that is no regular file is an error that does not block" {
    mkfifo "$(transcript_path)"
    run -1 stop
    contains "$output" s1.jsonl
    same "$(last_record .event)" stop
}
