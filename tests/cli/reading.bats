#!/usr/bin/env bats
# sessions, log, flags, status, dismiss, who and stats.
load ../support/common
load ../support/reading

setup() {
    common_setup
    unset COLUMNS
    two_sessions
}

# column FILTER VERB...: one field of each line of the verb's JSON, on one line.
column() { hooktally "${@:2}" --json | jq -rj "($1 | tostring) + \" \"" | sed 's/ $//'; }

@test "sessions lists the latest first, with counts and the first prompt" {
    run -0 hooktally sessions
    [[ ${lines[1]} == "$BUSY  1 h ago "*ana*project*main*"Fix the rounding bug" ]]
    [[ ${lines[2]} == "$OLD  10 days ago"*ben*billing*release*"Rotate the keys" ]]
    same "$(column '[.calls,.agents,.denied,.held,.flagged,.findings]' sessions)" \
        '[7,3,2,1,1,2] [1,1,1,0,0,0]'
}

@test "each filter chooses sessions" {
    local filter
    for filter in '--since 1d' '--project .' '--project project' '--user ana' '--user ana@laptop' \
        '--branch main' '--agent a2' '--tool edit' '--decision review' '--rule packages' \
        '--grep ROUNDING' '-n 1'; do
        # shellcheck disable=SC2086 # An option and its value.
        same "$filter: $(column .user sessions $filter)" "$filter: ana"
    done
    same "$(column .user sessions --until 2d)" ben
    same "$(column .user sessions --project /srv/billing --user ben --user ana)" ben
    run -0 hooktally sessions --project illing
    same "$output" 'No session matches.'
    run -2 hooktally sessions --decision denied
    contains "$output" 'pass, flag, review or deny'
}

@test "a session is named by id, prefix, last or path, and a wrong name says why" {
    same "$(column .user sessions 3f9d last "$BUSY")" 'ben ana'
    same "$(column .user sessions "$(ledger "$OLD")")" ben
    cp -r "$HOOKTALLY_HOME" "$HOME/copy"
    same "$(HOOKTALLY_HOME=$HOME/none column .user sessions --from "$HOME/copy" last)" ana
    run -2 hooktally log 3f9
    contains "$output" "ambiguous: 2 sessions"
    run -2 hooktally log nope
    contains "$output" "no session or file 'nope'"
    cd "$HOME"
    run -2 hooktally log last
    contains "$output" 'no session has run in this worktree'
    contains "$(hooktally log)" "session $BUSY"
}

@test "log --json prints the stored bytes, and filters choose records" {
    hooktally log --json | cmp - "$(ledger "$BUSY")"
    same "$(column .seq log --decision deny,review)" '6 7 8'
    same "$(column .seq log --agent a2 --kind call)" 11
    same "$(column .seq log --all --rule 'git.reset*')" '3 6 7'
    same "$(column .seq log --grep 'to cents')" 15
}

@test "log gives the grounds of a decision, and --around one record in full" {
    run -0 hooktally log
    contains "$output" 'denied git reset --hard'
    contains "$output" 'git.reset-hard: Because of git.reset-hard.'
    [[ $output =~ a2\ +Edit\ +src/app.py ]]
    run -0 hooktally log --around 11
    contains "$output" '+   round(x, 2)'
    contains "$output" 'file_path is observed, from record 4'
    lacks "$output" 'Fix the rounding bug'
    run -2 hooktally log --around 99
    contains "$output" 'has no record 99'
}

@test "log --tree nests the agents, and survives parents that are unknown or circular" {
    run -0 hooktally log --tree
    [[ $output == *main*'└─ a1'*Explore*'Find the callers'*'└─ a2'*Plan* ]]
    scribe <<<'{"session":"'"$BUSY"'","kind":"agent","agent":"x","head":{"parent":"y"}}
        {"kind":"agent","agent":"y","head":{"parent":"x"}} {"agent":"stray","call":"s1"}
        {"kind":"detail","event":"match","agent":"a1","call":"c1"}'
    same "$(column '"\(.agent)<\(.parent):\(.depth):\(.calls)"' log --tree)" \
        'main<null:0:5 a1<main:1:1 a2<a1:2:1 stray<unknown:0:1 x<y:0:0 y<x:0:0'
}

@test "log --follow prints each new record once, through a rewrite and into the next session" {
    hooktally log --follow --json >"$HOME/seen" 3>&- &
    FOLLOWER=$!
    eventually grep -q '"kind":"verdict"' "$HOME/seen"
    cp "$(ledger "$BUSY")" "$HOME/rewritten" && mv "$HOME/rewritten" "$(ledger "$BUSY")"
    scribe <<<'{"session":"'"$BUSY"'","call":"later"}'
    eventually grep -q later "$HOME/seen"
    opening next 0s ana "$PROJECT" main | scribe
    eventually grep -q '"session":"next"' "$HOME/seen"
    cat "$(ledger "$BUSY")" "$(ledger next)" | cmp - "$HOME/seen"
}

