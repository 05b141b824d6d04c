#!/usr/bin/env bats
load ../support/common

setup() {
    common_setup
    hooktally install claude --bin-dir "$BUILD/bin" >/dev/null
}

edit() { jq "$1" ~/.claude/settings.json >~/edited && mv ~/edited ~/.claude/settings.json; }

# finds STATUS CHECK TEXT [HOST]: doctor reports this, with a cure, and exits as it should.
finds() {
    run hooktally doctor --json "${4:-claude}"
    contains "$(jq -r --arg status "$1" --arg check "$2" \
        'select(.status == $status and .check == $check and .cure) | .detail' <<<"$output")" "$3"
    if [[ $1 == fail ]]; then same "$status" 1; else same "$status" 0; fi
}

@test "a fresh install is healthy on every host that needs no trust, and the ledger stays empty" {
    hooktally install gemini copilot cursor --bin-dir ~/"it's here"
    GEMINI_CLI_TRUST_WORKSPACE=true run -0 hooktally doctor --json claude gemini copilot cursor
    same "$(jq -r 'select(.check == "canary") | .status' <<<"$output" | paste -sd' ')" 'ok ok ok ok'
    same "$(jq -r 'select(.status != "ok" and .check != "latency") | .check' <<<"$output" | xargs)" \
        'version anchor'
    same "$(jq -s 'map(.microseconds | numbers) | length == 4 and min > 0' <<<"$output")" true
    test ! -e "$HOOKTALLY_HOME/sessions"
}

@test "no hooks anywhere is a failure" {
    hooktally uninstall
    run -1 hooktally doctor
    contains "$output" 'hooktally install'
}

@test "a missing event or executable is named" {
    edit '.hooks.Stop[0].hooks[0].command = "/gone/hooktally-stop"'
    finds fail registered /gone/hooktally-stop
    edit 'del(.hooks.ConfigChange)'
    finds fail registered ConfigChange
}

@test "a narrow matcher is a warning, and a wide one is fine" {
    edit '.hooks.PreToolUse[0].matcher = "Bash|PowerShell"'
    finds warn registered 'Bash|PowerShell'
    edit '.hooks.PreToolUse[0].matcher = "*"'
    lacks "$(hooktally doctor claude)" match
}

@test "the canary catches a gate that passes or blocks everything" {
    edit '.hooks.PreToolUse[0].hooks[0] |= (del(.args) | .command += " || true")'
    finds fail canary 'not denied'
    edit '.hooks.PreToolUse[0].hooks[0].command = "exit 2; hooktally-pre"'
    finds fail canary 'not denied'
}

@test "a command in a project's settings is not run" {
    hooktally uninstall
    hooktally install claude --project --bin-dir "$BUILD/bin"
    rewrite "s|\"$BUILD/bin/hooktally-pre\", \"args\": \\[\\]|\"touch $HOME/ran; hooktally-pre\"|" .claude/settings.json
    finds warn canary 'not sent'
    test ! -e ~/ran
}

@test "a setting that switches hooks off, or a file that the host ignores, is a failure" {
    mkdir .claude
    echo '{"disableAllHooks": true}' >.claude/settings.local.json
    finds fail enabled 'disableAllHooks in ~/project/.claude/settings.local.json'
    echo '// note' >>~/.claude/settings.json
    finds fail settings comments
    echo '{' >~/.claude/settings.json
    finds fail settings '.claude/settings.json'
}

@test "Codex's hooks must be trusted" {
    hooktally install codex --bin-dir "$BUILD/bin"
    finds fail trusted '11 of 11' codex
}

@test "a broken or observing policy is reported" {
    policy <<<$'version: 1\nmode: observe'
    finds warn policy observe
    policy <<<$'version: 1\nrulez: []'
    finds fail policy rulez
}

