#!/usr/bin/env bats
# The report in headless Chromium. The checks are in report.js, which drives one browser for all.
load ../support/common
load ../support/reading
load ../support/tools

@test "the report works in a browser" {
    two_sessions
    hooktally dismiss "$BUSY" 5 -m 'a vendored package'
    hooktally report "$BUSY" -o busy.html
    hooktally anchor "$HOME/anchors"
    hooktally report --all --anchor "$HOME/anchors" -o all.html
    hooktally bundle "$BUSY" --digests-only -o heads.tar
    hooktally report heads.tar -o heads.html
    hostile_session
    hooktally report hostile -o hostile.html
    hooktally report --all -o hostile-all.html
    odd_session
    hooktally report odd -o odd.html
    long_session 10000
    hooktally report long -o long.html
    sed -i 's/leftpad/harmless/' "$(ledger "$BUSY")"
    hooktally report "$BUSY" -o tampered.html
    NODE_PATH=$(browser_driver) node --test-reporter=tap "$ROOT/tests/outside/report.js"
}