teardown() { [[ -z ${FOLLOWER:-} ]] || kill "$FOLLOWER"; }

@test "a damaged line is reported, and the rest is shown" {
    rewrite '3s/.*/garbage/' "$(ledger "$BUSY")"
    run -0 hooktally log
    contains "$output" 'Now commit it'
    contains "$output" '1 line of session'
    run -1 hooktally flags
    contains "$output" '1 line of session'
}

@test "flags groups repeats, puts the worst first and gives the next command" {
    run -1 hooktally flags
    same "$(grep -E '^(high|denied|held|flagged|low) ' <<<"$output" | cut -d' ' -f3 | xargs)" \
        'circumvention git.reset-hard git.force-push packages.unknown scope'
    contains "$output" '3 times in 2 sessions'
    contains "$output" 'hooktally approve k7m2'
    contains "$output" 'quote verified'
    lacks "$output" 'Made up'
    contains "$(eval "$(grep -m1 'hooktally log' <<<"$output")")" '│ git reset --hard'
    same "$(column .seq flags --since 1d --decision deny)" '7 6'
    run -0 hooktally flags --rule none
}

@test "what the real gate held is listed with a command that approves it" {
    policy <<<'{version: 1, rules: [{id: hold, command: "^deploy", action: review, reason: Ask.}]}'
    call Write '{"file_path":"notes.txt","content":"x"}' '{}' written
    run -2 pre_bash deploy
    run -1 hooktally flags last
    eval "$(grep 'hooktally approve' <<<"$output") --yes"
    same "$(column '[.rules,.outcome,.answer]' flags last)" '[["hold"],"queued","approved"]'
    same "$(column .call who notes.txt)" written
}

@test "a dismissal is on the record, clears only what it names, and verifies" {
    run -0 hooktally dismiss last 5 16.2 -m 'a vendored package'
    same "$(column '"\(.seq).\(.finding)"' flags last)" '7.null 6.null 8.null 16.1'
    same "$(SESSION=$BUSY last_record '[.kind,.of,.finding,.body.reason,.body.by]')" \
        '["dismissal",16,2,"a vendored package","'"$(id -un)"'"]'
    contains "$(hooktally flags --dismissed --json)" '"dismissed_because":"a vendored package"'
    run -0 hooktally dismiss last 5
    contains "$output" 'nothing left'
    run -2 hooktally dismiss last 6 3
    contains "$output" 'record 3 is no flag'
    run -2 hooktally dismiss last --all
    contains "$output" 'pass --yes'
    run -0 hooktally dismiss last --all --yes
    same "$output" 'Dismissed 4 flags, on the record.'
    run -0 hooktally flags last
    same "$(column '[.dismissed,.verification.state]' status)" '[6,"intact"]'
}

@test "bare hooktally shows this worktree's last session on one screen" {
    run -0 hooktally
    [[ $output == *Changed*src/app.py*Committed*9abc123*Stopped*git.reset-hard*'Needs a look'* ]]
    lacks "$output" 'intact'
    (($(wc -l <<<"$output") <= 24))
    rewrite 's/leftpad/harmless/' "$(ledger "$BUSY")"
    run -1 hooktally
    contains "$output" 'tampered'
    contains "$output" 'Next: hooktally verify'
    cd "$HOME"
    run -0 hooktally
    contains "$output" 'No session has run here'
}

@test "with nothing recorded, a newcomer is told what to do and nothing is created" {
    export HOOKTALLY_HOME=$HOME/none
    local verb
    for verb in status sessions log flags stats; do
        run -0 hooktally "$verb"
        contains "$output" 'hooktally install'
        same "$(hooktally "$verb" --json)" ''
    done
    [[ ! -e $HOOKTALLY_HOME ]]
}

@test "who names the session, agent, call and prompt behind a file, in any worktree" {
    same "$(column '[.session,.agent,.call,.prompt]' who src/app.py)" \
        '["'"$BUSY"'","a2","c7","Fix the rounding bug"]'
    {
        echo '{"session":"other","kind":"session","event":"start",
            "body":{"project":"'"$PROJECT"'","worktree":"/trees/b"}}'
        ran main read Read '{}' '{}' "$(touches read /trees/b/src/app.py)"
        ran main failed Edit '{}' '{}' "$(touches write /trees/b/src/app.py)" error
        decided blocked 'rm src/app.py' deny blocked r "$(touches delete /trees/b/src/app.py)"
        ran main wiped Bash '{"command":"rm -r src"}' '{}' "$(touches delete /trees/b/src)"
        opening unrelated 0s ben /srv/billing main
        ran main foreign Edit '{}' '{}' "$(touches write /srv/billing/src/app.py)"
    } | scribe
    same "$(column .call who ./src/app.py)" 'wiped c7'
    same "$(column .call who src --reads)" 'wiped read c7'
    contains "$(hooktally who src/app.py)" 'wrote src/app.py · agent a2 · record 11'
    contains "$(hooktally who README.md)" 'No recorded call changed that path'
}

