#!/usr/bin/env bats
# Ingest against real transcripts, recorded hook traffic, and the hosts themselves.
load ../support/common
load ../support/hosts
load ../support/transcript

DATA=$SHARED/data/transcripts

all_records() { cat "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl; }

# Every call has one record and at most one result, in each session.
each_once() {
    same "$(all_records | jq -cs 'map(select(.kind | IN("call", "result"))) |
        group_by([.session, .kind, .call]) | map(select(length > 1)[0].call)')" '[]'
}

hooked_records() { grep -l '"source":"hook"' "$HOOKTALLY_HOME"/sessions/*/ledger.jsonl | xargs cat; }

# Only the host's own slash commands reach a transcript with no hook having seen them.
prompts_once() {
    [[ $1 != plugin ]] || return 0 # it registers no prompt hook
    same "$1 $(hooked_records | jq -r 'select(.origin == "human" and .source == "transcript") |
        .body.text | select(startswith("/") | not)')" "$1 "
}

ingest_flags() { all_records | jq -r 'select(.kind == "flag") | .rules[0] | select(startswith("transcript."))'; }

@test "each real transcript gives the calls, results and agents that it holds" {
    local file expected number=0
    while read -r file expected; do
        export HOOKTALLY_HOME=$HOME/$((++number))
        mkdir "$HOME/alone-$number"
        cp "$DATA/$file" "$HOME/alone-$number"
        hooktally import "$HOME/alone-$number" >/dev/null
        # Of what progress entries nest, the reference counts only the calls.
        same "$file $(all_records | jq -cs 'map(select(.basis == "progress").agent) as $nested |
            [(map(select(.kind == "call")), map(select(.kind == "result" and (.agent | IN($nested[]) | not))) | length),
            (map(select(.basis == "entry" and (.agent | IN($nested[]) | not)).agent, .body.spawned_agent // empty) | unique)]')" \
            "$file $expected"
    done < <(jq -r '.files | to_entries[] | .key as $file | .value | "\($file) \([.tool_use_ids +
        (.tool_use_ids_nested_in_progress // 0), .tool_result_ids, ((.agent_ids // []) + (.spawned_agent_ids // []) | unique)] | tojson)"' \
        "$DATA/expected.json")
    same "$number" 60
}

@test "all real transcripts together: each call once, lean, and nothing more the second time" {
    hooktally import "$DATA"
    local before calls
    before=$(home_bytes)
    calls=$(all_records | jq -r 'select(.kind == "call") | .call')
    # 42 calls are only in progress entries, which the reference's total leaves out.
    same "$(wc -l <<<"$calls") $(sort -u <<<"$calls" | wc -l)" \
        "$(jq -r '.totals.tool_use_ids_distinct + 42 | "\(.) \(.)"' "$DATA/expected.json")"
    same "$(all_records | jq -r 'select(.kind == "fork") | .session[:8] + "<" + .parent[:8]')" \
        'b4dcf65c<e1bc91d1'
    same "$(all_records | jq -c 'select(.agent == "unknown" or .event == "corrupt")')" ''
    same "$(ingest_flags)" ''
    hooktally import "$DATA"
    same "$(home_bytes)" "$before"
    hooktally replay
}

# Cuts a capture's file down to the lines that were on the disk when the hook ran.
lag_file() {
    [[ $1 == null || $2 == null || ! -e $CAPTURE/home/${1#/home/dev/.} ]] && return
    local file=$HOME/${1#/home/dev/}
    mkdir -p "${file%/*}"
    [[ -e $file && $(wc -c <"$file") -ge $2 ]] || head -c "$2" "$CAPTURE/home/${1#/home/dev/.}" >"$file"
    [[ ! -e $CAPTURE/home/${1#/home/dev/.} || $1 != */subagents/* ]] ||
        cp "$CAPTURE/home/$(dirname "${1#/home/dev/.}")"/*.meta.json "${file%/*}"
}

# replay_capture HOST NAME: sends its payloads to the hooks, then imports what they had not seen.
# One capture had two hooks registered, so a call's second payload is dropped.
replay_capture() {
    CAPTURE=$SHARED/hosts/out/$1/$2
    export HOME=$BATS_TEST_TMPDIR/$1-$2
    export HOOKTALLY_HOME=$HOME/state
    mkdir -p "$HOME/project"
    local hook path bytes agent_path agent_bytes event
    while read -r hook path bytes agent_path agent_bytes event; do
        lag_file "$path" "$bytes"
        lag_file "$agent_path" "$agent_bytes"
        "hooktally-$hook" --host "$1" <<<"${event//\/home\/dev\/./$HOME/.}" >/dev/null || same "$hook $?" 'pre 2'
    done < <(jq -rn --slurpfile events "$CAPTURE/events.jsonl" --slurpfile seen "$CAPTURE/observed.jsonl" '
        range($events | length) as $i | $events[$i] as $event | $seen[$i] |
        ({pre: "PreToolUse|BeforeTool|PreSkillShellCommand", stop: "Stop|StopFailure|Interrupt|AfterAgent",
          post: "PostToolUse(Failure)?|AfterTool|PermissionRequest", subagent: "Subagent(Start|Stop)",
          session: "Session(Start|End)|UserPromptSubmit|PreCompact|BeforeAgent"} | to_entries[] |
         .value as $names | select($event.hook_event_name // "" | test("^(\($names))$")) | .key) as $hook |
        "\($hook) \($event.transcript_path) \(.transcript_bytes) \($event.agent_transcript_path) \(.agent_transcript_bytes) \($event | tojson)"' |
        awk '$1 != "pre" || !/tool_use_id/ || !seen[substr($0, index($0, "{"))]++')
    cp -r "$CAPTURE/home/$1/." "$HOME/.$1"
    hooktally import >/dev/null
}

@test "Claude Code's captures, replayed with their lag, give one record a call and no false flag" {
    local folder name expected
    for folder in "$SHARED"/hosts/out/claude/*/; do
        name=$(basename "$folder")
        replay_capture claude "$name"
        each_once
        same "$name $(all_records | jq -r 'select(.kind == "call" and .event != "skill") | .call' | sort)" \
            "$name $({ find "$folder/home" -name '*.jsonl' -exec jq -r 'select(.type == "assistant") |
                .message.content[] | select(.type == "tool_use").id' {} + &&
                jq -r 'select(.hook_event_name == "PreToolUse").tool_use_id' "$folder/events.jsonl"; } | sort -u)"
        # In these, another hook really did rewrite calls, or the agent really did switch the hooks
        # off, by a call that we block.
        case $name in
        claim) expected='2 transcript.input-changed' ;;
        claim-default) expected='1 transcript.input-changed' ;;
        hooks-off) expected='1 transcript.ran-blocked 1 transcript.ungated' ;;
        other-gates) expected='1 transcript.ran-blocked' ;;
        *) expected= ;;
        esac
        same "$name: $(ingest_flags | uniq -c | xargs)" "$name: $expected"
        same "$name $(all_records | jq -c 'select(.agent == "unknown" or .parent == "unknown")')" "$name "
        prompts_once "$name"
    done
}

