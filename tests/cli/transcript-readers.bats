#!/usr/bin/env bats
# What each host's less common transcript entries become.
load ../support/common
load ../support/transcript

# fates: for each result, its call, its status, and who refused it if it did not run.
fates() { records 'select(.kind == "result") | [.call, .status, (select(.ran == false) | .authority // "-")] | join(":")' | xargs; }
texts() { records 'select(.body.text) | "\(.origin // .event):\(.body.text)"' | paste -sd' '; }

# rollout TYPE PAYLOAD: adds a line to $SESSION's Codex rollout.
rollout() {
    printf '{"timestamp":"%s","type":"%s","payload":%s}\n' "${AT:-2026-01-02T03:04:05Z}" "$1" "$2" \
        >>"rollout-$SESSION.jsonl"
}
codex_starts() { rollout session_meta "{\"id\":\"$SESSION\",\"cwd\":\"/p\"${1:+,$1}}"; }
codex_says() { rollout response_item "{\"type\":\"message\",\"role\":\"assistant\",\"content\":[{\"text\":\"$1\"}]}"; }
# codex_calls ID MEMBERS OUTPUT
codex_calls() {
    rollout response_item "{\"type\":\"function_call\",\"call_id\":\"$1\",$2}"
    rollout response_item "{\"type\":\"function_call_output\",\"call_id\":\"$1\",\"output\":$3}"
}

@test "Claude Code: only what the user typed is the user's" {
    entry user '"message":{"content":[{"type":"text","text":"<ide_selection>x"},{"type":"text","text":"typed"}]}'
    entry user '"origin":{"kind":"task-notification"},"message":{"content":"done"}'
    user_says '<teammate-message from=a>hi'
    entry attachment '"attachment":{"type":"queued_command","prompt":"queued"}'
    entry attachment '"attachment":{"type":"nested_memory","content":"remember"}'
    entry attachment '"attachment":{"type":"skill_listing","content":"skills"}'
    entry user '"isCompactSummary":true,"message":{"content":"so far"}'
    hooktally import "$HOME/s1.jsonl"
    same "$(texts)" \
        'context:<ide_selection>x human:typed notification:done agent:<teammate-message from=a>hi human:queued context:remember summary:so far'
}

@test "Claude Code: an image is its digest, and a block of a new kind is kept and counted" {
    entry user '"message":{"content":[{"type":"image","source":{"media_type":"image/png","data":"QUJD"}},{"type":"hologram"}]}'
    run -0 hooktally import "$HOME/s1.jsonl"
    contains "$output" 'Kept as found: 1 entry'
    same "$(records 'select(.event == "context") | .body.text | fromjson | .source.data.sha256')" \
        "$(printf QUJD | sha256sum | cut -c1-64)"
    same "$(records 'select(.event == "unknown") | .body.payload')" '{"type":"hologram"}'
}

@test "Codex: refusals, exit codes, MCP tools and searches" {
    codex_starts
    local shell='"name":"shell","arguments":"{\"command\":[\"bash\",\"-lc\",\"ls\"]}"'
    codex_calls c1 "$shell" '"Command blocked by PreToolUse hook: no"'
    codex_calls c2 "$shell" '"exec command rejected by user"'
    codex_calls c3 "$shell" '"{\"output\":\"\",\"metadata\":{\"exit_code\":2}}"'
    codex_calls c4 '"name":"find","namespace":"mcp__docs__","arguments":"{}"' '[{"text":"a"},{"text":"b"}]'
    rollout response_item '{"type":"web_search_call","call_id":"c5","status":"completed","action":{"query":"q"}}'
    hooktally import .
    same "$(fates)" 'c1:error:hook c2:error:user c3:error c4:ok c5:ok'
    same "$(records 'select(.kind == "call") | .tool' | uniq | xargs)" 'Bash mcp__docs__find WebSearch'
    same "$(records 'select(.kind == "result" and .call == "c4") | .body.output')" $'a\nb'
}

