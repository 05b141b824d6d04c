#!/usr/bin/env bats
# The table in docs/failures.md, row by row.
load ../support/common

one_line() { same "$(wc -l <<<"$1")" 1 && contains "$1" hooktally; }

@test "a payload that is not JSON stops the call with one line" {
    for text in '' '{' '[]' 'null' '{"tool_name":"Bash","tool_input":{"command":"ls"}} x'; do
        run -2 hooktally-pre <<<"$text"
        one_line "$output"
    done
}

@test "the other hooks exit 1 for their own trouble, never 2" {
    for name in post stop subagent session; do
        run -1 "hooktally-$name" <<<'{'
        one_line "$output"
    done
    touch "$HOOKTALLY_HOME"
    run -1 stop
    one_line "$output"
}

@test "a NUL, a repeated key, a lone surrogate or a bad byte hides nothing" {
    run -2 pre Bash '{"command":"ls","command":"git reset --hard"}'
    run -2 pre Bash '{"command":"git reset --hard","command":"ls"}'
    run -2 pre Bash '{"command":"git reset --hard","command\u0000x":"ls"}'
    for odd in '\u0000' '\ud800' $'\xff\xc0\xaf'; do
        run -2 pre Bash "{\"command\":\"echo $odd; git reset --hard\"}"
        contains "$output" git.reset-hard
    done
    python3 -c 'import json, sys; [json.loads(l.decode()).__str__().encode() for l in open(sys.argv[1], "rb")]' "$(ledger)"
    hooktally verify
}

@test "nesting is accepted to 500 levels and refused past the limit" {
    nested() { printf '{"a":%.0s' $(seq "$1") && printf 1 && printf '}%.0s' $(seq "$1"); }
    pre mcp__a__b "$(nested 500)"
    same "$(last_record .decision)" pass
    run -2 pre mcp__a__b "$(nested 600)"
    contains "$output" 512
}

@test "a payload of 64 MiB is judged, and one past the limit is refused" {
    big() {
        printf '{"session_id":"s1","tool_name":"Write","tool_input":{"content":"'
        head -c "$1" /dev/zero | tr '\0' x
        printf '","file_path":"%s"}}' "$2"
    }
    run -2 hooktally-pre < <(big 64M "$HOME/.ssh/authorized_keys")
    same "$(last_record '.body.cut[0].bytes')" 67108864
    run -2 hooktally-pre < <(big 129M a)
    contains "$output" '128 MiB'
}

@test "a pattern that runs into its limit stops the call, on the record" {
    policy <<<$'version: 1\nmode: observe\nrules: [{id: slow, command: "^(a+)+$", action: flag}]'
    run -2 pre_bash "$(printf 'a%.0s' {1..50})!"
    one_line "$output"
    same "$(last_record '.rules[0] + " " + .outcome')" 'gate.undecided blocked'
}

@test "closed or non-blocking streams harm neither the call nor the ledger" {
    use_rig
    pre_bash ls
    RIG_FAULT=sync:1:crash pre_bash pwd >&- 2>&- || true
    hooktally verify
    local unblocked='import os; os.set_blocking(0, False); os.execlp("hooktally-pre", "pre")'
    { sleep 0.3 && echo '{"tool_name":"Read","tool_input":{"file_path":"a"}}'; } | python3 -c "$unblocked"
}

@test "a crash stops the call" {
    use_rig
    pre_bash ls
    RIG_FAULT=sync:1:crash run -2 pre_bash ls
    one_line "$output"
    RIG_FAULT=sync:1:crash run -1 stop
}

@test "the gate's own deadline stops the call" {
    mkfifo silent
    hooktally-pre 0<>silent 2>said 3>&- &
    local gate=$! status=0
    # Once the handler is there, bring the alarm forward.
    eventually bash -c "(((0x\$(awk '/SigCgt/ {print \$2}' /proc/$gate/status) >> 13) & 1)) && [[ \$(readlink /proc/$gate/exe) == *-pre ]]"
    kill -ALRM "$gate"
    wait "$gate" || status=$?
    same "$status" 2
    contains "$(cat said)" 'ran out of time'
}

@test "with a full or read-only home, a denial denies and the rest follows unrecorded" {
    use_rig
    start_session
    for effect in enospc erofs; do
        export RIG_FAULT=write:1+:$effect
        rm -f "$HOOKTALLY_POLICY"
        run -2 pre_bash ls
        contains "$output" 'could not record'
        CLAUDE_CODE_SESSION_ATTENDED=1 run -0 pre_bash ls
        contains "$output" '"ask"'
        policy <<<$'version: 1\nunrecorded: deny'
        CLAUDE_CODE_SESSION_ATTENDED=1 run -2 pre_bash ls
        policy <<<$'version: 1\nunrecorded: pass'
        run -0 pre_bash ls
        run -2 pre_bash 'git reset --hard'
        policy <<<$'version: 1\nmode: observe'
        run -0 pre_bash ls
    done
    unset RIG_FAULT
    same "$(records .kind)" session
    hooktally verify
}

@test "a failed sync is not acknowledged, and a repair record says so" {
    use_rig
    pre_bash ls
    RIG_FAULT=sync:1:eio run -2 pre_bash 'echo lost'
    same "$(last_record .event)" unsynced
    contains "$(last_record .body.text)" 'echo lost'
    pre_bash ls
    hooktally verify
}

@test "whichever write or sync fails, no denial is lost and what was acknowledged verifies" {
    use_rig
    export RIG_FIRED=$HOME/fired
    for effect in eio short kill; do
        for ((n = 1; ; n++)); do
            rm -rf "$RIG_FIRED" "$HOOKTALLY_HOME"
            RIG_FAULT=any:$n:$effect run pre_bash 'git reset --hard'
            [[ -e $RIG_FIRED ]] || break
            ((status == 2 || status == 137))
            pre_bash ls kept
            grep -q '"call":"kept"' "$(ledger)"
            hooktally verify >/dev/null
        done
        ((n > 10))
    done
}

@test "a lock holder that is stopped delays a call by the lock's deadline and no more" {
    start_session
    exec 8<"$HOOKTALLY_HOME/sessions/$SESSION/lock"
    flock 8
    run -2 pre_bash ls
    contains "$output" 'another process is holding'
    SESSION=other pre_bash ls
    exec 8<&-
    pre_bash ls
}

@test "a clock that jumps breaks no chain" {
    use_rig
    for shift in 0 -86400 86400000 0; do
        RIG_CLOCK_SHIFT=$shift pre_bash ls
    done
    same "$(records .seq | xargs)" '1 2 3 4 5'
    hooktally verify
}

@test "a transcript path that is a FIFO blocks nothing" {
    mkfifo "$HOME/$SESSION.jsonl"
    pre_bash ls
    run stop
    ((status <= 1))
    same "$(last_record .event)" stop
}

@test "a deleted or damaged cache changes nothing" {
    call_bash ls a.c t1
    for damage in 'rm -r' 'truncate -s 40' 'shred -n 1'; do
        $damage "$HOOKTALLY_HOME/sessions/$SESSION/cache/"*
        post Bash '{"command":"ls"}' '{}' t1
        same "$(last_record .kind)" detail
    done
}

@test "a long rebuild of the cache happens detached" {
    SESSION=long0
    fill_sessions long 1 12000
    rm -r "$HOOKTALLY_HOME/sessions/$SESSION/cache"
    pre_bash ls
    eventually test -s "$HOOKTALLY_HOME/sessions/$SESSION/cache/recent"
    flock "$HOOKTALLY_HOME/work.lock" true
    post Bash '{}' '{}' fill7
    same "$(last_record .kind)" detail
}
