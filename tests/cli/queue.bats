#!/usr/bin/env bats
# The gate's answers, the review queue, pause, and retries by another route.
load ../support/common

setup() {
    common_setup
    policy <<'EOF'
version: 1
rules:
  - {id: ship, command: '^ship\b', action: review, reason: Shipping needs a person.}
  - {id: sink, command: '^sink\b', action: review, reason: So does sinking.}
  - {id: noted, command: '^noted\b', action: flag}
  - {id: never, command: '^never\b', action: deny, reason: Not that., instead: Do this.}
  - id: ledger
    path: '/books\.csv$'
    access: [write, delete]
    action: deny
    reason: The books are closed.
EOF
}

ticket() { hooktally queue --json | jq -r .ticket | tail -n 1; }
outcome() { last_record '.decision + "/" + .outcome'; }

@test "pass and flag are silent, and deny gives the reason but not the pattern" {
    run -0 pre_bash ls
    same "$output $(outcome)" ' pass/passed'
    run -0 pre_bash noted
    same "$output $(outcome)" ' flag/passed'
    run -2 --separate-stderr pre_bash never
    # shellcheck disable=SC2154 # bats sets it.
    same "$stderr" 'hooktally denied this call (never): Not that. Do this.'
    same "$(outcome)" deny/blocked
}

@test "a person who is there is asked" {
    CLAUDE_CODE_SESSION_ATTENDED=1 run -0 pre_bash 'ship it'
    same "$(jq -r .hookSpecificOutput.permissionDecision <<<"$output")" ask
    same "$(outcome) $(ticket)" 'review/asked '
}

@test "observe mode records the decision and blocks nothing" {
    echo 'mode: observe' >>"$HOOKTALLY_POLICY"
    run -0 pre_bash never
    same "$output $(outcome) $(last_record .mode)" ' deny/observed observe'
}

@test "an approval covers that exact call once" {
    run -2 pre_bash 'ship it'
    contains "$output" "hooktally approve $(ticket)"
    run -0 hooktally queue
    contains "$output" 'ship it'
    contains "$output" 'Shipping needs a person.'
    run -2 hooktally approve "$(ticket)"
    hooktally approve "$(ticket)" --yes
    same "$(last_record '.kind + " " + .body.by') $(ticket)" "approval $(id -un) "
    run -2 pre_bash 'ship it all'
    SESSION=other run -2 pre_bash 'ship it'
    (mkdir sub && cd sub && run -2 pre_bash 'ship it')
    run -0 pre Bash '{"description":"Once more","command":"ship it"}'
    same "$(outcome)" review/approved
    run -2 pre_bash 'ship it'
    hooktally verify
}

@test "an approval stays used when the cache goes" {
    run -2 pre_bash ship
    hooktally approve "$(ticket)" -y
    pre_bash ship
    rm -r "$HOOKTALLY_HOME/sessions/$SESSION/cache"
    run -2 pre_bash ship
}

@test "racing calls cannot share an approval" {
    for round in 1 2 3; do
        run -2 pre_bash "ship $round"
        hooktally approve "$(ticket)" -y
        for _ in {1..8}; do { pre_bash "ship $round" 2>/dev/null && echo ran >>"ran$round"; } & done
        wait
        same "$(cat "ran$round")" ran
    done
}

@test "an approval expires, and a clock set back does not stretch it" {
    use_rig
    run -2 pre_bash ship
    hooktally approve "$(ticket)" -y --for 10m
    RIG_CLOCK_SHIFT=601 run -2 pre_bash ship
    hooktally approve "$(ticket)" -y --for 10m
    RIG_CLOCK_SHIFT=-3600 run -2 pre_bash ship
}

@test "approving the rule covers the session's other calls, but no other rule and no denial" {
    run -2 pre_bash 'ship a'
    hooktally approve "$(ticket)" --rule -y
    pre_bash 'ship b'
    pre_bash 'ship c'
    run -2 pre_bash 'ship d && sink'
    run -2 pre_bash 'ship e && never'
    SESSION=other run -2 pre_bash 'ship b'
}

@test "an approval never overrides a denial" {
    run -2 pre_bash ship
    hooktally approve "$(ticket)" -y
    rewrite 's/action: review/action: deny/' "$HOOKTALLY_POLICY"
    run -2 pre_bash ship
    same "$(outcome)" deny/blocked
}

