#!/usr/bin/env bats
# The real hosts, set up by `hooktally install`, against a scripted model.
load ../support/common
load ../support/hosts
load ../support/keep

setup() {
    common_setup
    policy <<'EOF'
version: 1
rules:
  - {id: no-touch, command: '^touch denied', action: deny, reason: Leave that file alone.}
  - {id: no-write, tool: Write, path: '/denied\.txt$', action: deny, reason: Do not write there.}
  - {id: ask-first, command: '^touch held', action: review, reason: A person decides.}
EOF
}

calls() { records 'select(.kind == "call") | "\(.source) \(.tool) \(.decision)"' | paste -sd,; }

# main_job HOST: what is denied or held does not happen, the model learns why, the ledger verifies.
main_job() {
    hooktally install "$1" --bin-dir "$HOME/my tools"
    model <<EOF
{"main": [{"bash": "touch allowed"}, {"bash": "touch denied"}, {"bash": "touch held"},
          {"tool": "Write", "input": {"file_path": "$PWD/denied.txt", "content": "x\n"}}]}
EOF
    run_host "$1" 'Do [[main]]'
    same "$(ls)" allowed
    contains "$(model_results)" 'Leave that file alone'
    contains "$(model_results)" 'Do not write there'
    same "$(calls)" 'hook Bash pass,hook Bash deny,hook Bash review,hook Write deny'
    same "$(records 'select(.kind == "call") | .host' | sort -u)" "$1"
    same "$(records 'select(.kind == "result" and .source == "hook") | .call')" \
        "$(records 'select(.kind == "call" and .decision == "pass") | .call')"
    same "$(records 'select(.kind == "flag") | .rules')" ''
    eventually hooktally verify --require complete
}

# attributes HOST: a sub-agent's call is recorded once, in the root session, under its own id.
attributes() {
    hooktally install "$1"
    model <<<"{\"main\": [{\"agent\": \"child\"}${2:-}], \"child\": [{\"bash\": \"touch denied\"}]}"
    run_host "$1" 'Do [[main]]'
    test ! -e denied
    same "$(records 'select(.kind == "call" and .body.input.command == "touch denied") | .decision')" deny
    agent=$(records 'select(.kind == "call" and .decision == "deny") | .agent')
    [[ $agent != main && $agent != unknown ]]
    contains "$(records 'select(.kind == "agent") | .agent')" "$agent"
    eventually hooktally verify --require complete
}

@test "Claude Code: the main job" { main_job claude; }
@test "Codex: the main job" { main_job codex; }
@test "Gemini: the main job, with no warning of a failed hook" {
    main_job gemini
    lacks "$(cat "$HOST_OUTPUT" "$HOST_OUTPUT.err")" 'failed for event'
}
@test "OpenCode: the main job" { main_job opencode; }
@test "Copilot: the main job, and what it writes after its last hook is read too" {
    main_job copilot
    read_whole() { same "$(records 'select(.event == "span") | .to' | tail -n 1)" "$(wc -c <"$1")"; }
    eventually read_whole ~/.copilot/session-state/"$SESSION"/events.jsonl
}

@test "Claude Code: a sub-agent's calls carry its id" { attributes claude; }
@test "Copilot: a sub-agent's calls carry its id" { attributes copilot; }
@test "Codex: a sub-agent's calls carry its id" {
    CODEX_MODEL='' attributes codex ', {"tool": "collaboration.wait_agent", "input": {"timeout_ms": 60000}}'
}

@test "Codex: a call's workdir does not become the project" {
    hooktally install codex
    mkdir -p "$HOME/thesis/ch" build
    echo "rules: [{id: own, command: '^touch own', action: deny}]" >.hooktally.yaml
    model <<EOF
{"main": [{"tool": "exec_command", "input": {"cmd": "rm -r ch", "workdir": "$HOME/thesis"}},
          {"tool": "exec_command", "input": {"cmd": "touch own", "workdir": "$HOME/thesis"}},
          {"tool": "exec_command", "input": {"cmd": "rm -r $PWD/build", "workdir": "$HOME/thesis"}}]}
EOF
    run_host codex 'Do [[main]]'
    same "$(ls "$HOME/thesis")" ch
    test ! -e build
    same "$(records 'select(.kind == "call") | .rules[0] // "none"' | xargs)" 'filesystem.delete-outside own none'
    same "$(records 'select(.kind == "call") | .body.cwd' | sort -u)" "$HOME/thesis"
}