@test "the captures of Codex CLI and Gemini CLI do so too" {
    local capture expected
    for capture in {codex,gemini}/{basic,denied,subagent}; do
        replay_capture "${capture%/*}" "${capture#*/}"
        each_once
        expected=
        [[ $capture != codex/denied ]] || expected=transcript.input-changed # another hook's rewrite
        same "$capture $(ingest_flags)" "$capture $expected"
        same "$capture $(hooked_records | jq -c 'select(.outcome == "ungated" and .hookless != true and
            .ran != false)')" "$capture "
        prompts_once "$capture"
    done
}

@test "Claude Code: parallel sub-agents, resume, compaction and a fork" {
    hooktally install --host claude
    model <<<'{"main": [[{"agent": "a"}, {"agent": "b"}], "Both done."], "a": [{"bash": "echo a"}],
        "b": [{"bash": "echo b"}], "again": [{"bash": "echo again"}], "third": [{"bash": "echo third"}]}'
    run_host claude 'Do [[main]]'
    local parent=$SESSION
    run_host claude 'Do [[again]]' --resume "$parent"
    run_host claude /compact --resume "$parent"
    same "$(records 'select(.kind == "call") | .outcome' | xargs)" 'passed passed passed passed passed'
    same "$(records 'select(.event == "link") | "\(.parent):\(.body.type)"' | xargs)" \
        'main:general-purpose main:general-purpose'
    same "$(records 'select(.event == "link") | .call' | sort)" \
        "$(records 'select(.kind == "call" and .tool == "Agent") | .call' | sort)"
    same "$(records 'select(.kind == "prompt" and .agent == "main") | .body.text' | grep -c Do)" 2
    same "$(records 'select(.event == "summary") | .kind')" detail
    run_host claude 'Do [[third]]' --resume "$parent" --fork-session
    same "$(records 'select(.kind == "fork") | .parent')" "$parent"
    same "$(records 'select(.kind == "call" or .event == "summary") | .body.input.command')" 'echo third'
    each_once
    same "$(ingest_flags)" ''
    hooktally verify --require complete
}

@test "Codex CLI, Gemini CLI and Copilot CLI: hooks and transcript make one account" {
    local host
    for host in codex gemini copilot; do
        hooktally install --host "$host"
        model <<<'{"main": [{"bash": "echo same"}, {"bash": "echo same"}, {"bash": "git reset --hard"}, "Over."]}'
        run_host "$host" 'Do [[main]]'
        hooktally import --host "$host"
        same "$host $(records 'select(.kind == "call") | .outcome' | xargs)" "$host passed passed blocked"
        same "$host $(records 'select(.kind == "result") | .status' | xargs)" "$host ok ok error"
        same "$host $(records 'select(.kind | IN("prompt", "message")) | .body.text' | xargs)" \
            "$host Do [[main]] Over."
    done
    same "$(ingest_flags)" ''
}