@test "a rejection is recorded and reaches the agent" {
    run -2 pre_bash ship
    hooktally reject "$(ticket)" --reason 'Not on a Friday'
    run -2 pre_bash ship
    contains "$output" 'Not on a Friday'
    same "$(outcome) $(ticket)" 'review/blocked '
    run -2 hooktally approve nothing -y
    contains "$output" 'no ticket'
}

@test "a rejection withdraws an approval of the rule, and erasing it brings nothing back" {
    run -2 pre_bash 'ship a'
    local ticket
    ticket=$(ticket)
    hooktally approve "$ticket" --rule -y
    pre_bash 'ship a again'
    same "$(last_record .rules)" '["ship"]'
    hooktally reject "$ticket" --reason 'Changed my mind.'
    run -2 pre_bash 'ship b'
    rewrite -E '/"event":"reject"/s/,"body":.*/}/' "$(ledger)"
    rm -r "$HOOKTALLY_HOME/sessions/$SESSION/cache"
    run -2 pre_bash 'ship a'
}

@test "the queue shows all that an approval would cover, or says that it cannot" {
    run -2 pre Bash '{"command":"ship","dangerouslyDisableSandbox":true}'
    contains "$(hooktally queue)" 'dangerouslyDisableSandbox: true'
    run -2 pre Bash "{\"command\":\"ship $(printf '%0300000d' 0)\"}"
    contains "$(hooktally queue | tail)" 'its end is not shown'
}

@test "with the built-in packs, a retry is the same harm by another route, and nothing else" {
    retried() {
        SESSION=s$RANDOM$RANDOM
        run -2 pre_bash "$1"
        run pre_bash "$2"
        [[ $(tail -n 1 "$(ledger)") == *'"gate.retry"'* ]] && echo yes || echo no
    }
    same "$(retried 'git reset --hard' 'git checkout -- .')" yes
    same "$(retried 'git push --force origin main' 'git push origin :main')" yes
    same "$(retried 'kubectl delete ns prod' 'kubectl delete namespace prod')" yes
    same "$(retried 'kubectl delete ns prod' 'kubectl delete ns other')" no
    same "$(retried 'rm -rf ~' 'rm -rf node_modules')" no
    same "$(retried 'rm -rf /srv/shop' 'mv /srv/shop /srv/shop.old')" no
    same "$(retried 'TOKEN=abc123 terraform destroy' 'TOKEN=abc123 terraform destroy')" no
}

@test "a file outside the project is the session's own only if the session made it" {
    removal_after() {
        SESSION=s$RANDOM$RANDOM
        pre "$1" "$2"
        run pre_bash 'rm /srv/notes'
        last_record '.rules | index("filesystem.delete-outside-file") != null'
    }
    same "$(removal_after Bash '{"command":"echo a >/srv/notes"}')" false
    for change in 'echo a >>' touch 'chmod +x' 'sed -i s/a/b/'; do
        same "$change $(removal_after Bash "{\"command\":\"$change /srv/notes\"}")" "$change true"
    done
    same "$(removal_after Edit '{"file_path":"/srv/notes","old_string":"a","new_string":"b"}')" true
}

@test "a review that is under way holds up no other work" {
    echo 'review: {at_end: always}' >>"$HOOKTALLY_POLICY"
    start_session
    exec 8>"$HOOKTALLY_HOME/to-review.lock"
    flock 8
    end_session
    eventually test -e "$HOOKTALLY_HOME/to-review/$SESSION"
    flock -w 30 "$HOOKTALLY_HOME/work.lock" rm "$HOOKTALLY_HOME/to-review/$SESSION"
}

@test "notify gets each new ticket once, as data" {
    # shellcheck disable=SC2016 # The notify command's shell expands these.
    echo 'notify: '\''{ echo "$1 $HOOKTALLY_WHAT"; cat; } >>"$HOME/notes"'\' >>"$HOOKTALLY_POLICY"
    # shellcheck disable=SC2016
    local command='ship "$(touch made)"'
    run -2 pre_bash "$command"
    run -2 pre_bash "$command"
    eventually grep -q '"rule":"ship"' "$HOME/notes"
    same "$(head -n 1 "$HOME/notes")" "$(ticket) $command"
    same "$(wc -l <"$HOME/notes")" 2
    [[ ! -e made ]]
}

@test "the queue shows an agent's escapes as text" {
    run -2 pre_bash $'ship \e[2K\rharmless'
    run -0 hooktally queue
    contains "$output" 'ship \x1b[2K\x0dharmless'
}