@test "Codex: a script's patch is judged file by file, and import names what it would have stopped" {
    policy <<<'{version: 1, rules: [{id: no-drop, tool: Write, input: {content: DROP}, action: deny, reason: No.}]}'
    codex_starts
    rollout event_msg '{"type":"item_completed","item":{"type":"FileChange","id":"c1","status":"completed","changes":{"/p/a.txt":{"type":"update","unified_diff":"-a\n+b\n"},"/p/b.sql":{"type":"add","content":"DROP\n"}}}}'
    run -0 hooktally import --json .
    same "$(jq -c 'select(.kind == "call") | [.call, .tool, .decision, .rules]' <<<"$output")" '["c1","Edit","deny",["no-drop"]]'
    same "$(records 'select(.kind == "call") | .body.input.patch')" \
        $'*** Begin Patch\n*** Update File: /p/a.txt\n-a\n+b\n*** Add File: /p/b.sql\n+DROP\n*** End Patch'
}

@test "Codex: a fork inherits its parent's records up to the time of the fork" {
    codex_starts
    codex_says before
    AT=2026-01-04T00:00:00Z codex_says after
    SESSION=fork AT=2026-01-03T00:00:00Z codex_starts '"forked_from_id":"s1"'
    hooktally import .
    same "$(SESSION=fork records 'select(.kind == "fork") | "\(.parent):\(.parent_seq)"')" \
        "s1:$(records 'select(.body.text == "before") | .seq')"
}

@test "Codex: a sub-agent that names only its parent sub-agent joins the root session" {
    codex_starts
    SESSION=a codex_starts '"parent_thread_id":"s1"'
    SESSION=b codex_starts '"parent_thread_id":"a"'
    hooktally import .
    same "$(ls "$HOOKTALLY_HOME/sessions")" s1
    same "$(records 'select(.event == "link") | "\(.agent)<\(.parent)"' | sort | xargs)" 'a<main b<a'
}

@test "Gemini: thoughts, notices, and who refused a call" {
    failed() { printf '{"id":"%s","name":"glob","status":"error","result":[{"functionResponse":{"response":{"error":"%s"}}}]}' "$@"; }
    mkdir -p g/chats
    echo /work/app >g/.project_root
    cat >g/chats/session.jsonl <<EOT
{"sessionId":"s1","projectHash":"0"}
{"id":"m1","type":"gemini","content":"","thoughts":[{"subject":"Plan"}],"toolCalls":[$(failed c1 'Tool execution blocked: no'),$(failed c2 'Tool execution denied by policy'),$(failed c3 'User denied it'),$(failed c4 ENOENT)]}
{"id":"m2","type":"warning","content":"quota"}
EOT
    hooktally import g
    same "$(fates)" 'c1:error:hook c2:error:rule c3:error:user c4:error'
    same "$(texts) $(records 'select(.seq == 1) | .body.cwd')" 'reasoning:Plan context:quota /work/app'
}

@test "Copilot: reasoning, a summary, and who refused a call" {
    failed() { printf '{"type":"tool.execution_complete","data":{"toolCallId":"%s","error":{"code":"%s","message":"%s"}}}\n' "$@"; }
    {
        echo '{"type":"session.start","data":{"sessionId":"s1"}}'
        echo '{"type":"assistant.reasoning","data":{"content":"Hm"}}'
        failed c1 denied 'Denied by preToolUse hook' c2 rejected No c3 denied No c4 failure Broke
        echo '{"type":"session.compaction_complete","data":{"summaryContent":"so far"}}'
    } >events.jsonl
    hooktally import events.jsonl
    same "$(fates)" 'c1:error:hook c2:error:user c3:error:host c4:error'
    same "$(texts)" 'reasoning:Hm summary:so far'
}

