#!/usr/bin/env bats
load ../support/common

# The executables are used where they lie, which spares each test a copy of them.
install() { hooktally install --bin-dir "$BUILD/bin" "$@"; }
settings() { mkdir -p "$(dirname "$1")" && cat >"$1" && cp "$1" "$BATS_TEST_TMPDIR/original"; }
unchanged() { cmp "$1" "$BATS_TEST_TMPDIR/original"; }

@test "Claude Code gets exec-form hooks outside the build tree, and a gate that fails closed" {
    run -0 hooktally install claude
    same "$(jq -c '.hooks.PreToolUse' ~/.claude/settings.json)" \
        "[{\"hooks\":[{\"type\":\"command\",\"command\":\"$HOME/.local/share/hooktally/bin/hooktally-pre\",\"args\":[],\"timeout\":30,\"onFailure\":\"block\"}]}]"
    while read -r program; do test -x "$program"; done < <(jq -r '.hooks[][].hooks[].command' ~/.claude/settings.json)
    same "$(jq '.hooks.SessionEnd[0].hooks[0].timeout' ~/.claude/settings.json)" 30
    run -0 hooktally install claude
    contains "$output" 'already installed'
    lacks "$output" Copied
}

@test "it finds the hosts that are present" {
    mkdir ~/.gemini ~/tools
    ln -s /bin/true ~/tools/codex
    PATH=$HOME/tools "$BUILD/bin/hooktally" install --bin-dir "$BUILD/bin"
    same "$(cd ~ && echo .*/*.json)" '.codex/hooks.json .gemini/settings.json'
    same "$(jq '.hooks.BeforeTool[0].hooks[0].timeout' ~/.gemini/settings.json)" 30000
}

@test "files that install made are gone after uninstall, at each scope" {
    for scope in --user --project "--managed --root $HOME/image"; do
        read -ra options <<<"$scope"
        hooktally install --host all --bin-dir ~/'my bin' "${options[@]}" | grep -c 'hooks installed' | grep -qx '[57]'
        hooktally uninstall "${options[@]}"
        same "$(find ~ -name '*.json*')" ''
    done
}

@test "settings come back byte for byte, however they were saved" {
    for text in '' '{}' '{"hooks":{}}' '{"hooks": {"Stop": []}, "n": 1.50, "s": "\u00e9/"}' \
        $'\xef\xbb\xbf{\r\n\t"a": 1\r\n}\r\n' $'// top\n{\n    "a": 1 // why\n    /* end */\n}'; do
        printf %s "$text" | settings ~/.gemini/settings.json
        install gemini
        grep -q hooktally-pre ~/.gemini/settings.json
        unchanged ~/.gemini/settings.json.hooktally-backup
        hooktally uninstall
        unchanged ~/.gemini/settings.json
        same "$(ls ~/.gemini)" settings.json
    done
}

@test "an edit made after install survives uninstall, as do comments" {
    printf '{\n  "theme": "dark" // mine\n}\n' | settings ~/.gemini/settings.json
    install gemini
    rewrite s/dark/light/ ~/.gemini/settings.json
    hooktally uninstall
    same "$(cat ~/.gemini/settings.json)" $'{\n  "theme": "light" // mine\n}'
}

@test "installing twice over a narrow entry and someone else's hook leaves one of each" {
    settings ~/.claude/settings.json <<'EOF'
{"hooks": {"PreToolUse": [{"matcher": "Bash|PowerShell", "hooks": [
  {"type": "command", "command": "/old/hooktally-pre"}, {"type": "command", "command": "/opt/hooktally-pre/lint"}]}]}}
EOF
    install claude
    install claude
    same "$(jq -c '[.hooks.PreToolUse[] | [.matcher, .hooks[].command]]' ~/.claude/settings.json)" \
        "[[\"Bash|PowerShell\",\"/opt/hooktally-pre/lint\"],[null,\"$BUILD/bin/hooktally-pre\"]]"
    run -0 hooktally doctor claude
}