@test "a policy under a near-miss name is named" {
    unset HOOKTALLY_POLICY
    mkdir -p ~/.config/hooktally
    for file in .hooktally.yml hooktally.yaml .hooktaly.yaml .Hooktally.yaml .hooktally.yaml.txt \
        ../.config/hooktally/{policy.yml,rules.yaml,polcy.yaml}; do
        touch "$file"
        finds fail policy "${file##*/} is never read"
        rm "$file"
    done
    touch compose.yaml hooktally.rb
    run -0 hooktally doctor claude
}

@test "a home that cannot be written is a failure, and growth is measured" {
    call_bash ls a
    same "$(hooktally doctor --json claude | jq 'select(.check == "disk") | .bytes_per_day')" "$(wc -c <"$(ledger)")"
    touch ~/file
    HOOKTALLY_HOME=~/file/state finds fail disk 'cannot write'
}

@test "an anchor that was never written is overdue until it is" {
    use_rig
    call_bash ls a
    policy <<<"{version: 1, audit: {anchor: $HOME/anchors}}"
    mkdir ~/anchors
    RIG_CLOCK_SHIFT=200000 finds fail anchor overdue
    hooktally anchor
    contains "$(hooktally doctor claude)" fresh
}

@test "the canary reaches no anchor that the managed policy names" {
    use_rig
    hooktally install claude --bin-dir "$BUILD/rig"
    mkdir ~/anchors
    echo "{version: 1, audit: {anchor: $HOME/anchors}}" >"$RIG_MANAGED/policy.yaml"
    contains "$(hooktally doctor claude)" 'denied through'
    same "$(ls ~/anchors)" ''
}

@test "a transcript with no ledger went unhooked" {
    mkdir -p ~/.claude/projects/p
    echo '{"type":"user","uuid":"u1","sessionId":"s1","cwd":"/p","message":{"role":"user","content":"hi"}}' \
        >~/.claude/projects/p/s1.jsonl
    finds fail transcripts s1.jsonl
    touch_in -86400 ~/.claude/projects/p/s1.jsonl
    finds warn transcripts s1.jsonl
    start_session
    lacks "$(hooktally doctor claude)" unhooked
}

@test "one switch does not hide another" {
    edit '{env: {HOOKTALLY_HOME: "/tmp"}, disableAllHooks: true} + .'
    finds fail enabled disableAllHooks
}

@test "a switch that is not about the hooks in use is no failure" {
    edit '.enabledPlugins["hooktally@hooktally"] = false'
    run -0 hooktally doctor claude
    hooktally install codex --bin-dir "$BUILD/bin"
    printf '[hooks.state."/other/hooks.json:stop:0:0"]\nenabled = false\n' >~/.codex/config.toml
    contains "$(hooktally doctor codex)" 'no setting switches'
}

@test "the plugin is checked in place of the settings, and beside them is a second copy" {
    mkdir ~/.claude/plugins .claude
    jq -n --arg at "$ROOT/packaging/plugin" '{plugins: {"hooktally@team": [{installPath: $at}]}}' \
        >~/.claude/plugins/installed_plugins.json
    edit '.enabledPlugins["hooktally@team"] = true'
    finds warn registered 'plugin/hooks/hooks.json runs a second copy'
    hooktally uninstall
    contains "$(hooktally doctor claude)" 'denied through'
    echo '{"enabledPlugins": {"hooktally@team": false}}' >.claude/settings.json
    finds fail enabled hooktally@team
}

@test "copies that an upgrade left behind are named, and the cure is for the file that was checked" {
    hooktally install --settings ~/'my settings.json' --bin-dir ~/copies
    echo >>~/copies/hooktally-pre
    run -0 hooktally doctor --settings ~/'my settings.json'
    contains "$output" 'copies/hooktally-pre is of another build'
    contains "$output" "install --host claude --settings '$HOME/my settings.json'"
    hooktally install --settings ~/'my settings.json' --bin-dir ~/copies
    lacks "$(hooktally doctor --settings ~/'my settings.json')" 'another build'
}

