#!/usr/bin/env bats
# What a user can and cannot switch off after `install --managed`. Each host runs in a mount
# namespace of its own, where the image is laid over /etc and /usr/local.
load ../support/common
load ../support/hosts

setup() {
    common_setup
    policy <<<"{version: 1, rules: [{id: no-touch, command: '^touch denied', action: deny}]}"
    local image=$BATS_TEST_TMPDIR/image
    hooktally install --managed --host all --root "$image" >/dev/null
    # shellcheck disable=SC2016 # The inner shell expands it.
    HOST_WRAPPER=(unshare --mount --map-root-user sh -c 'for top in etc usr/local; do
        mount -t overlay overlay -o "lowerdir=$0/$top:/$top" "/$top" || exit; done; exec "$@"' "$image")
    mkdir ~/.claude ~/.codex ~/.gemini ~/.copilot
}

# gate_is on|off HOST [ARGUMENT...]
gate_is() {
    model <<<'{"main": [{"bash": "touch denied"}]}'
    run_host "$2" 'Do [[main]]' "${@:3}"
    if [[ $1 == off ]]; then
        rm denied
    else
        test ! -e denied
        same "$(records 'select(.kind == "call") | .decision')" deny
    fi
}

@test "Claude Code: neither a setting nor a flag switches managed hooks off" {
    echo '{"disableAllHooks": true}' >~/.claude/settings.json
    gate_is on claude
    gate_is on claude --bare
    gate_is on claude --safe-mode
    "${HOST_WRAPPER[@]}" hooktally doctor claude
}

@test "Claude Code: the same setting does end a user's own hooks" {
    HOST_WRAPPER=()
    echo '{"disableAllHooks": true}' >~/.claude/settings.json
    hooktally install claude --bin-dir "$BUILD/bin"
    gate_is off claude
}

@test "Codex: managed hooks need no trust and outlast the feature switch" {
    CODEX_TRUST='' gate_is on codex -c features.hooks=false
}

@test "Copilot: managed hooks outlast disableAllHooks" {
    echo '{"disableAllHooks": true}' >~/.copilot/settings.json
    gate_is on copilot
}

@test "Gemini: managed hooks outlast the switch, but a user can disable one by name" {
    echo '{"hooksConfig": {"enabled": false}}' >~/.gemini/settings.json
    gate_is on gemini
    jq '{hooksConfig: {disabled: [.hooks.BeforeTool[].hooks[].command]}}' \
        "$BATS_TEST_TMPDIR/image/etc/gemini-cli/settings.json" >~/.gemini/settings.json
    gate_is off gemini
    run -1 "${HOST_WRAPPER[@]}" hooktally doctor gemini
}