@test "a file that does not parse stops every change" {
    for text in '{"a": ' '{"a": 1,}' '[]' '{"hooks": []}' '{"hooks": {"BeforeTool": {}}}' '{"a":1,"a":2}' $'\xff\xfe{'; do
        printf %s "$text" | settings ~/.gemini/settings.json
        run -2 install claude gemini
        contains "$output" "$HOME/.gemini/settings.json"
        unchanged ~/.gemini/settings.json
        test ! -e ~/.claude
    done
}

@test "a dry run writes nothing, and its diff is the change" {
    printf '{\n  "hooks": {\n    "Stop": [\n      {"hooks": []}\n    ]\n  },\n  "a": 1\n}\n' | settings ~/s.json
    install --settings ~/s.json --dry-run >~/diff
    hooktally install claude --dry-run
    unchanged ~/s.json
    test ! -e ~/.local
    patch -so ~/patched ~/s.json ~/diff
    install --settings ~/s.json
    cmp ~/patched ~/s.json
}

@test "a linked file stays linked and keeps its mode" {
    echo '{}' | settings ~/dotfiles/claude.json
    chmod 640 ~/dotfiles/claude.json
    mkdir ~/moved
    ln -s ~/dotfiles/claude.json ~/moved/settings.json
    CLAUDE_CONFIG_DIR=~/moved install claude
    test -L ~/moved/settings.json
    grep -q hooktally-pre ~/dotfiles/claude.json
    same "$(mode_of ~/dotfiles/claude.json)" 640
}

@test "a failed write leaves the old file" {
    use_rig
    echo '{"a": 1}' | settings ~/.claude/settings.json
    for fault in write:2:short sync:3:eio rename:2:eio; do
        RIG_FAULT=$fault run -2 hooktally install claude --bin-dir "$BUILD/rig"
        unchanged ~/.claude/settings.json
    done
}

@test "it says when the host will not run the hooks" {
    echo '{} // note' | settings ~/.claude/settings.json
    run -0 install claude codex
    contains "$output" 'ignores a file with comments'
    contains "$output" /hooks
}

@test "options that contradict each other are refused" {
    run -2 install --project --managed
    run -2 install codex --local
    run -2 install claude codex --settings x.json
    run -2 install emacs
}

@test "the plugin registers what install does" {
    install claude
    same "$(sed "s|$BUILD/bin/||" ~/.claude/settings.json)" "$(cat "$ROOT/packaging/plugin/hooks/hooks.json")"
    same "hooktally $(jq -r .version "$ROOT/packaging/plugin/.claude-plugin/plugin.json")" "$(hooktally --version)"
}

@test "every verb has a man page with its options, and completes in bash" {
    hooktally manual ~/man
    while read -r verb; do test -s ~/"man/hooktally-${verb// /-}.1"; done < <(hooktally --help | sed -n 's/^  \([a-z ]\{14\}\) .*/\1/p')
    contains "$(cat ~/man/hooktally-install.1)" '\-\-dry\-run'
    eval "$(hooktally completions bash)"
    completes() {
        COMP_WORDS=(hooktally "$@") COMP_CWORD=$#
        _hooktally || true
        echo "${COMPREPLY[*]}"
    }
    same "$(completes unin)" uninstall
    same "$(completes policy te)" test
    same "$(completes install --dr)" --dry-run
    same "$(completes install --host co)" 'codex copilot'
}

@test "the CI recipe fails when nothing was recorded, and verifies a run that was" {
    mkdir ~/anchors
    run -1 "$ROOT/packaging/ci/finish" ~/anchors ~/run.tar
    contains "$output" 'nothing was recorded'
    start_session
    call_bash ls a
    stop
    end_session
    REQUIRE=anchored run -0 "$ROOT/packaging/ci/finish" ~/anchors ~/run.tar
    hooktally verify ~/run.tar
}

