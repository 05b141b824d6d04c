# shellcheck shell=bash
# Real hosts from npm, run against a scripted model on loopback. Load it after `common`.
#
#   hooktally install --host claude
#   model <<<'{"main": [{"bash": "git status"}, {"agent": "child"}], "child": [{"bash": "ls"}]}'
#   run_host claude 'Do [[main]]'
#   contains "$(model_results)" 'On branch main'
#
# mock_model.py describes scripts. run_host leaves the session's id in $SESSION, so `records` works.
# shellcheck source=tests/support/tools.bash
source "$ROOT/tests/support/tools.bash"

# More NAME=VALUE settings for the host's otherwise empty environment; a command to run it under.
HOST_ENV=() HOST_WRAPPER=()

# HOST_VERSION picks another than the usual one.
host_program() {
    local folder machine
    machine=$(node -p 'process.platform + "-" + process.arch') || return
    case $1 in
    claude)
        folder=$(npm_tool "@anthropic-ai/claude-code@${HOST_VERSION:-2.1.358}")/node_modules || return
        # The old ones are scripts for Node.
        if [[ -d $folder/@anthropic-ai/claude-code-$machine ]]; then
            echo "$folder/@anthropic-ai/claude-code-$machine/claude"
        else
            echo "$folder/.bin/claude"
        fi
        ;;
    codex)
        folder=$(npm_tool "@openai/codex@${HOST_VERSION:-0.177.3}") &&
            echo "$folder/node_modules/.bin/codex"
        ;;
    opencode)
        folder=$(npm_tool "opencode-ai@${HOST_VERSION:-1.19.5}") &&
            echo "$folder/node_modules/opencode-$machine/bin/opencode"
        ;;
    gemini) folder=$(npm_tool @google/gemini-cli@0.72.0) && echo "$folder/node_modules/.bin/gemini" ;;
    copilot)
        folder=$(npm_tool @github/copilot@1.0.102) &&
            echo "$folder/node_modules/@github/copilot-$machine/copilot"
        ;;
    esac
}

stop_model() {
    [[ -z ${MODEL_PID:-} ]] || kill "$MODEL_PID" 2>/dev/null || true
    MODEL_PID=
}

teardown() { stop_model; }

# model <<<SCRIPT: starts the model, in place of any earlier one.
model() {
    local files=$BATS_TEST_TMPDIR/model
    stop_model
    cat >"$files.json"
    : >"$files.log"
    : >"$files.port"
    python3 "$ROOT/tests/support/mock_model.py" "$files".{json,log,port} >&2 3>&- &
    MODEL_PID=$!
    eventually test -s "$files.port"
    MODEL_URL=http://127.0.0.1:$(<"$files.port")
}

# model_requests FILTER: runs jq on each request that the model received.
model_requests() { jq -cr "$1" "$BATS_TEST_TMPDIR/model.log"; }
# model_results [NAME]: the tool results that the conversation had been given by its last request.
model_results() {
    jq -rs --arg name "${1:-main}" 'map(select(.script == $name and .offers_tools)) | last.results[]' \
        "$BATS_TEST_TMPDIR/model.log"
}

# mcp_server NAME <<<TOOLS: gives Claude Code a server (see mock_mcp.py). mcp_calls NAME: its log.
mcp_server() {
    local files=$BATS_TEST_TMPDIR/mcp-$1
    cat >"$files.tools"
    : >"$files.log"
    jq -n --arg name "$1" '{mcpServers: {($name): {command: "python3", args: $ARGS.positional}}}' \
        --args "$ROOT/tests/support/mock_mcp.py" "$files".{tools,log} >"$files.json"
    MCP_CONFIGS+=("--mcp-config=$files.json")
}
mcp_calls() { cat "$BATS_TEST_TMPDIR/mcp-$1.log"; }