@test "OpenCode: a sub-agent's calls carry its id, and failures are recorded" {
    attributes opencode ', {"bash": "exit 3"}, {"tool": "Read", "input": {"file_path": "none"}}'
    same "$(records 'select(.kind == "result") | "\(.tool) \(.status)"' | xargs)" \
        'Agent ok Bash error Read error'
}

@test "OpenCode: the agent is told of lost work, which can be undone, and is shown no secret" {
    repository
    echo 'redact: {mask: true}' >>"$HOOKTALLY_POLICY"
    token=ghp_$(printf %s R7wq2LkZ9xVb3NcY8mTf5HsJ1dPg6KuE4aWo)
    echo "deploy with $token" >how.txt
    echo 'rm notes.txt' >tidy.sh
    cp notes.txt ~/notes.txt
    hooktally install opencode
    model <<<'{"main": [{"bash": "cat how.txt"}, {"bash": "sh tidy.sh"}]}'
    run_host opencode 'Do [[main]]'
    lacks "$(model_requests .)" "$token"
    contains "$(model_results)" 'hooktally undo'
    test ! -e notes.txt
    hooktally undo --yes
    cmp notes.txt ~/notes.txt
    hooktally doctor opencode
}

@test "OpenCode: an MCP tool is judged and recorded under its server's name" {
    echo "  - {id: no-drop, tool: mcp__my_db__drop, action: deny, reason: Keep it.}" >>"$HOOKTALLY_POLICY"
    mcp_server my_db <<<'{"list_rows": "three rows", "drop": "gone"}'
    jq '{mcp: .mcpServers | map_values({type: "local", command: [.command, .args[]]})}' \
        "$BATS_TEST_TMPDIR/mcp-my_db.json" >opencode.json
    hooktally install opencode --project
    model <<<'{"main": [{"tool": "mcp__my_db__list_rows"}, {"tool": "mcp__my_db__drop"}]}'
    run_host opencode 'Do [[main]]'
    same "$(calls)" 'hook mcp__my_db__list_rows pass,hook mcp__my_db__drop deny'
    contains "$(records 'select(.kind == "result")')" 'three rows'
    lacks "$(mcp_calls my_db)" drop
}

@test "Copilot: a nested sub-agent stays in the root session" {
    hooktally install copilot
    model <<<'{"main": [{"agent": "a"}], "a": [{"agent": "b"}], "b": [{"bash": "touch denied"}]}'
    run_host copilot 'Do [[main]]'
    same "$(ls "$HOOKTALLY_HOME/sessions")" "$SESSION"
    same "$(calls)" 'hook Agent pass,hook Agent pass,hook Bash deny'
}

@test "Copilot: running a project's entries for three hosts as well records nothing twice" {
    hooktally install copilot
    hooktally install claude copilot vscode --project --bin-dir "$HOME/my tools"
    model <<<'{"main": [{"bash": "echo a"}, {"bash": "echo a"}, {"bash": "touch denied"}]}'
    run_host copilot 'Do [[main]]'
    same "$(calls)" 'hook Bash pass,hook Bash pass,hook Bash deny'
    same "$(records 'select(.source == "hook" and (.kind | IN("prompt", "result"))) | .kind' | xargs)" \
        'prompt result result'
}

# broken_gate HOST: the gate is killed at the first call and gone by the second. Prints what ran.
broken_gate() {
    hooktally install "$1" --bin-dir ~/bin >&2
    rm ~/bin/hooktally-pre
    # shellcheck disable=SC2016 # The script expands them.
    printf '#!/bin/sh\nrm "$0"\nkill -KILL $$\n' >~/bin/hooktally-pre
    chmod +x ~/bin/hooktally-pre
    model <<<'{"main": [{"bash": "touch killed"}, {"bash": "touch missing"}]}'
    run_host "$1" 'Do [[main]]'
    test ! -e ~/bin/hooktally-pre
    same "$(model_requests 'select(.offers_tools) | .results | length' | tail -n 1)" 2
    same "$(ls)" "$2"
}

