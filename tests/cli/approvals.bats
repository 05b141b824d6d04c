#!/usr/bin/env bats
# Being away, and answering afterwards.
load ../support/common

RULES='rules:
  - {id: ship, command: "^ship", action: review, reason: Shipping needs a person.}
  - {id: books, path: "books[.]csv$", access: write, action: review}'

setup() {
    common_setup
    printf 'version: 1\n%s\n' "$RULES" | policy
}

# hold COMMAND: prints its ticket.
hold() { pre_bash "$1" 2>&1 | sed -n 's/.* as ticket \([0-9a-f]*\).*/\1/p'; }
states() { hooktally queue --all --json | jq -r .state | xargs; }
told() { "$@" | jq -r '.hookSpecificOutput.additionalContext // empty'; }
resume() { payload SessionStart '"source":"resume"' | hooktally-session; }
permission() {
    payload PermissionRequest "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":\"$1\"}" | hooktally-post
}

@test "with approvals.ask: never, a held call is a ticket though someone is there" {
    export CLAUDE_CODE_SESSION_ATTENDED=1
    echo 'approvals: {ask: never}' >>"$HOOKTALLY_POLICY"
    run -2 pre_bash ship
    same "$(last_record .outcome) $(states)" 'queued waiting'
    hooktally approve --all -y
    run -0 pre_bash ship
    same "$output" ''
}

@test "notify runs once for a ticket, a prompt that waits and a failure, with project and branch" {
    # shellcheck disable=SC2016 # The notify command's shell expands these.
    echo 'notify: '\''echo "$HOOKTALLY_EVENT $HOOKTALLY_PROJECT $HOOKTALLY_BRANCH|$HOOKTALLY_MESSAGE" >>~/notes'\' \
        >>"$HOOKTALLY_POLICY"
    local ticket
    ticket=$(hold 'ship a')
    permission 'nobody is there'
    export CLAUDE_CODE_SESSION_ATTENDED=1
    pre_bash 'ship b'
    permission 'ship b'
    permission 'make install'
    stop
    payload StopFailure '"error":"overloaded"' | hooktally-stop
    eventually test -e "$HOME/notes"
    eventually awk 'END { exit NR < 4 }' "$HOME/notes"
    same "$(sort "$HOME/notes")" "failed project main|project on main: The run failed: overloaded
ticket project main|project on main: Ticket $ticket is waiting: ship a
waiting project main|project on main: A prompt is waiting: make install
waiting project main|project on main: A prompt is waiting: ship b"
}

@test "the host shows a line and a desktop notice, but only when there is something to say" {
    export CLAUDE_CODE_SESSION_ATTENDED=1
    echo 'approvals: {ask: never}' >>"$HOOKTALLY_POLICY"
    same "$(prompt Go && stop)" ''
    local ticket
    ticket=$(hold $'ship \e]0;title')
    run -0 stop
    contains "$(jq -r .systemMessage <<<"$output")" "$ticket (ship \\x1b]0;title)"
    [[ $(jq -r .terminalSequence <<<"$output") == $'\e]9;hooktally: project on main: '*$'\a' ]]
    same "$(jq -r .terminalSequence <<<"$output" | tr -cd '\033' | wc -c | xargs)" 1
    hooktally reject "$ticket"
    same "$(stop)" ''
}

@test "the agent is told each answer once, with the exact call" {
    local yes no
    yes=$(hold 'ship "a b"') no=$(hold 'ship c')
    same "$(prompt 'Well?')" ''
    hooktally approve "$yes" -y
    hooktally reject "$no" -m 'Not on a Friday'
    SESSION=other run -0 prompt 'Hello'
    same "$output" ''
    run -0 told resume
    contains "${lines[0]}" "approved ticket $yes"
    contains "${lines[0]}" "\"$PROJECT\", with exactly this input: {\"command\":\"ship \\\"a b\\\"\"}"
    contains "${lines[1]}" "rejected ticket $no: Not on a Friday."
    rm -r "$HOOKTALLY_HOME/sessions/$SESSION/cache"
    same "$(prompt 'Go on.')" ''
    hooktally approve "$no" -y
    contains "$(told prompt 'And now?')" "approved ticket $no"
}

@test "an approval that is used, withdrawn or expired is not told, and nor is a secret's marker" {
    use_rig
    local used withdrawn
    used=$(hold 'ship a') withdrawn=$(hold 'ship b')
    hold "ship --token=ghp_$(printf 'a1B2%.0s' {1..9})"
    hooktally approve --all -y
    hooktally approve "$(hold 'ship late')" -y --for 1m
    pre_bash 'ship a'
    hooktally reject "$withdrawn"
    RIG_CLOCK_SHIFT=120 run -0 told prompt 'Go on.'
    same "${#lines[@]}" 2
    lacks "$output" "$used"
    contains "${lines[0]}" 'exactly as you sent it before'
    contains "${lines[1]}" "rejected ticket $withdrawn"
}

@test "answers that do not fit one prompt are told at the next" {
    for n in 1 2 3; do hold "ship $n $(printf '%02600d' 0)"; done
    hooktally approve --all -y >/dev/null
    same "$(told prompt One | wc -l | xargs) $(told prompt Two | wc -l | xargs)" '2 1'
}