@test "someone else's hook that only mentions or includes ours is not taken for ours" {
    local command file=$HOME/.claude/settings.json
    mkdir "${file%/*}"
    for command in 'notify-send hooktally-stop' 'lint.sh && /bin/hooktally-stop' 'hooktally-stop; say done'; do
        echo "{\"hooks\":{\"Stop\":[{\"hooks\":[{\"type\":\"command\",\"command\":\"$command\"}]}]}}" | tee before >"$file"
        hooktally install claude
        same "$(jq -r '.hooks.Stop | length, .[0].hooks[0].command' "$file")" $'2\n'"$command"
        hooktally uninstall
        cmp before "$file"
    done
}

@test "a folder with shell characters in its name still gives entries that uninstall knows" {
    hooktally install --host all --bin-dir "$HOME/R&D; it's"
    hooktally uninstall
    run -1 grep -rs hooktally- "$HOME"/.{claude,codex,gemini,copilot,cursor}
}

@test "a managed install gives the managed policy its last good version" {
    use_rig
    echo 'lock: [mode]' >"$RIG_MANAGED/policy.yaml"
    hooktally install --managed --bin-dir "$BUILD/rig" --yes
    cmp "$RIG_MANAGED"/last-good/* "$RIG_MANAGED/policy.yaml"
}

@test "an image gets every file, and its settings name no path of the machine that built it" {
    local file=/etc/claude-code/managed-settings.d/50-hooktally.json
    hooktally install --managed --root ~/image --settings "$file"
    same "$(jq -r '.hooks.Stop[0].hooks[0].command' ~/image"$file")" /usr/local/libexec/hooktally/hooktally-stop
    test -x ~/image/usr/local/libexec/hooktally/hooktally-stop
    mkdir -p ~/staged/usr/share/hooktally/plugin
    cp -R "$BUILD/bin" ~/staged/usr
    run -0 ~/staged/usr/bin/hooktally install claude --managed --root ~/staged
    lacks "$output" Copied
    same "$(jq -r '.hooks.Stop[0].hooks[0].command' ~/staged/etc/claude-code/managed-settings.json)" /usr/bin/hooktally-stop
}

@test "Codex's pin goes although a table was added after it, and stays if its own has grown" {
    local file=$HOME/image/etc/codex/requirements.toml
    printf 'a = 1' | settings "$file"
    hooktally install codex --managed --root ~/image --bin-dir /bin
    printf '[rules]\nb = 2\n' >>"$file"
    hooktally uninstall --managed --root ~/image
    same "$(cat "$file")" $'a = 1\n[rules]\nb = 2'
    hooktally install codex --managed --root ~/image --bin-dir /bin
    echo 'other = false' >>"$file"
    hooktally uninstall --managed --root ~/image
    contains "$(cat "$file")" $'[features]\nhooks = true\nother = false'
}

@test "a dry run gives the warnings too, and names the switch" {
    echo '{"disableAllHooks": true} // note' | settings ~/.claude/settings.json
    run -0 install claude --dry-run
    contains "$output" 'ignores a file with comments'
    contains "$output" '"disableAllHooks" there'
}

@test "uninstall says what still runs the hooks, and is not stopped by a stray file" {
    touch ~/.cursor
    echo '{"hooks":{"Stop":[{"hooks":[{"command":"lint && hooktally-stop"}]}]}}' | settings ~/.claude/settings.json
    run -0 hooktally uninstall
    same "$output" 'Claude Code: ~/.claude/settings.json still runs hooktally, by its plugin or in a longer command'
}

@test "a mistake in the settings is named by its line" {
    printf '{\n  "a": [1, 2], // last\n\n}\n' | settings ~/.gemini/settings.json
    run -2 install gemini
    contains "$output" 'does not parse: line 2: a comma follows the last item'
    printf '{\n  "a": 1,\n  "b": NaN\n}\n' | settings ~/.gemini/settings.json
    run -2 install gemini
    contains "$output" 'does not parse: line 3: expected a value'
}