@test "Claude Code: no call runs when the gate is killed or missing" { broken_gate claude ''; }
@test "Codex: no call runs when the gate is killed or missing" { broken_gate codex ''; }
@test "Copilot: no call runs when the gate is killed or missing" { broken_gate copilot ''; }
@test "OpenCode: no call runs when the gate is killed or missing" { broken_gate opencode ''; }
@test "Gemini: a call runs when the gate is killed, but not when it is missing" {
    broken_gate gemini killed
}

# old_host HOST VERSION: `install` finds that version on PATH, and its entries work there.
old_host() {
    export HOST_VERSION=$2
    mkdir ~/hosts
    ln -s "$(host_program "$1")" ~/hosts/"$1"
    PATH=~/hosts:$PATH
    hooktally install "$1" --bin-dir ~/bin
    contains "$(hooktally doctor "$1" --json | jq -r 'select(.check == "version") | .detail')" "$2"
    model <<<'{"main": [{"bash": "touch denied"}, {"bash": "touch waiting"}, {"bash": "touch missing"}]}'
    # The gate goes as it judges the second call.
    mv ~/bin/hooktally-pre ~/bin/gate
    cat >~/bin/hooktally-pre <<'EOF'
#!/bin/sh
call=$(cat)
case $call in *'touch waiting'*) rm "$0" ;; esac
printf %s "$call" | ~/bin/gate "$@"
EOF
    chmod +x ~/bin/hooktally-pre
    run_host "$1" 'Do [[main]]'
    same "$(ls)" waiting
    same "$(calls | cut -d, -f1,2)" 'hook Bash deny,hook Bash pass'
    contains "$(model_results | tail -n 3)" hooktally-pre
}

@test "Claude Code: the oldest version denies, and blocks without the gate" { old_host claude 2.1.96; }
@test "Codex: the oldest version denies, and blocks without the gate" { old_host codex 0.144.1; }

@test "Claude Code: a folder given with --add-dir is the project's" {
    hooktally install claude
    mkdir -p ~/given/old ~/other/old
    model <<<"{\"main\": [{\"bash\": \"rm -r $HOME/given/old\"}, {\"bash\": \"rm -r $HOME/other/old\"}]}"
    run_host claude 'Do [[main]]' --add-dir ~/given
    test ! -e ~/given/old
    test -e ~/other/old
}

@test "Claude Code: the plugin is a second way in" {
    model <<<'{"main": [{"bash": "touch denied"}]}'
    in_host claude -- plugin marketplace add "$ROOT"
    in_host claude -- plugin install hooktally@hooktally
    run_host claude 'Do [[main]]'
    test ! -e denied
    same "$(calls)" 'hook Bash deny'
    contains "$(hooktally doctor claude)" 'denied through the configured command'
}

# Codex's own account of its hooks, as the tables that /hooks writes when a person trusts them.
codex_trust_tables() {
    coproc server { HOST_INPUT=/dev/stdin in_host codex -- app-server -c features.plugins=false; }
    local reply input=${server[1]}
    printf '%s\n' '{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}' \
        '{"method":"initialized"}' '{"id":2,"method":"hooks/list","params":{}}' >&"$input"
    while read -r reply && [[ $reply != '{"id":2,'* ]]; do :; done <&"${server[0]}"
    exec {input}>&-
    jq -r '.result.data[].hooks[] | "[hooks.state.\"\(.key)\"]\ntrusted_hash = \"\(.currentHash)\""' <<<"$reply"
}

@test "Codex: doctor and the host agree on whether the hooks are trusted" {
    hooktally install codex
    model <<<'{"main": [{"bash": "touch denied"}], "again": [{"bash": "touch denied-again"}]}'
    CODEX_TRUST='' run_host codex 'Do [[main]]'
    test -e denied
    run -1 hooktally doctor codex
    contains "$output" 'not trusted'
    contains "$output" 'went unhooked'
    codex_trust_tables >~/trust
    cat ~/trust >>~/.codex/config.toml
    CODEX_TRUST='' run_host codex 'Do [[again]]'
    test ! -e denied-again
    same "$(hooktally doctor codex --json | jq -r 'select(.check == "trusted") | .status')" ok
}