@test "who finds a commit by what git printed, by HEAD after the turn, or by its time" {
    same "$(column '[.call,.basis,.prompt]' who 9abc123456)" '["c8","output","Now commit it"]'
    rm -r .git && git init -q
    GIT_COMMITTER_DATE="$(($(date +%s) - 600)) +0000" \
        git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m Quiet
    {
        opening quiet 11m ana "$PROJECT" main
        echo '{"tool":"Bash","call":"q1","body":{"input":{"command":"git commit -qm Quiet"}}}'
        echo '{"ago":"9m","kind":"result","tool":"Bash","call":"q1","head":{"status":"ok"}}'
        ran main q2 Bash '{"command":"git commit -qm Next"}' '{}'
        echo '{"kind":"session","event":"stop","body":{"head":"77aa77aa77"}}'
        ran main q3 Bash '{"command":"cat notes"}' '{"stdout":"[main 5555555] Quoted"}'
        echo '{"kind":"session","event":"stop","body":{"head":"5555555555"}}'
    } | scribe
    same "$(column '[.call,.basis]' who HEAD)" '["q1","time"]'
    same "$(column '[.call,.basis]' who 77aa77a)" '["q2","head"]'
    same "$(hooktally who 5555555)" 'No recorded call made that commit.'
}

@test "stats calls a rule noisy once people mostly overrule it" {
    same "$(column '[.rule,.hits,.sessions,.stopped,.noisy]' stats --rule git.reset-hard)" \
        '["git.reset-hard",3,2,3,false]'
    {
        echo '{"session":"'"$BUSY"'","kind":"approval","event":"approve","head":{"of":8}}'
        decided p1 'git push -f' review asked git.force-push
        echo '{"kind":"result","call":"p1","head":{"status":"ok"}}'
        decided p2 'git push -f' review approved git.force-push
        decided p3 'git push -f' review asked git.force-push
        echo '{"kind":"result","call":"p3","head":{"status":"error","ran":false}}'
    } | scribe
    same "$(column '[.hits,.approved,.noisy]' stats --rule git)" '[4,3,true] [3,0,false]'
    [[ $(hooktally stats) =~ git.force-push.*noisy ]]
    lacks "$(hooktally flags)" 'hooktally approve'
}

