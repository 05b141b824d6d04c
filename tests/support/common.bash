# shellcheck shell=bash
# What every bats file loads: a private HOME, a project to work in, payload builders, assertions.
bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BUILD=${BUILD:-$ROOT/build}
export ROOT BUILD SHARED=${SHARED:-$ROOT/../shared} FIXTURES=$ROOT/tests/fixtures
# shellcheck source=tests/support/portable.bash
source "$ROOT/tests/support/portable.bash"

# `install` and `doctor` ask each host on the PATH for its version. So a folder that holds one gives
# way to links to the rest of its programs.
hide_installed_hosts() {
    local folder host links hosts='claude codex copilot cursor-agent gemini opencode'
    for host in $hosts; do
        while type -P "$host" >/dev/null && folder=$(type -P "$host") && folder=${folder%/*} && [[ :$PATH: == *":$folder:"* ]]; do
            links=$(mktemp -d "$BATS_TEST_TMPDIR/path.XXXXXX")
            ln -s "$folder"/* "$links"
            # shellcheck disable=SC2086 # One word a host.
            (cd "$links" && rm -f $hosts)
            PATH=:$PATH: && PATH=${PATH//":$folder:"/:$links:} && PATH=${PATH#:} && PATH=${PATH%:}
        done
    done
}

# Leaves nothing of the machine's own agents, settings or credentials in reach.
common_setup() {
    local name
    for name in $(compgen -e); do
        case $name in
        CLAUDE* | ANTHROPIC* | OPENAI* | CODEX* | GEMINI* | COPILOT* | CURSOR* | AI_AGENT | AWS_* | \
            OTEL_* | XDG_* | HOOKTALLY_* | GIT* | CI | RIG_* | NO_COLOR | PAGER) unset "$name" ;;
        esac
    done
    # On macOS the temporary folder lies behind a link, and recorded paths do not.
    BATS_TEST_TMPDIR=$(cd "$BATS_TEST_TMPDIR" && pwd -P)
    hide_installed_hosts
    export HOME=$BATS_TEST_TMPDIR/home
    export HOOKTALLY_HOME=$HOME/state HOOKTALLY_POLICY=$HOME/policy.yaml PROJECT=$HOME/project
    export PATH=$BUILD/bin:$BUILD/tests/tools:$PATH SESSION=s1 GIT_CONFIG_NOSYSTEM=1
    mkdir -p "$PROJECT/.git"
    echo 'ref: refs/heads/main' >"$PROJECT/.git/HEAD"
    cd "$PROJECT" || return
}

setup() { common_setup; }

# Switches to the executables that obey RIG_* (see rig.c), with a managed folder of their own.
use_rig() {
    test -x "$BUILD/rig/hooktally" || return # else --managed would write to the real /etc
    export PATH=$BUILD/rig:$PATH RIG_MANAGED=$BATS_TEST_TMPDIR/managed
    mkdir -p "$RIG_MANAGED"
}

# policy <<EOF: writes the user's policy file.
policy() { cat >"$HOOKTALLY_POLICY"; }

# json_text TEXT: prints TEXT as a JSON string. In bash, since starting jq costs 30 ms.
json_text() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"} text=${text//$'\n'/\\n} text=${text//$'\t'/\\t} text=${text//$'\r'/\\r}
    printf '"%s"' "${text//$'\e'/\\u001b}"
}

# payload EVENT [MEMBERS]: a Claude Code payload. $SESSION, $AGENT and $TRANSCRIPT go into it.
payload() {
    printf '{"session_id":%s,"transcript_path":%s,"cwd":%s,%s"hook_event_name":"%s"%s}\n' \
        "$(json_text "$SESSION")" "$(json_text "${TRANSCRIPT:-$HOME/$SESSION.jsonl}")" \
        "$(json_text "$PWD")" "${AGENT:+\"agent_id\":\"$AGENT\",\"agent_type\":\"Explore\",}" \
        "$1" "${2:+,$2}"
}

# pre TOOL INPUT [ID]: sends one call through the gate.
pre() {
    payload PreToolUse "\"tool_name\":\"$1\",\"tool_input\":$2,\"tool_use_id\":\"${3:-t$RANDOM$RANDOM}\"" |
        hooktally-pre
}

# pre_bash COMMAND [ID]. The command is data: it is never run.
pre_bash() { pre Bash "{\"command\":$(json_text "$1")}" "${2:-}"; }

# post TOOL INPUT RESPONSE ID
post() {
    payload PostToolUse \
        "\"tool_name\":\"$1\",\"tool_input\":$2,\"tool_response\":$3,\"tool_use_id\":\"$4\"" |
        hooktally-post
}

# call TOOL INPUT RESPONSE [ID]: a call that passes the gate, and its result.
call() {
    local id=${4:-t$RANDOM$RANDOM}
    pre "$1" "$2" "$id" && post "$1" "$2" "$3" "$id"
}

# call_bash COMMAND OUTPUT [ID]
call_bash() {
    call Bash "{\"command\":$(json_text "$1")}" "{\"stdout\":$(json_text "$2"),\"stderr\":\"\"}" "${3:-}"
}

start_session() { payload SessionStart '"source":"startup"' | hooktally-session; }
# A transcript that was named and is missing is a gap, so an empty one stands in.
end_session() {
    [[ -n ${TRANSCRIPT:-} || -e $HOME/$SESSION.jsonl ]] || : 2>/dev/null >"$HOME/$SESSION.jsonl" || true
    payload SessionEnd '"reason":"other"' | hooktally-session
}
prompt() { payload UserPromptSubmit "\"prompt\":$(json_text "$1")" | hooktally-session; }
stop() { payload Stop "\"last_assistant_message\":$(json_text "${1:-Done.}")" | hooktally-stop; }

# ledger [SESSION]: the path of its ledger.
ledger() { echo "$HOOKTALLY_HOME/sessions/${1:-$SESSION}/ledger.jsonl"; }

# records FILTER: runs jq on each record of $SESSION. last_record FILTER: on the last one.
records() { jq -cr "$1" "$(ledger "$SESSION")"; }
last_record() { tail -n 1 "$(ledger "$SESSION")" | jq -cr "$1"; }

same() { [[ $1 == "$2" ]] || { printf 'got:      %s\nexpected: %s\n' "$1" "$2" >&2 && false; }; }
contains() { [[ $1 == *"$2"* ]] || { printf 'missing: %s\nin: %s\n' "$2" "$1" >&2 && false; }; }
lacks() { [[ $1 != *"$2"* ]] || { printf 'unwanted: %s\nin: %s\n' "$2" "$1" >&2 && false; }; }

# eventually COMMAND...: waits up to 30 s for detached work.
eventually() {
    local deadline=$((SECONDS + 30))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            "$@"
            return
        fi
        sleep 0.05
    done
}