@test "several tickets are answered at once, or none if one name is wrong" {
    local a b
    a=$(hold 'ship a') b=$(hold 'ship b')
    hold 'ship c'
    SESSION=other hold 'ship d'
    run -2 hooktally approve "$a" nothing -y
    run -2 hooktally approve -y
    run -2 hooktally approve "$a" --all -y
    same "$(states)" 'waiting waiting waiting waiting'
    hooktally approve "$a" "$b" "${a:0:7}" -y
    same "$(records 'select(.kind == "approval").body.ticket' | xargs)" "$a $b"
    hooktally reject --session other
    same "$(states)" 'approved approved waiting rejected'
    hooktally reject --all
    same "$(states) $(hooktally approve --all)" 'approved approved rejected rejected No ticket is waiting.'
}

@test "a ticket closes when exceptions cover all that held it" {
    hold 'ship a'
    hold 'ship a; ship b'
    hold 'ship a >books.csv'
    echo "except: [{rule: ship, command: '^ship a$'}]" >>"$HOOKTALLY_POLICY"
    same "$(states)" 'closed waiting waiting'
    same "$(hooktally status --json | jq '.tickets | length')" 2
}

@test "a ticket closes when its call is sent again with a sound claim" {
    echo 'claims: {require: mcp__shop__refund, profile: justification}' >>"$HOOKTALLY_POLICY"
    run -2 pre mcp__shop__refund '{"order":1}'
    run -2 pre mcp__shop__refund '{"order":1,"_claim":{}}'
    run -2 pre mcp__shop__refund '{"order":2}'
    pre mcp__shop__refund '{"_claim":{"intentSummary":"As the user asked."},"order":1}'
    same "$(states)" 'closed closed waiting'
}

@test "--always shows a narrow exception, and writes it only when confirmed" {
    local ticket before
    ticket=$(hold 'ship a.b >books.csv; ship "it'\''s"') before=$(cat "$HOOKTALLY_POLICY")
    run -2 hooktally approve "$ticket" --always
    contains "$output" "{rule: ship, command: '^ship a\\.b\$', cwd: "
    same "$(cat "$HOOKTALLY_POLICY") $(states)" "$before waiting"
    hooktally approve "$ticket" --always -y -m 'Routine: really.'
    contains "$(told prompt 'Go on.')" "approved ticket $ticket"
    export SESSION=later
    pre_bash 'ship a.b >books.csv; ship "it'\''s"'
    run -2 pre_bash 'ship aXb'
    mkdir "$HOME/elsewhere" && cd "$HOME/elsewhere"
    SESSION=away run -2 pre_bash 'ship a.b'
}

@test "--always keeps a policy file's layout, comments, mode and link" {
    local flow='rules: [{id: ship, command: "^ship", action: review}]' text
    ln -sf "$HOME/real.yaml" "$HOOKTALLY_POLICY"
    for text in "{version: 1, $flow} # mine" \
        $'\xef\xbb\xbfversion: 1\r\nexcept: # mine\r\n# about x\r\n- rule: x\r\n  tool: y\r\n'"$flow"$'\r\n' \
        $'---\n# mine\n  version: 1\n  '"$flow" \
        $'version: 1\nexcept: # mine\n'"$flow"$'\n' \
        $'version: 1\nexcept: [] # mine\n'"$flow"$'\n'; do
        SESSION=s$RANDOM$RANDOM
        printf %s "$text" >"$HOME/real.yaml"
        chmod 640 "$HOME/real.yaml"
        hooktally approve "$(hold 'ship a')" "$(hold 'ship b')" --always -y
        SESSION=next$SESSION
        pre_bash 'ship a; ship b'
        run -2 pre_bash 'ship c'
        contains "$(cat "$HOME/real.yaml")" '# mine'
        [[ -L $HOOKTALLY_POLICY && $(ls -l "$HOME/real.yaml") == -rw-r-----* ]]
    done
}

@test "--always makes a policy file where there is none, and --for ends its exception" {
    use_rig
    export HOOKTALLY_POLICY=$HOME/new/folder/policy.yaml
    hooktally approve "$(hold 'rm /srv/notes')" --always --for 2d -y
    SESSION=next pre_bash 'rm /srv/notes'
    SESSION=late RIG_CLOCK_SHIFT=200000 run -2 pre_bash 'rm /srv/notes'
}

@test "--always changes nothing where no exception of the user's would work" {
    use_rig
    echo '{version: 1, rules: [{id: sink, command: "^sink", action: review}]}' >"$RIG_MANAGED/policy.yaml"
    local before
    before=$(cat "$HOOKTALLY_POLICY")
    run -2 hooktally approve "$(hold ship)" "$(hold sink)" --always -y
    contains "$output" 'approve it without --always'
    run -2 hooktally approve "$(hold "ship --token=ghp_$(printf 'a1B2%.0s' {1..9})")" --always -y
    contains "$output" 'holds a secret'
    same "$(cat "$HOOKTALLY_POLICY") $(states)" "$before waiting waiting waiting"
}
