#!/usr/bin/env bats
# What is particular to each host, by its payloads and settings. tests/outside runs the real ones.
load ../support/common

# finding CHECK HOST: the status and detail of doctor's lines for that check.
finding() {
    hooktally doctor "$2" --json | jq -r --arg check "$1" 'select(.check == $check) | "\(.status) \(.detail)"'
}

# pretend PROGRAM TEXT: puts a program on PATH that gives TEXT as its version.
pretend() {
    mkdir -p ~/pretend
    printf '#!/bin/sh\necho "%s"\n' "$2" >~/pretend/"$1"
    chmod +x ~/pretend/"$1"
    PATH=~/pretend:$PATH
}

cursor() {
    printf '{"conversation_id":"s1","cursor_version":"3.15","workspace_roots":["%s"],"hook_event_name":"%s",%s}' \
        "$PWD" "$2" "$3" | "hooktally-$1" "${@:4}"
}

vscode() {
    printf '{"timestamp":"2026-01-02T03:04:05.678Z","hook_event_name":"PreToolUse","session_id":"s1","cwd":"%s","tool_use_id":"%s","tool_name":"%s","tool_input":%s}' \
        "$PWD" "${ID:-t$RANDOM}" "$1" "$2" | hooktally-pre "${@:3}"
}

@test "Cursor: every hook that could object gets an answer, by either route" {
    local allow='{"permission":"allow"}' ls='"tool_name":"Shell","tool_input":{"command":"ls"}'
    same "$(cursor pre preToolUse "$ls,\"tool_use_id\":\"a\"" --host cursor)" "$allow"
    same "$(cursor pre preToolUse "$ls,\"tool_use_id\":\"a\"")" "$allow"
    same "$(cursor pre beforeReadFile '"file_path":"a"')" "$allow"
    same "$(cursor subagent subagentStart '"subagent_id":"b"')" "$allow"
    same "$(cursor session beforeSubmitPrompt '"prompt":"Go"')" '{"continue":true}'
    policy <<<'{version: 1, mode: observe}'
    same "$(cursor pre beforeShellExecution '"command":"git reset --hard"')" "$allow"
    run -2 hooktally-pre --host cursor <<<'{'
    contains "$output" '"permission":"deny"'
}

@test "Cursor: a command's own folder and a fraction of a millisecond are read" {
    run -2 cursor pre preToolUse '"cwd":"","tool_name":"Shell","tool_input":{"command":"rm -rf *","cwd":"/"}'
    cursor post postToolUse '"tool_name":"Shell","tool_input":{"command":"ls"},"tool_output":"{}","duration":12.75'
    contains "$(last_record .)" '"duration_ms":12'
}

@test "a host that was never run is installed only by name, and doctor does not vouch for it" {
    mkdir ~/.cursor ~/.vscode
    contains "$(hooktally install)" 'hooktally install --host cursor'
    same "$(find ~/.cursor ~/.vscode -type f)" ''
    test ! -e ~/.copilot
    contains "$(hooktally install cursor vscode)" 'whether that skips its own approval'
    contains "$(finding version vscode)" 'warn hooktally has never been tested'
    contains "$(finding canary cursor)" ok
}

@test "Cursor: the canary demands the answer" {
    hooktally install cursor --bin-dir ~/bin
    mv ~/bin/hooktally-pre ~/bin/real
    printf '#!/bin/sh\nexec ~/bin/real "$@" >/dev/null\n' >~/bin/hooktally-pre
    chmod +x ~/bin/hooktally-pre
    contains "$(finding canary cursor)" 'fail a harmless call did not get the answer'
}

@test "an old host gets only what it knows, and doctor refuses entries for a newer one" {
    hooktally install claude --bin-dir ~/bin
    pretend claude 'Please log in.'
    contains "$(finding version claude)" 'warn its program gave none'
    pretend claude '2.1.96 (Claude Code)'
    contains "$(finding registered claude)" 'fail 2.1.96 does not know the event Interrupt'
    hooktally install claude --bin-dir ~/bin
    same "$(grep -cE 'Interrupt|PreSkill|DirectoryAdded|"args"|onFailure' ~/.claude/settings.json)" 0
    hooktally doctor claude
    rm ~/bin/hooktally-pre
    run -2 sh -c "$(jq -r '.hooks.PreToolUse[0].hooks[0].command' ~/.claude/settings.json)"
    hooktally uninstall
    test ! -e ~/.claude/settings.json
    pretend claude '2.0.76 (Claude Code)'
    run -2 hooktally install claude
    contains "$output" 'upgrade it to 2.1.96'
}

@test "Claude Code: a prompt that no person sent is not taken for one" {
    for source in user sdk schedule_wakeup loop_wakeup system; do
        payload UserPromptSubmit "\"prompt\":\"Go\",\"source\":\"$source\"" | hooktally-session
    done
    same "$(records 'select(.kind == "prompt") | .origin' | xargs)" \
        'human human notification notification notification'
}

@test "Codex: a shell that it could type into is flagged, there alone" {
    payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"bash"}' | hooktally-pre --host codex
    same "$(last_record '"\(.decision) \(.rules[0])"')" 'flag codex.bare-shell'
    pre_bash bash
    same "$(last_record .decision)" pass
}