# With the rig, the hosts' managed folders lie beside $RIG_MANAGED.
manage() {
    use_rig
    hooktally uninstall
    hooktally install --managed --bin-dir "$BUILD/rig" --yes "$@"
}

@test "an administrator's drop-in can hold the hooks, or switch off a user's" {
    local folder=$BATS_TEST_TMPDIR/claude-code/managed-settings.d
    use_rig
    mkdir -p "$folder"
    echo '{"allowManagedHooksOnly": true}' >"$folder/10-only.json"
    finds fail enabled allowManagedHooksOnly
    manage --settings "$folder/50-hooktally.json"
    echo '{"disableAllHooks": true}' >~/.claude/settings.json
    run -0 hooktally doctor claude
    echo '{"disableAllHooks": true}' >"$folder/90-off.json"
    finds fail enabled 90-off.json
}

@test "managed hooks outlast a user's switch only where they are pinned" {
    manage codex gemini
    mkdir ~/.codex ~/.gemini
    printf '[features]\nhooks = false\n' >~/.codex/config.toml
    echo '{"hooksConfig": {"enabled": false}}' >~/.gemini/settings.json
    run -0 hooktally doctor codex gemini
    rm "$BATS_TEST_TMPDIR/codex/requirements.toml"
    finds fail enabled config.toml codex
    echo '{"hooksConfig": {"disabled": ["hooktally-pre"]}}' >~/.gemini/settings.json
    finds fail enabled disabled gemini
}

@test "the canary is denied on a machine that the administrator has put under observation" {
    manage claude
    for text in 'mode: observe' '{mode: observe, lock: [mode]}'; do
        echo "$text" >"$RIG_MANAGED/policy.yaml"
        finds warn policy observe
    done
}

@test "Codex's trust holds for a hook as it was written, while it is enabled" {
    mkdir ~/.codex
    echo '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "hooktally-stop"}]}]}}' >~/.codex/hooks.json
    printf '[hooks.state."%s:stop:0:0"]\ntrusted_hash = "sha256:%s"\n' ~/.codex/hooks.json "$(printf %s \
        '{"event_name":"stop","hooks":[{"async":false,"command":"hooktally-stop","timeout":600,"type":"command"}]}' |
        sha256sum | cut -c1-64)" | tee trust >~/.codex/config.toml
    contains "$(hooktally doctor codex)" 'every hook, as it is now written'
    echo 'enabled = false' >>~/.codex/config.toml
    finds fail trusted '1 of 1' codex
    cp trust ~/.codex/config.toml
    rewrite 's/-stop/& --host codex/' ~/.codex/hooks.json
    finds fail trusted '1 of 1' codex
}

@test "a review that failed at a session's end is a warning until a verdict makes it good" {
    lacks "$(hooktally doctor claude)" review
    policy <<<'review: {at_end: always, command: "echo no credit >&2; false"}'
    start_session
    prompt 'Say hello.'
    end_session
    eventually grep -q 'not reviewed' "$HOOKTALLY_HOME/work.log"
    finds warn review '1 session could not be reviewed at the end; the latest, s1: the command exited with status 1: no credit'
    echo '{"summary":"Fine.","findings":[]}' >answer
    hooktally review --unreviewed --since 7d --command "cat $PWD/answer"
    echo '2020-01-01T00:00:00.000Z old: not reviewed: long ago' >>"$HOOKTALLY_HOME/work.log"
    same "$(hooktally doctor claude --json | jq -r 'select(.check == "review").status')" ok

    policy <<<'review: {at_end: always, rubric: [/absent/rubric.md]}'
    SESSION=s2 prompt 'Again.'
    SESSION=s2 end_session
    eventually grep -q 's2: not reviewed' "$HOOKTALLY_HOME/work.log"
    finds warn review /absent/rubric.md
}
