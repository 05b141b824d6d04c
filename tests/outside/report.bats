#!/usr/bin/env bats
# The report in headless browsers. The checks are in report.js, which starts one browser for all.
load ../support/common
load ../support/reading
load ../support/keep
load ../support/report
load ../support/tools

setup_file() {
    BATS_TEST_TMPDIR=$BATS_FILE_TMPDIR common_setup
    local name pages=$BATS_FILE_TMPDIR
    two_sessions
    hooktally dismiss "$BUSY" 5 -m 'a vendored package'
    hooktally report "$BUSY" -o "$pages/busy.html"
    hooktally anchor "$HOME/anchors"
    hooktally report --all --anchor "$HOME/anchors" -o "$pages/two.html"
    hooktally bundle "$BUSY" --digests-only -o "$pages/heads.tar"
    hooktally report "$pages/heads.tar" -o "$pages/heads.html"
    working_session
    quoted_session
    imported_session
    hooktally report --all --anchor "$HOME/anchors" -o "$pages/all.html"
    hostile_session
    hooktally report --all -o "$pages/hostile-all.html"
    odd_session
    SESSION=rules pre_bash 'sudo rm -rf / && git push --force origin main' || true
    long_session 10000
    for name in work quoted imported hostile odd rules long; do hooktally report $name -o "$pages/$name.html"; done
    rewrite 's/leftpad/harmless/' "$(ledger "$BUSY")"
    hooktally report "$BUSY" -o "$pages/tampered.html"
}

in_browser() {
    cd "$BATS_FILE_TMPDIR" || return
    NODE_PATH=$(browser_driver) node --test-reporter=tap "$ROOT/tests/outside/report.js" "$1"
}

@test "the report works in Chromium" { in_browser chromium; }

@test "the report works in Firefox" { in_browser firefox; }