@test "records of unforeseen shapes are shown, and every view's JSON stays JSON" {
    odd_session
    local view
    for view in 'sessions odd' 'log odd --full' 'log odd --tree' 'flags odd' 'status odd' stats; do
        # shellcheck disable=SC2086 # A verb and its arguments.
        run hooktally $view
        ((status <= 1 && ${#lines[@]} > 1))
        # shellcheck disable=SC2086
        hooktally $view --json | jq -se 'length > 0'
    done
}

# Enough bytes to make the cache worth writing.
bulky_session() {
    local text
    text=\"$(printf 'word %.0s' {1..35000})\"
    { opening bulky 20d cy /srv/logs main && for _ in {1..7}; do ran main c Bash '{}' "$text"; done; } |
        scribe
}

@test "the cache changes no answer: fresh, grown, damaged or deleted" {
    local cache=$HOOKTALLY_HOME/cache/summaries fresh
    bulky_session
    fresh=$(hooktally sessions --json)
    [[ -s $cache ]]
    same "$(hooktally sessions --json)" "$fresh"
    scribe <<<'{"session":"'"$BUSY"'","agent":"a9","head":{"decision":"deny"}}'
    same "$(column '[.calls,.agents,.denied]' sessions -n 1)" '[8,4,3]'
    fresh=$(hooktally sessions --json)
    rewrite 's/Rotate/Potato/' "$cache"
    same "$(hooktally sessions --json)" "$fresh"
    rm -r "$HOOKTALLY_HOME/cache"
    same "$(hooktally sessions --json)" "$fresh"
}

@test "the cache keeps nothing of a body that is gone" {
    bulky_session
    hooktally sessions >/dev/null
    grep -q 'rounding bug' "$HOOKTALLY_HOME/cache/summaries"
    hooktally erase "$BUSY" --reason test --yes
    run -1 grep -rq 'rounding bug' "$HOOKTALLY_HOME"
    lacks "$(hooktally sessions)" 'rounding bug'
    contains "$(hooktally log "$BUSY")" '(erased)'
    same "$(column .subject flags "$BUSY" | tr ' ' '\n' | uniq -c | xargs)" '6 (erased)'
}

@test "a home that cannot be written is read all the same" {
    bulky_session
    use_rig
    export RIG_FAULT=any:1+:erofs
    same "$(column .user sessions)" 'ana ben cy'
    run -1 hooktally flags
    run -0 hooktally
    [[ ! -e $HOOKTALLY_HOME/cache/summaries ]]
}

@test "--grep takes either of two texts, and shows the line that it found" {
    same "$(column .seq log --grep LEFTPAD --grep 'to cents')" '5 15'
    contains "$(hooktally log --grep '1 file')" '│ 1 file changed'
    lacks "$(hooktally log --grep leftpad)" │
    { echo '{"session":"'"$BUSY"'"}' && said "\"$(printf 'é%.0s' {1..300}) the needle\""; } | scribe
    [[ $(COLUMNS=90 hooktally log --grep needle) == *'│ the needle' ]]
}

@test "who . covers the project's other worktrees, and outside a repository only that folder" {
    {
        echo '{"session":"other","kind":"session","event":"start",
            "body":{"project":"'"$PROJECT"'","worktree":"/trees/b"}}'
        ran main there Write '{}' '{}' "$(touches write /trees/b/new.py)"
    } | scribe
    same "$(column .call who .)" 'there c7'
    mkdir "$HOME/empty" && cd "$HOME/empty"
    same "$(column .call who .) $(column .call who src/app.py)" ' c7'
    contains "$(hooktally who 9abc123)" 'made 9abc123 · agent main · record 14'
}

@test "trace names the call that started an agent, and trace and diff admit damage and erasure" {
    scribe <<<'{"session":"'"$BUSY"'","kind":"detail","event":"match","agent":"a1","call":"c1"}'
    same "$(column 'select(.parent_call) | [.call,.agent,.parent_call]' trace)" '["c1","a1","c6"]'
    rewrite '3s/.*/garbage/' "$(ledger "$BUSY")"
    run -0 hooktally trace
    contains "$output" '1 line of session'
    run -0 hooktally diff last last
    contains "$output" '1 line of session'
    hooktally erase "$OLD" --reason test --yes
    same "$(column '[.erased,.violations[].rule]' trace "$OLD")" '[true,"git.reset-hard"]'
    run -2 hooktally diff "$OLD" last
    contains "$output" 'is erased'
}

@test "flags puts a call that ran in spite of the gate first, and says what it left out" {
    {
        echo '{"session":"'"$OLD"'","kind":"flag","head":{"rules":["transcript.ran-blocked"],"of":3}}'
        for n in {1..7}; do decided "p$n" "pip install p$n" flag passed packages.unknown; done
    } | scribe
    run -1 hooktally flags
    same "${lines[0]}" 'flagged  transcript.ran-blocked'
    contains "$output" 'and 3 more, which --rule packages.unknown lists'
}

@test "a reader that leaves early changes no status" {
    long_session 3000
    run -0 bash -o pipefail -c 'hooktally log long | head -n 1'
    same "$output" 'session long'
}

@test "a filter that matches no session is no all-clear" {
    local verb
    for verb in flags stats log 'who .'; do
        # shellcheck disable=SC2086 # A verb and its arguments.
        same "$(hooktally $verb --branch mian)" 'No session matches.'
    done
    run -2 hooktally review --branch mian --command false
    contains "$output" 'no session matches'
    run -0 hooktally review --since 1s --command false
}

@test "--host chooses the sessions of one coding agent" {
    SESSION=on-codex payload SessionStart | hooktally-session --host codex
    same "$(hooktally sessions --host Codex --json | jq -r .session)" on-codex
    same "$(hooktally log --host gemini)" 'No session matches.'
}

@test "status counts a repeated call in one row" {
    run -0 hooktally
    same "$(grep -c git.reset-hard <<<"$output")" 1
    contains "$output" '×2  git reset --hard'
}

@test "where bodies are gone, status and who do not say that nothing changed" {
    hooktally bundle "$BUSY" --digests-only -o heads.tar
    contains "$(hooktally status heads.tar)" 'Changed  not known for 7 calls (left out)'
    hooktally erase "$BUSY" --record 11 --yes
    contains "$(hooktally status "$BUSY")" 'Changed  not known for 1 call (erased)'
    run -0 hooktally who src/app.py
    contains "$output" '1 call could not be searched'
}

@test "status and verify give their counts the same names" {
    hooktally erase "$BUSY" --record 11 --yes
    local counts='{records, records_sealed, calls_ungated, gaps, bodies_erased, bodies_left_out}'
    same "$(hooktally status "$BUSY" --json | jq -c ".verification | $counts")" \
        "$(hooktally verify "$BUSY" --json | jq -c "$counts")"
}
