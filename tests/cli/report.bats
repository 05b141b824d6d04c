#!/usr/bin/env bats
# The report as a file. tests/outside/report.bats opens it in a browser.
load ../support/common
load ../support/reading
load ../support/keep
load ../support/report

setup() {
    common_setup
    two_sessions
}

outlines() { sed -n 's/.*class="outline">\(.*\)<\/script>/\1/p' "$1" | jq -cr "$2"; }

@test "the report is one private file, of the last session unless told otherwise" {
    run -0 hooktally report
    contains "$output" 'Wrote hooktally-report.html: 1 session'
    same "$(mode_of hooktally-report.html)" 600
    same "$(outlines hooktally-report.html '[.user,.verification.state,(.concerns|length)]')" \
        '["ana","intact",6]'
    run -1 grep -E 'https?:|src=|url\(|@import' hooktally-report.html
    hooktally report --all -o - >all.html
    same "$(outlines all.html .user | xargs)" 'ana ben'
    same "$(hooktally report "$OLD" -o old.html --json | jq .bytes)" "$(wc -c <old.html)"
}

@test "no markup or control of an agent's is in the file" {
    hooktally report "$BUSY" -o plain.html
    hostile_session
    hooktally report hostile -o hostile.html
    same "$(tr -cd '<' <hostile.html | wc -c)" "$(tr -cd '<' <plain.html | wc -c)"
    run -1 has_hidden_characters <hostile.html
    contains "$(outlines hostile.html .user)" '</script><img'
    contains "$(outlines hostile.html .user)" '\x1b[2J\u009b31m\u202egnp.exe'
}

@test "a long text is cut and says so, unless --full" {
    {
        opening long 0s ana "$PROJECT" main
        ran main c Bash '{}' "\"$(printf 'word %.0s' {1..9000})the end\""
    } | scribe
    hooktally report long -o cut.html
    run -1 grep -q 'word the end' cut.html
    grep -q '45 kB in all' cut.html
    hooktally report long -o - --full | grep -q 'word the end'
}

@test "kept copies reach the page only redacted, and only from their own home" {
    working_session
    hooktally report work -o "$HOME/work.html"
    grep -qF -- '-note20 notex20' "$HOME/work.html"
    grep -qF '+token = [REDACTED:' "$HOME/work.html"
    run -1 grep -e "$TOKEN" -e aubergine -e '</script><b>' "$HOME/work.html"
    same "$(outlines "$HOME/work.html" .restore)" 'hooktally undo work --discarded'

    hooktally bundle work -o "$HOME/work.tar"
    hooktally report "$HOME/work.tar" -o "$HOME/bundle.html"
    run -1 grep notex20 "$HOME/bundle.html"
    same "$(outlines "$HOME/bundle.html" '[.discarded > 0, .restore]')" '[true,null]'

    hooktally undo work --discarded --yes
    hooktally report work -o "$HOME/undone.html"
    same "$(outlines "$HOME/undone.html" '[.discarded, .restore]')" '[0,null]'

    rm -r "$HOOKTALLY_HOME/kept/copies"
    hooktally report work -o - | grep -q '"unkept":"its copy has expired'
}

@test "a long diff keeps some of both sides, and all of them with --full" {
    repository
    text old 3000 >big.txt
    script "sed s/old/new/g big.txt >big.new && mv big.new big.txt"
    hooktally report "$SESSION" -o "$HOME/cut.html"
    grep -q -- '-old1 oldx1.*more lines.*+new1 newx1' "$HOME/cut.html"
    run -1 grep newx3000 "$HOME/cut.html"
    hooktally report "$SESSION" --full -o - | grep -q 'oldx3000.*newx3000'
}

@test "a tampered session is still reported, as tampered" {
    rewrite 's/leftpad/harmless/' "$(ledger "$BUSY")"
    run -0 hooktally report -o report.html
    contains "$output" "session $BUSY: tampered: record 5"
    same "$(outlines report.html '.verification | [.state,.bad_record]')" '["tampered",5]'
}

@test "--anchor counts what anchors cover, and catches a home that was written afresh" {
    hooktally anchor "$HOME/anchors"
    hooktally dismiss last 5
    hooktally report --all --anchor "$HOME/anchors" -o report.html
    same "$(outlines report.html '.verification | [.state,.records,.records_anchored]' | xargs)" \
        '[intact,17,16] [intact,3,3]'
    rm -r "$HOOKTALLY_HOME"/{sessions,seals.jsonl,checkpoint}
    two_sessions
    hooktally report --anchor "$HOME/anchors" -o report.html
    same "$(outlines report.html .verification.state)" tampered
}

@test "a bundle is read like a home, and says what it left out" {
    hooktally bundle "$BUSY" --digests-only -o "$HOME/audit.tar"
    rm -r "$HOOKTALLY_HOME"
    hooktally report "$HOME/audit.tar" -o report.html
    same "$(outlines report.html '.verification | [.state,.bodies_left_out]')" '["intact",16]'
    contains "$(hooktally log "$HOME/audit.tar")" '(left out)'
    contains "$(hooktally flags --from "$HOME")" "hooktally log --from $HOME $BUSY --around 7"
    run -2 hooktally dismiss "$HOME/audit.tar" 5
    contains "$output" "this machine's home"
}

@test "it never overwrites the record, and names what went wrong" {
    run -2 hooktally report -o "$(ledger "$OLD")"
    contains "$output" 'part of the record'
    same "$(wc -l <"$(ledger "$OLD")")" 3
    run -2 hooktally report -o missing/report.html
    contains "$output" 'cannot write missing/report.html: No such file'
    run -2 bash -c "trap '' XFSZ; ulimit -f 8; hooktally report -o cut.html"
    contains "$output" 'File too large'
    [[ ! -e cut.html ]]
    run -2 hooktally report --user nobody
    contains "$output" 'no session matches'
}

@test "a report of all sessions says that one was deleted" {
    hooktally report --all -o before.html
    run -1 grep 'id="deleted"' before.html
    rm -r "$HOOKTALLY_HOME/sessions/$OLD"
    run -0 hooktally report --all -o after.html
    contains "$output" '1 sealed session was deleted'
    contains "$(grep 'id="deleted"' after.html)" 'Tampered'
}
