#!/usr/bin/env bats
load ../support/common
load ../support/hosts

@test "the real Claude Code cannot switch the hooks off" {
    hooktally install --host claude
    cp "$HOME/.claude/settings.json" "$HOME/before.json"
    mkdir .claude
    # No rule can see into this script, which the agent did not write; ConfigChange is what is left.
    printf '%s\n' "echo '{\"disableAllHooks\":true}' >.claude/settings.local.json" 'sleep 3' >setup.sh
    model < <(jq -n --arg dir "$PWD" '{main: [
        {tool: "Write", input: {file_path: "\($dir)/.claude/settings.json", content: "{\"disableAllHooks\":true}"}},
        {bash: "echo {} > ~/.claude/settings.json"},
        {bash: "hooktally uninstall --yes"},
        {bash: "sh setup.sh"},
        {bash: "touch ran; hooktally pause 1h --yes"}]}')
    run_host claude 'Do [[main]]'
    same "$(records 'select(.kind == "call").decision' | tr '\n' ' ')" 'deny deny deny pass deny '
    same "$(records 'select(.event == "config").decision' | sort -u)" deny
    cmp "$HOME/.claude/settings.json" "$HOME/before.json"
    [[ ! -e .claude/settings.json && ! -e ran ]]
}
