#!/usr/bin/env bats
# "Complete" and "whole" are said only of what was checked.
load ../support/common
load ../support/audit
load ../support/transcript

coverage() { verdict '[.complete, .transcripts_unread]' "$@"; }

# Over 4 MiB, which a hook leaves to the worker. It ends in a call that no gate saw.
write_backlog() {
    local filler
    filler=$(head -c 1100000 /dev/zero | tr '\0' ' ')
    for _ in 1 2 3 4; do echo "{\"type\":\"progress\"$filler}"; done >>"$(transcript_path)"
    model_says 'The last words.'
}

# Runs a command while no worker can start, as in a container that is about to exit.
without_worker() (
    flock 9
    "$@"
) 9>"$HOOKTALLY_HOME/work.lock"

@test "a transcript that was named and never found is a gap until it is read" {
    export TRANSCRIPT=$HOME/late/s1.jsonl
    play
    says 1 'Session s1 ended with 1 transcript missing' --require complete
    hooktally bundle -o one.tar --digests-only
    same "$(coverage one.tar)" '[false,1]'
    mkdir "$HOME/late"
    user_says 'List the files for s1'
    hooktally import "$TRANSCRIPT"
    same "$(coverage)" '[true,0]'
}

@test "a transcript that is deleted before the end is a gap, and one that moved is not" {
    for SESSION in deleted moved; do
        export TRANSCRIPT=$HOME/$SESSION.jsonl
        start_session
        model_says One.
        stop
        mkdir -p "$HOME/other" && mv "$TRANSCRIPT" "$HOME/other"
        [[ $SESSION == deleted ]] || TRANSCRIPT=$HOME/other/moved.jsonl
        end_session
    done
    same "$(coverage deleted) $(coverage moved)" '[false,1] [true,0]'
}

@test "a sub-agent's missing transcript is a gap, and that of the host's own helper is not" {
    for SESSION in Explore helper; do
        start_session
        payload SubagentStop "\"agent_id\":\"a1\",\"agent_type\":\"${SESSION#helper}\",
            \"agent_transcript_path\":\"$HOME/$SESSION/subagents/agent-a1.jsonl\"" | hooktally-subagent
        end_session
    done
    same "$(coverage Explore) $(coverage helper)" '[false,1] [true,0]'
}

@test "an agent that names no transcript is complete, as is a session in which nothing was said" {
    local event
    for event in SessionStart UserPromptSubmit SessionEnd; do
        echo "{\"session_id\":\"bare\",\"cwd\":\"$PWD\",\"hook_event_name\":\"$event\"}" | hooktally-session
    done
    export TRANSCRIPT=$HOME/never.jsonl
    start_session
    end_session
    says 0 '2 sessions' --require complete
}

@test "a backlog is a gap, which anchor and bundle read first, even after a worker was killed" {
    local finish
    for finish in 'anchor anchors' 'bundle -o one.tar'; do
        SESSION=${finish%% *}
        start_session
        write_backlog
        without_worker end_session
        same "$(coverage)" '[false,1]'
        rm "$HOOKTALLY_HOME/work/$SESSION" # a worker takes the request before it starts
        # shellcheck disable=SC2086
        without_worker hooktally $finish
        same "$(records 'select(.kind == "message") | .body.text')" 'The last words.'
        same "$(coverage)" '[true,0]'
        [[ $SESSION == bundle ]] || says 0 yes --anchor anchors --require anchored
    done
    same "$(coverage one.tar)" '[true,0]'
}

@test "a backlog that is cut short before the worker comes stays a gap" {
    start_session
    model_says First.
    cp "$(transcript_path)" first
    write_backlog
    without_worker end_session
    cp first "$(transcript_path)"
    worker_idle
    same "$(coverage)" '[false,1]'
}

@test "verify says how much the user's own patterns removed, which under a managed policy is not whole" {
    use_rig
    policy <<<"redact: {patterns: ['ACME-\\d+']}"
    prompt 'See ACME-1234.'
    same "$(verdict '[.whole, .bytes_self_redacted]')" '[true,9]'
    echo "redact: {patterns: ['ACME-\\d+']}" >"$RIG_MANAGED/policy.yaml"
    prompt 'See ACME-5678.'
    same "$(verdict '[.whole, .bytes_self_redacted]')" '[true,9]'
    policy <<<"redact: {patterns: ['(?s).+']}"
    play s2
    says 1 'own redaction patterns removed' --require whole
    contains "$(hooktally report s2 -o -)" '"whole":false'
    hooktally anchor store
    hooktally bundle -o store/one.tar
    says 1 "users' own patterns removed" store --require whole
}

@test "lock covers redact" {
    use_rig
    printf '%s\n' 'lock: [redact]' "redact: {patterns: ['ACME-\\d+']}" >"$RIG_MANAGED/policy.yaml"
    policy <<<"redact: {patterns: ['(?s).+']}"
    prompt 'See ACME-1234 now'
    [[ $(last_record .body.text) == 'See [REDACTED:custom:'*'] now' ]]
    echo 'lock: [redact]' >"$RIG_MANAGED/policy.yaml"
    prompt 'See ACME-1234 now'
    same "$(last_record .body.text)" 'See ACME-1234 now'
    says 0 'No body has been erased' --require whole
}

@test "lock covers unrecorded, whether the user sets it or only observes" {
    use_rig
    local own
    touch "$HOOKTALLY_HOME"
    for own in 'unrecorded: pass' 'mode: observe'; do
        policy <<<"$own"
        echo 'lock: [packs]' >"$RIG_MANAGED/policy.yaml"
        run -0 pre_bash ls
        echo 'lock: [unrecorded]' >"$RIG_MANAGED/policy.yaml"
        run -2 pre_bash ls
        contains "$output" 'could not record'
    done
}

@test "a transcript that the host writes only after its last hook is still read" {
    local transcript=$HOME/.copilot/session-state/s1/events.jsonl
    send() { printf '{"sessionId":"s1","cwd":"%s","hookName":"%s"%s}' "$PWD" "$2" "${3:-}" | "hooktally-$1" --host copilot; }
    mkdir -p "${transcript%/*}"
    send session userPromptSubmitted ',"prompt":"Go"'
    send stop agentStop ",\"transcriptPath\":\"$transcript\""
    send session sessionEnd
    printf '%s\n' '{"type":"session.start","data":{"sessionId":"s1"}}' \
        '{"type":"assistant.message","id":"e1","data":{"content":"Late words"}}' >"$transcript"
    same "$(records 'select(.event == "end") | .unread')" 1
    eventually hooktally verify --require complete
    same "$(records 'select(.kind == "message") | .body.text')" 'Late words'
}
