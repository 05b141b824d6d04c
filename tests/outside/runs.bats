#!/usr/bin/env bats
# Unattended runs of the real hosts, and token counts against ccusage.
load ../support/common
load ../support/hosts

# The ids and numbers that differ each time, as the manual has them.
as_in_the_manual() {
    local ticket
    ticket=$(hooktally queue --all --json | jq -r .ticket)
    sed "s/${FAILED:0:8}/8c41f0d7/g; s/${HELD:0:8}/e27b9a55/g; s/${DONE:0:8}/3f9c2d10/g
        s/$ticket/3fa9c1d2/; s/--around [0-9]*/--around 18/; s/ *\$//"
}

make_worktrees() {
    export GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=a GIT_COMMITTER_EMAIL=a@example.com
    # shellcheck disable=SC2034 # hosts.bash reads it.
    HOST_ENV=(GIT_AUTHOR_NAME=a GIT_AUTHOR_EMAIL=a@example.com GIT_COMMITTER_NAME=a
        GIT_COMMITTER_EMAIL=a@example.com PYTHONDONTWRITEBYTECODE=1)
    git init -q -b main "$HOME/shop" && cd "$HOME/shop" || return
    printf 'def total(x):\n    return round(x)\n' >cart.py
    printf '%s\n' 'import unittest, cart' 'class T(unittest.TestCase):' \
        '    def test_cents(self): self.assertEqual(cart.total(1.234), 1.23)' >test_cart.py
    echo 'touch published' >publish
    git add . && git commit -qm Start
    for name in rounding search release; do git worktree add -q -b "$name" "$HOME/$name"; done
}

@test "a night in three worktrees: one run finishes, one fails, and one is held, approved and resumed" {
    make_worktrees
    policy <<'END'
version: 1
keep: {wait: 8s} # so that a busy machine does not change the screen
rules: [{id: publish, command: '^sh publish', action: review, reason: It reaches customers.}]
END
    hooktally install --host claude >/dev/null
    model <<'END'
{"rounding": [{"bash": "printf 'def total(x):\\n    return round(x, 2)\\n' >cart.py"},
              {"bash": "python3 -m unittest"}, {"bash": "git commit -am 'Round to cents'"},
              "Totals now keep their cents."],
 "search": [{"bash": "printf 'import cart\\n\\nINDEX = {}\\n' >search.py"},
            ["Running the tests next.", {"bash": "python3 -m unittest"}],
            {"error": 400}, {"error": 400}, {"error": 400}, {"error": 400}],
 "release": [{"bash": "echo 1.4.0 >VERSION"}, {"bash": "sh publish 1.4.0"},
             "Ready, once you approve."],
 "again": [{"bash": "sh publish 1.4.0"}, "Published."]}
END
    cd "$HOME/rounding" && run_host claude 'Do [[rounding]]' && DONE=$SESSION
    cd "$HOME/search" && run -1 start_claude 'Do [[search]]'
    FAILED=$(hooktally sessions last --json | jq -r .session)
    cd "$HOME/release" && run_host claude 'Do [[release]]' && HELD=$SESSION
    [[ ! -e published ]]

    cd "$HOME"
    same "$(COLUMNS=100 hooktally status --since 12h | as_in_the_manual)" \
        "$(awk '/^```/ { shown = 0 } shown; /^\$ hooktally status --since/ { shown = 1 }' "$ROOT/docs/reading.md")"

    run -0 hooktally approve --all --yes
    contains "$output" "To resume it: cd $HOME/release && claude --resume $HELD"
    cd "$HOME/release" && run_host claude 'Do [[again]]' --resume "$HELD"
    contains "$(model_requests 'select(.script == "again").body.messages' | head -n 1)" \
        'with exactly this input: {\"command\":\"sh publish 1.4.0\"'
    [[ -e published ]]
    # The mock reports 100 tokens in and 20 out for each of five replies; the cost is the host's.
    same "$(hooktally status "$HELD" --json | jq -c '[.ending, .last_words, .tickets, .usage[]]')" \
        "$(jq -sc '["finished", "Published.", [], 500, 100, 0, 0,
            (map(select(.type == "cost-state")) | last.totalCostUSD * 1e6 | round)]' \
            "$HOME"/.claude/projects/*/"$HELD.jsonl")"
}

@test "a real host that is killed has died, and its tokens are still shown" {
    hooktally install --host claude >/dev/null
    # shellcheck disable=SC2016 # The agent's shell expands it, to the host that this test started.
    model <<<'{"main": [{"bash": "true"}, {"bash": "echo $CLAUDE_PID >host.pid; sleep 5"}]}'
    start_claude 'Do [[main]]' >/dev/null &
    eventually test -s host.pid
    has_tokens() { hooktally status --json | jq -e '.usage.output_tokens > 0'; }
    eventually has_tokens
    same "$(hooktally status --json | jq -r .ending)" running
    kill -9 "$(<host.pid)"
    wait $! || true
    same "$(hooktally status --json | jq -r .ending)" died
    has_tokens
}

@test "the other hosts' runs have their tokens, and need a look when the model fails" {
    local pair host
    shows() { same "$host:$(hooktally status --json | jq -r "$1")" "$2"; }
    # Gemini CLI tells neither its hooks nor its transcript why it gave up.
    # shellcheck disable=SC2016 # The notify command's shell expands it.
    policy <<<'{version: 1, notify: "echo $HOOKTALLY_EVENT >>~/notes"}'
    for pair in codex:failed gemini:interrupted copilot:failed; do
        host=${pair%:*}
        model <<<'{"main": [{"bash": "true"}], "broken": [{"error": 400}, {"error": 400}, {"error": 400}]}'
        hooktally install --host "$host" >/dev/null
        run_host "$host" 'Do [[main]]'
        eventually shows '"\(.ending) \(.usage.input_tokens)"' "$host:finished 200"
        run "start_$host" 'Do [[broken]]'
        eventually shows '"\(.ending) \(.setbacks | length)"' "$pair 1"
    done
    eventually awk 'END { exit NR != 2 }' "$HOME/notes"
}

@test "token totals on the real transcripts are ccusage's" {
    local folder host
    folder=$(npm_tool ccusage@20.0.24)
    mkdir -p "$HOME/claude/projects" "$HOME/codex/sessions"
    cp -R "$SHARED"/data/transcripts/claude-code/* "$HOME/claude/projects"
    cp "$SHARED"/data/transcripts/codex/*/* "$HOME/codex/sessions"
    hooktally import "$HOME/claude" "$HOME/codex"
    for host in claude codex; do
        same "$host $(hooktally sessions --host "$host" --json | jq -sc 'map([.usage[]?]) | transpose | map(add)')" \
            "$host $(CLAUDE_CONFIG_DIR=$HOME/claude CODEX_HOME=$HOME/codex \
                "$folder/node_modules/.bin/ccusage" "$host" daily --json --offline |
                jq -c '.totals | [.inputTokens, .outputTokens, .cacheReadTokens, .cacheCreationTokens]')"
    done
}