# in_host HOST [NAME=VALUE...] -- ARGUMENT...: the proxy settings keep it on loopback.
in_host() {
    local program name settings=()
    program=$(host_program "$1") || return
    shift
    while [[ $1 != -- ]]; do
        settings+=("$1")
        shift
    done
    shift
    for name in "${!HOOKTALLY_@}" "${!RIG_@}"; do settings+=("$name=${!name}"); done
    mkdir -p "$HOME/tmp"
    "${HOST_WRAPPER[@]}" timeout -k 5 180 env -i HOME="$HOME" PATH="$PATH" TMPDIR="$HOME/tmp" \
        SHELL=/bin/bash HTTPS_PROXY="$MODEL_URL" HTTP_PROXY="$MODEL_URL" NO_PROXY=127.0.0.1 \
        "${settings[@]}" "${HOST_ENV[@]}" "$program" "$@" <"${HOST_INPUT:-/dev/null}" 3>&-
}

# IS_SANDBOX is how Claude Code is told that root is a container's, as it is in CI.
start_claude() {
    in_host claude ANTHROPIC_BASE_URL="$MODEL_URL" ANTHROPIC_API_KEY=dummy IS_SANDBOX=1 \
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1 ENABLE_TOOL_SEARCH=false -- -p "$1" \
        --permission-mode bypassPermissions --output-format stream-json --verbose \
        "${MCP_CONFIGS[@]}" "${@:2}"
}

# CODEX_TRUST= leaves it to the settings whether the hooks are trusted. CODEX_MODEL= is the default
# model, which has sub-agents.
start_codex() {
    local name=${CODEX_MODEL-gpt-5.5} trust=${CODEX_TRUST---dangerously-bypass-hook-trust}
    local provider="{name='mock',base_url='$MODEL_URL/v1',wire_api='responses',env_key='MOCK_KEY'}"
    in_host codex MOCK_KEY=dummy -- exec --json -s "${CODEX_MODE:-danger-full-access}" --skip-git-repo-check \
        ${trust:+"$trust"} ${name:+--model "$name"} \
        -c "model_provider='mock'" -c "model_providers.mock=$provider" -c features.plugins=false \
        -c analytics.enabled=false -c features.shell_snapshot=false "${@:2}" "$1"
}

start_gemini() {
    local file=$HOME/.gemini/settings.json
    mkdir -p "${file%/*}"
    [[ -e $file ]] || echo '{}' >"$file"
    jq '.security.auth.selectedType = "gemini-api-key" | .privacy.usageStatisticsEnabled = false' \
        "$file" >"$file.new" && mv "$file.new" "$file"
    in_host gemini GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL="$MODEL_URL" \
        GEMINI_CLI_TRUST_WORKSPACE=true GEMINI_CLI_NO_RELAUNCH=true -- \
        -p "$1" --yolo -m gemini-2.5-flash --output-format stream-json "${@:2}"
}

# The cache holds the program, which unpacks itself on its first run.
start_copilot() {
    in_host copilot COPILOT_OFFLINE=true COPILOT_PROVIDER_BASE_URL="$MODEL_URL/v1" \
        COPILOT_MODEL=mock-model COPILOT_ALLOW_ALL=true XDG_CACHE_HOME="$TOOLS/copilot-cache" -- \
        -p "$1" --allow-all-tools --output-format json "${@:2}"
}

# Offline, it gives up at once on fetching the types for plugins.
start_opencode() {
    local provider="{\"anthropic\": {\"options\": {\"baseURL\": \"$MODEL_URL/opencode\", \"apiKey\": \"dummy\"}}}"
    in_host opencode OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 \
        npm_config_offline=true PWD="$PWD" \
        OPENCODE_CONFIG_CONTENT="{\"provider\": $provider, \"permission\": \"allow\", \"snapshot\": false}" \
        -- run --format json -m anthropic/claude-sonnet-4-5 "${@:2}" "$1"
}

# run_host HOST PROMPT [ARGUMENT...]: one unattended run, whose output is kept in $HOST_OUTPUT.
run_host() {
    HOST_OUTPUT=$BATS_TEST_TMPDIR/host.out
    "start_$1" "${@:2}" >"$HOST_OUTPUT" 2>"$HOST_OUTPUT.err" || {
        tail -c 2000 "$HOST_OUTPUT" "$HOST_OUTPUT.err" >&2
        return 1
    }
    SESSION=$(jq -Rnr '[inputs | fromjson? | objects | .session_id // .thread_id // .sessionId //
        .sessionID | strings] | last' "$HOST_OUTPUT")
    export SESSION
}