@test "a fork has seen what its parent saw before the fork, even with the caches gone" {
    ran_bash t1 ls early.txt
    sed 's/"sessionId":"s1"/"sessionId":"s2"/' "$HOME/s1.jsonl" >"$HOME/s2.jsonl"
    ran_bash t2 'ls -a' late.txt
    hooktally import "$HOME/s1.jsonl"
    find "$HOOKTALLY_HOME" -name cache -prune -exec rm -r {} +
    SESSION=s2
    for name in early late; do
        model_calls "$name" Read "{\"file_path\":\"$name.txt\"}"
        tool_answers "$name" '' true
    done
    hooktally import "$HOME/s2.jsonl"
    same "$(records 'select(.kind == "call") | .body.arguments.file_path.kind' | xargs)" 'observed assumed'
}

@test "a call that the host says it rewrote is flagged, once" {
    start_session
    pre_bash ls t1
    model_calls t1 Bash '{"command":"ls"}'
    tool_answers t1 ok false '"executedInput":{"command":"ls -a"}'
    stop
    end_session
    same "$(flag_rules)" transcript.input-changed
}

@test "the rules that would have stopped most come first, denials before the rest" {
    policy <<<'{version: 1, rules: [{id: once, command: ^a, action: deny, reason: No.},
        {id: twice, command: ^b, action: deny, reason: No.}, {id: noted, path: c, action: flag, reason: Hm.}]}'
    for n in 1 2 3; do model_calls "r$n" Read '{"file_path":"c.txt"}'; done
    ran_bash t1 a && ran_bash t2 b && ran_bash t3 b
    run -0 hooktally import "$HOME/s1.jsonl"
    same "$(awk '$1 ~ /^(denied|flagged)$/ { print $2, $3 }' <<<"$output" | xargs)" 'twice 2 once 1 noted 3'
    contains "$output" 'Read c.txt'
}

# codex_runs ID SCRIPT
codex_runs() {
    rollout response_item "{\"type\":\"custom_tool_call\",\"name\":\"exec\",\"call_id\":\"$1\",\"input\":$(json_text "$2")}"
    rollout response_item "{\"type\":\"custom_tool_call_output\",\"call_id\":\"$1\",\"output\":\"Script completed\"}"
}
inner_calls() { records 'select(.kind == "call") | "\(.call) \(.tool) \(.decision) \(.body.input | .command // .file_path // "-")"'; }

@test "Codex: the commands and patches in a script are judged as calls" {
    codex_starts
    codex_runs c1 'const r = await tools.exec_command({cmd:"git reset --hard"}); text(r.output);'
    codex_runs c2 "$(
        cat <<'EOF'
// tools.exec_command({cmd: "in a comment"})
const note = 'tools.exec_command({cmd: "in a string"})', quote = /["']/;
const folder = "build";
const patch = "*** Begin Patch\n*** Add File: a.txt\n+x\n*** End Patch";
await Promise.all([tools.exec_command({ cmd: `ls ${folder} ` + '\x41', yield_time_ms: 5 }), tools.apply_patch(patch)]);
for (const cmd of ["pwd", ["echo", "a"].join(" ")]) await tools.exec_command({cmd, workdir: "/p/src"});
EOF
    )"
    codex_runs c3 'await tools.exec_command({cmd: choose()}); [{cmd: "id"}].map(async (each) => tools.exec_command(each))'
    hooktally import rollout-s1.jsonl
    same "$(inner_calls)" "$(
        cat <<'EOF'
c1 Bash deny git reset --hard
c2.1 Bash pass ls build A
c2.2 Write pass a.txt
c2.3 Bash pass pwd
c2 Bash pass echo a
c3.2 Bash pass id
c3 exec pass -
EOF
    )"
    same "$(fates)" 'c1:ok c2:ok c3:ok'
    contains "$(hooktally import rollout-s1.jsonl)" 'Nothing new'
}

@test "Codex: a script is not read where the rollout lists the calls that it made" {
    codex_starts '"history_mode":"paginated"'
    codex_runs c1 'await tools.exec_command({cmd:"ls"})'
    rollout event_msg '{"type":"item_completed","item":{"type":"CommandExecution","id":"exec-1","command":["ls"],"status":"completed"}}'
    hooktally import rollout-s1.jsonl
    same "$(inner_calls)" $'c1 exec pass -\nexec-1 Bash pass ls'
}