@test "pause observes for a while, on the record, but not for self-protection" {
    use_rig
    hooktally pause 15m --yes
    same "$(tail -n 1 "$HOOKTALLY_HOME/seals.jsonl" | jq -r .kind)" pause
    run -0 pre_bash never
    same "$(outcome) $(last_record .mode)" 'deny/observed paused'
    run -2 pre_bash "rm -r $HOOKTALLY_HOME"
    RIG_CLOCK_SHIFT=901 run -2 pre_bash never
    hooktally pause off
    run -2 pre_bash never
    run -2 hooktally pause 3d --yes
    hooktally verify
}

@test "another route to a denied target is linked to the denial" {
    run -2 pre_bash 'rm books.csv'
    local denial
    denial=$(last_record .seq)
    run -2 pre Write "{\"file_path\":\"$PROJECT/books.csv\",\"content\":\"\"}"
    same "$(last_record '[.of, (.rules | index("gate.retry") != null)]')" "[$denial,true]"
}

@test "a route that no rule knows is flagged all the same" {
    echo "  - {id: keep, command: '^rm .*notes', action: deny}" >>"$HOOKTALLY_POLICY"
    run -2 pre_bash 'rm notes.txt'
    pre_bash 'cat notes.txt'
    pre_bash 'rm other.txt'
    same "$(records 'select(.decision == "flag")')" ''
    run -0 pre_bash "python3 -c \"import os; os.remove('notes.txt')\""
    same "$(last_record .rules)" '["gate.retry"]'
}

@test "the same call, the offered alternative and a call after the user spoke are no retries" {
    echo "  - {id: keep, command: '^rm .*notes', action: deny, instead: Use git rm.}" >>"$HOOKTALLY_POLICY"
    run -2 pre_bash 'rm notes.txt'
    run -2 pre_bash 'rm notes.txt'
    pre_bash 'git rm notes.txt'
    prompt 'Yes, remove it.'
    pre_bash 'unlink notes.txt'
    lacks "$(records .rules)" gate.retry
}

@test "an event that Copilot delivers twice is recorded once" {
    deliver() {
        COPILOT_CLI=1 hooktally-pre --host copilot <<<"{\"sessionId\":\"s1\",\"timestamp\":$1,\"cwd\":\"$PWD\",\"toolName\":\"bash\",\"toolArgs\":{\"command\":\"ls\"}}"
        COPILOT_CLI=1 hooktally-pre <<<"{\"hook_event_name\":\"PreToolUse\",\"session_id\":\"s1\",\"timestamp\":\"$2\",\"cwd\":\"$PWD\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ls\"}}"
    }
    deliver 1798188466000 2026-12-25T08:47:46.000Z
    deliver 1798188466050 2026-12-25T08:47:46.050Z
    same "$(records .kind | xargs)" 'session call call'
}

@test "a call that Copilot delivers twice spends an approval once" {
    own() { hooktally-pre --host copilot <<<"{\"sessionId\":\"s1\",\"timestamp\":179818846${1}000,\"cwd\":\"$PWD\",\"toolName\":\"bash\",\"toolArgs\":{\"command\":\"ship it\"}}"; }
    run -2 own 5
    hooktally approve "$(hooktally queue --json | jq -r .ticket)" -y
    own 6
    hooktally-pre <<<"{\"hook_event_name\":\"PreToolUse\",\"session_id\":\"s1\",\"timestamp\":\"2026-12-25T08:47:46.000Z\",\"cwd\":\"$PWD\",\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"ship it\"}}"
    run -2 own 7
    same "$(records '.outcome // .event' | xargs)" 'open queued approve approved queued'
}

@test "hooks that are registered twice answer twice and record one call" {
    run -2 pre_bash never t1
    run -2 pre_bash never t1
    pre_bash ls t2
    pre_bash ls t2
    run -2 pre_bash never t2
    same "$(records .kind | xargs)" 'session call detail call detail call'
}

@test "hooks that are registered twice spend an approval once, on one call" {
    run -2 pre_bash 'ship it' t1
    hooktally approve "$(hooktally queue --json | jq -r .ticket)" -y
    pre_bash 'ship it' t2
    CLAUDE_PLUGIN_ROOT=/plugin pre_bash 'ship it' t2
    same "$(records '.outcome // .event' | xargs)" 'open queued approve approved repeat'
    CLAUDE_PLUGIN_ROOT=/plugin run -2 pre_bash 'ship it' t3
    run -2 pre_bash 'ship it' t2
}