@test "Gemini: a denial is an answer and not a failure" {
    payload BeforeTool '"tool_name":"run_shell_command","tool_input":{"command":"rm -rf ~"}' >~/call
    same "$(hooktally-pre --host gemini <~/call | jq -r .decision)" deny
    run -2 sh -c 'hooktally-pre --host gemini <~/call >&-'
}

@test "Gemini: doctor knows of untrusted folders and of the sandbox" {
    hooktally install gemini
    contains "$(finding trusted gemini)" 'warn Gemini does not trust'
    echo "{\"$HOME/other\": \"TRUST_PARENT\"}" >~/.gemini/trustedFolders.json
    contains "$(finding trusted gemini)" ok
    echo "{\"$HOME\": \"TRUST_FOLDER\", \"$PWD\": \"DO_NOT_TRUST\"}" >~/.gemini/trustedFolders.json
    contains "$(finding trusted gemini)" fail
    contains "$(GEMINI_SANDBOX=false finding enabled gemini)" 'ok no setting'
    mkdir .gemini
    echo '{"tools": {"sandbox": "docker"}}' >.gemini/settings.json
    contains "$(finding enabled gemini)" 'fail Gemini runs in its sandbox'
}

@test "OpenCode: the plugin is installed, checked, protected and removed" {
    local plugin=$HOME/.config/opencode/plugins/hooktally.js
    hooktally install opencode
    contains "$(hooktally install opencode)" 'already installed'
    rewrite $'s/$/\r/' "$plugin"
    hooktally doctor opencode
    run -2 pre Edit "{\"file_path\":\"$plugin\",\"old_string\":\"throw new\",\"new_string\":\"new\"}"
    contains "$output" self-protection.hooks-off
    for command in "rm $plugin" 'rm -r ~/.config/opencode' 'opencode run --pure go' \
        'OPENCODE_PURE=1 opencode' 'echo x > .opencode/plugins/mine.js'; do
        run -2 pre_bash "$command"
        contains "$output" self-protection
    done
    echo '// changed' >>"$plugin"
    contains "$(finding registered opencode)" 'is not the plugin that this version writes'
    hooktally uninstall
    same "$(ls "${plugin%/*}")" ''
}

@test "OpenCode: its tools get the usual names" {
    opencode() { echo "{\"session_id\":\"s1\",\"cwd\":\"$PWD\",$1}" | hooktally-pre --host opencode; }
    run -2 opencode '"tool_name":"bash","tool_input":{"command":"rm -rf *","workdir":"/"}'
    run -2 opencode '"tool_name":"apply_patch","tool_input":{"patchText":"*** Add File: .hooktally.yaml\n+a"}'
    opencode '"tool_name":"my_db_list_rows","mcp_server":"my_db","tool_input":{}'
    same "$(last_record .tool)" mcp__my_db__list_rows
}

@test "VS Code: its tools are judged, whichever host's entry it runs" {
    local policy=$PWD/.hooktally.yaml edit='"oldString":"a","newString":"b"'
    for host in claude copilot vscode; do
        run -2 vscode run_in_terminal '{"command":"rm -rf ~"}' --host "$host"
        same "$(last_record '"\(.host) \(.tool)"')" 'vscode Bash'
    done
    run -2 vscode create_and_run_task '{"task":{"command":"git","args":["reset","--hard"]}}'
    run -2 vscode create_file "{\"filePath\":\"file://$PWD/%2ehooktally.yaml\",\"content\":\"a\"}"
    run -2 vscode replace_string_in_file "{\"filePath\":\"$policy\",$edit}"
    run -2 vscode multi_replace_string_in_file \
        "{\"replacements\":[{\"filePath\":\"a\",$edit},{\"filePath\":\"$policy\",$edit}]}"
    contains "$output" self-protection.policy
    run -2 vscode read_file "{\"filePath\":\"$HOME/.ssh/id_rsa\"}"
    same "$(vscode read_file '{"filePath":"README.md"}')" ''
}

@test "VS Code: a call that comes by two entries is recorded once" {
    ID=a vscode run_in_terminal '{"command":"ls"}' --host vscode
    ID=a vscode run_in_terminal '{"command":"ls"}'
    same "$(records 'select(.kind == "call") | .tool')" Bash
}

@test "VS Code and Copilot's cloud agent get entries that a shell runs" {
    hooktally install copilot vscode --project
    same "$(jq '[.hooks[][] | has("exec")] | any' .github/hooks/*.json | xargs)" 'false false'
    run -2 sh -c "$(jq -r '.hooks.preToolUse[0].bash' .github/hooks/hooktally.json)" \
        <<<'{"sessionId":"s1","toolName":"bash","toolArgs":"{\"command\":\"rm -rf ~\"}"}'
    mkdir .vscode
    echo '{"chat.useHooks": false,}' >.vscode/settings.json
    contains "$(finding enabled vscode)" 'fail "chat.useHooks" is false'
}

@test "an application's own tools keep their names and their host" {
    echo '{"session_id":"s1","timestamp":"2026-01-02T03:04:05Z","tool_use_id":"a","tool_name":"create_file","tool_input":{"path":"a"}}' |
        hooktally-pre
    same "$(last_record '"\(.host) \(.tool)"')" 'claude create_file'
}