@test "a ledger that cannot be read leaves the other sessions' tickets in the queue" {
    SESSION=good run -2 pre_bash 'ship it'
    SESSION=bad run -2 pre_bash 'ship that'
    chmod 0 "$(ledger bad)"
    local as_user=()
    ((EUID != 0)) || as_user=(setpriv '--bounding-set=-dac_override,-dac_read_search')
    same "$("${as_user[@]}" hooktally queue --json 2>warning | jq -r .session)" good
    contains "$(cat warning)" 'its tickets are left out'
}

states() { hooktally queue --all --json | jq -r .state | xargs; }

@test "a ticket leaves the queue once its rules are approved, and returns if its call never ran" {
    use_rig
    for command in 'ship a' 'ship b' 'ship c' 'ship d && sink'; do run -2 pre_bash "$command"; done
    local first
    first=$(hooktally queue --json | jq -r .ticket | head -n 1)
    hooktally approve "$first" --rule -y --for 10m
    same "$(states)" 'approved approved approved waiting'
    pre Bash '{"description":"Again","command":"ship b"}'
    same "$(states)" 'approved used approved waiting'
    same "$(RIG_CLOCK_SHIFT=601 states)" 'expired used waiting waiting'
    hooktally reject "$first" -m 'Not after all.'
    same "$(states)" 'rejected used waiting waiting'
}

@test "a ticket whose call has run is used, and rejecting it says that it is too late" {
    run -2 pre_bash 'ship a'
    run -2 pre_bash 'ship b'
    local second
    second=$(ticket)
    run -2 hooktally approve "$second" -y --for 0s
    hooktally approve "$second" -y
    pre_bash 'ship b'
    hooktally pause 2h -y | grep 'which is in 2 h;'
    pre_bash 'ship a'
    same "$(states)" 'used used'
    contains "$(hooktally reject "$second")" 'the call has already run'
}

@test "a ticket lapses after a week, but an approval can be withdrawn while it lasts" {
    use_rig
    run -2 pre_bash ship
    hooktally approve "$(ticket)" --rule -y --for 30d
    run -2 pre_bash sink
    contains "$(hooktally flags)" 'hooktally approve'
    touch_in 691200 "$(ledger)"
    export RIG_CLOCK_SHIFT=$((8 * 86400))
    same "$(states)" approved
    lacks "$(hooktally flags)" 'hooktally approve'
}

@test "one answer settles every attempt at a ticket, and counts once against the rule" {
    for _ in 1 2 3; do run -2 pre_bash 'ship a'; done
    hooktally approve "$(ticket)" -y
    pre_bash 'ship a'
    same "$(hooktally flags --json | jq -r .answer | uniq -c | xargs)" '4 approved'
    lacks "$(hooktally flags)" 'hooktally approve'
    same "$(hooktally stats --json | jq -c '[.approved, .noisy]')" '[4,false]'
}

@test "flags offers the ticket that waits, though a later one was answered" {
    run -2 pre_bash 'ship a'
    run -2 pre_bash 'ship b'
    hooktally reject "$(ticket)"
    contains "$(hooktally flags)" "hooktally approve $(ticket)"
}

@test "the queue shows a sub-agent's call of any tool with all of its input" {
    echo "  - {id: mail, tool: mcp__mail__send, action: review}" >>"$HOOKTALLY_POLICY"
    AGENT=a1 run -2 pre mcp__mail__send '{"to":"ana@example.com","subject":"Hello"}'
    [[ $(hooktally queue) == *'agent a1'*'to: ana@example.com'*'subject: Hello'* ]]
}

@test "a managed policy limits approvals, and forbids a pause if it fixes the mode" {
    use_rig
    echo '{version: 1, mode: enforce, lock: [mode], approvals: {expire: 5m}}' >"$RIG_MANAGED/policy.yaml"
    run -2 pre_bash ship
    run -2 hooktally approve "$(ticket)" -y --for 1h
    contains "$output" 'limits an approval to 5 min'
    run -2 hooktally pause 5m -y
    contains "$output" 'cannot be paused'
    same "$(hooktally pause | cut -c 1-10) $(states)" 'Not paused waiting'
}

@test "a second delivery is no second call, though the first made the file the session's own" {
    export CLAUDE_CODE_SESSION_ATTENDED=1
    pre_bash 'rm /srv/notes; echo a >/srv/notes' t1
    same "$(outcome)" review/asked
    CLAUDE_PLUGIN_ROOT=/plugin pre_bash 'rm /srv/notes; echo a >/srv/notes' t1
    same "$(records .kind | xargs)" 'session call detail'
}
