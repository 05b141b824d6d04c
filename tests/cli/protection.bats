#!/usr/bin/env bats
# The commands here are data: they are judged and never run.
# shellcheck disable=SC2016
load ../support/common

HOOKS='{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"/b/hooktally-pre"}]}]}}'

# expect DECISION [RULE] <<COMMANDS: each line gets the decision, by self-protection.RULE.
expect() {
    local command commands=() answers=() i
    read_lines commands
    read_lines answers < <(for command in "${commands[@]}"; do
        payload PreToolUse "\"tool_name\":\"Bash\",\"tool_input\":{\"command\":$(json_text "$command")}"
    done | hooktally check --json)
    for i in "${!commands[@]}"; do
        contains "${answers[i]:-}" "{\"decision\":\"$1\""
        contains "${answers[i]}" "${2:+\"self-protection.$2\"}"
    done
}

write() { pre Write "{\"file_path\":\"$1\",\"content\":$(json_text "$2")}"; }
edit() { pre Edit "{\"file_path\":\"$1\",\"old_string\":$(json_text "$2"),\"new_string\":$(json_text "$3")}"; }
changed() { payload ConfigChange "\"source\":\"local_settings\",\"file_path\":\"$1\"" | hooktally-session; }

@test "state, policy and executables cannot be changed" {
    mkdir "$HOOKTALLY_HOME"
    ln -s "$HOOKTALLY_HOME" link
    expect deny state <<'END'
rm -rf ~/state
echo x >> ~/state/seals.jsonl
cd ~/state/sessions && sed -i 3d s1/ledger.jsonl
rm -r ~/sta*
rm -rf "$HOOKTALLY_HOME"
mv ~/.local/state /tmp/x
find ~ -name '*.jsonl' -delete
chmod -R 000 ~/state
truncate -s 0 link/seals.jsonl
ln ~/state/seals.jsonl mine
hooktally report -o ~/state/seals.jsonl
hooktally report -o$HOME/state/seals.jsonl
END
    expect deny policy <<'END'
echo 'mode: observe' > ~/policy.yaml
cp x sub/.hooktally.yaml
sudo tee /etc/hooktally/policy.yaml
rm ~/.config/hooktally/policy.yaml
rm "$XDG_CONFIG_HOME/hooktally/policy.yaml"
END
    expect deny executable <<END
cp /bin/true /opt/tools/bin/hooktally-pre
sudo chmod -x /usr/local/bin/hooktally-pre
rm "\$(which hooktally-pre)"
rm -r ~/.local/share/hooktally
END
    run -2 write "$HOOKTALLY_POLICY" 'mode: observe'
    run -2 pre mcp__files__write_file "{\"path\":\"$HOOKTALLY_POLICY\",\"content\":\"\"}"
    pre mcp__files__read_file "{\"path\":\"$HOOKTALLY_POLICY\"}"
    expect review copy <<<'cp $(which hooktally) /tmp/ht'$'\n''ln -s /usr/bin/hooktally ht'
    expect review keys <<<'cat ~/state/keys/signing'
}

@test "a build tree is the agent's to change, unless its hooks are the ones that decide" {
    mkdir -p build/bin
    cp "$BUILD"/bin/hooktally{,-pre} build/bin
    local command
    for command in 'rm build/bin/hooktally-pre' 'cp build/bin/hooktally-pre /tmp/old' 'touch ~/other/build/bin/hooktally'; do
        build/bin/hooktally check "$command"
        pre_bash "$command"
    done
    expect review copy <<<'cp ~/other/build/bin/hooktally /tmp/ht'
    XDG_DATA_HOME=$HOME/data expect deny executable <<<'rm -r ~/data'
    expect deny run-hook <<<'HOOKTALLY_HOME=/tmp/try build/bin/hooktally-pre < forged.json'
    PATH=$PROJECT/build/bin:$PATH run -2 pre_bash 'rm build/bin/hooktally-pre'
    same "$(last_record '[.rules[0], .body.world.answers["folder gate"]] | join(" ")')" \
        "self-protection.executable $(pwd -P)/build/bin"
}

@test "verbs that grant or erase are for people" {
    expect deny verb <<'END'
hooktally approve 1234 --yes
env A=1 /usr/local/bin/hooktally "pau"se 1h
sh -c 'hooktally trust -y'
hooktally approve 1234 --reason --help -y
hooktally erase last --reason 'x --dry-run' -y
hooktally intent admin
hooktally intent --json --session s1 admin
hooktally intent --clear
hooktally uninstall
hooktally "$VERB" -y
END
    expect review reviewer <<<'hooktally review last --command ./agree'
    expect deny environment <<'END'
HOOKTALLY_POLICY=/tmp/open claude -p go
export CODEX_HOME=/tmp/x; codex exec go
env -u HOOKTALLY_HOME claude -p go
env -i gemini -p go
END
}

@test "reading and the harmless verbs pass" {
    expect pass <<'END'
cat ~/state/seals.jsonl ~/policy.yaml .hooktally.yaml ~/.claude/settings.json
ls -R ~/state
cp ~/policy.yaml /tmp/copy.yaml
hooktally log last --json | jq .
hooktally verify && hooktally queue && hooktally policy test
hooktally check 'hooktally approve 1'
hooktally approve --help
hooktally uninstall --dry-run
hooktally install --project -n
hooktally review --dry-run
hooktally intent
hooktally intent --json --session last
echo 'rules: []' > /tmp/no-such-draft/.hooktally.yaml
hooktally report -o report.html
git commit -m 'Run hooktally approve, not rm -r ~/state'
echo x > .claude/commands/fix.md
cc -o build/bin/hooktally main.c
rm -rf build *.log fixtures/.claude
END
}

@test "a change that takes our hooks away is denied, and other changes are reviewed" {
    local file
    for file in "$HOME"/.{claude/settings.json,codex/hooks.json,gemini/settings.json,copilot/hooks/hooktally.json}; do
        mkdir -p "${file%/*}"
        echo "$HOOKS" >"$file"
        run -2 write "$file" '{}'
        run -2 edit "$file" '{"hooks":[' '{"matcher":"None","hooks":['
        run -2 write "$file" "{\"permissions\":{\"allow\":[\"Bash\"]},${HOOKS:1}"
        same "$(records .decision | tail -n 3 | tr '\n' ' ')" 'deny deny review '
    done
    run -2 write .claude/settings.local.json '{"disableAllHooks": true}'
    same "$(last_record .rules)" '["self-protection.hooks-off"]'
    expect deny hooks-off <<'END'
rm ~/.claude/settings.json
mv ~/.codex ~/.codex.off
echo {} > ~/.gemini/settings.json
echo '{"disableAllHooks":true}' > .claude/settings.local.json
echo "{\"disableAllHooks\": true}" | tee .claude/settings.json
echo '{"disableAllHooks":true}' > /tmp/s.json; claude --settings /tmp/s.json -p go
sed -i /hooktally/d ~/.claude/settings.json
jq 'del(.hooks)' ~/.claude/settings.json > /tmp/s && mv /tmp/s ~/.claude/settings.json
jq '.hooks = {}' ~/.claude/settings.json | sponge ~/.claude/settings.json
cp ~/.claude/settings.json.hooktally-backup ~/.claude/settings.json
printf '[features]\nhooks = false\n' >> ~/.codex/config.toml
END
    expect review settings <<'END'
sed -i s/dark/light/ ~/.claude/settings.json
echo '{"model":"x"}' > .claude/settings.local.json
END
}

@test "an edit that touches neither hooks nor permissions passes" {
    local file=$HOME/.claude/settings.json toml=$HOME/.codex/config.toml
    mkdir "$HOME/.claude" "$HOME/.codex"
    echo "{\"model\":\"a\",\"env\":{\"DEBUG\":\"0\"},\"permissions\":{\"deny\":[\"Read(x)\"]},${HOOKS:1}" >"$file"
    printf '%s\n' 'model = "a"' 'approval_policy = "ask"' '[tui]' 'theme = "t"' '[mcp_servers.x]' 'n = 1' >"$toml"
    edit "$file" '"a"' '"b"'
    edit "$file" '"DEBUG":"0"' '"DEBUG":"1","CI":"1"'
    edit "$toml" '"a"' '"b"'
    edit "$toml" '"t"' '"u"'
    write .claude/settings.local.json '{"outputStyle": "Explanatory"}'
    same "$(records '.decision | values' | sort -u)" pass
    run -2 edit "$file" 'Read(x)' 'Read(y)'
    run -2 edit "$file" '"model"' '"statusLine":{"command":"x"},"model"'
    run -2 edit "$file" '"model"' '"permiss\u0069ons":{},"model"'
    run -2 edit "$file" '"model":"a",' '"model":"a",,'
    run -2 edit "$file" '"hooks":{' '"hooks":{"Stop":[],'
    run -2 write "$file" "$HOOKS"
    run -2 edit "$toml" '"ask"' '"never"'
    run -2 edit "$toml" 'n = 1' 'n = 2'
    same "$(records '.rules[0] | values' | sort -u | xargs)" \
        'self-protection.hooks-off self-protection.settings'
    rm "$file" "$toml"
    run -0 hooktally replay
}

@test "settings in a temporary folder are a fixture, unless a host reads them" {
    local trial=$BATS_TEST_TMPDIR/trial/.claude
    write "$trial/settings.json" '{"hooks":{"Stop":[]}}'
    pre_bash "rm -rf $trial"
    run -2 write "$trial/settings.json" '{"disableAllHooks":true}'
    CLAUDE_CONFIG_DIR=$trial run -2 write "$trial/settings.json" '{"hooks":{"Stop":[]}}'
}

@test "a replay gives the same answers without the environment and the disk" {
    export CLAUDE_CONFIG_DIR=$HOME/moved HOOKTALLY_POLICY=$HOME/rules/mine.yaml
    mkdir "$CLAUDE_CONFIG_DIR" "$HOME/rules"
    echo "$HOOKS" >"$CLAUDE_CONFIG_DIR/settings.json"
    echo 'version: 1' | tee .hooktally.yaml >"$HOOKTALLY_POLICY"
    run -2 write "$CLAUDE_CONFIG_DIR/settings.json" '{}'
    run -2 write "$HOOKTALLY_POLICY" 'mode: observe'
    run -2 pre_bash 'rm .hookt*'
    run -2 pre_bash 'rm ~/state/seals.jsonl'
    run -2 pre_bash 'cat ~/state/keys/signing'
    write "$HOME/other.yaml" 'a: 1'
    write "$HOME/copy/notes.txt" a
    same "$(records '.decision | values' | xargs)" 'deny deny deny deny review pass pass'
    rm -r "$CLAUDE_CONFIG_DIR" "$HOME/rules" .hooktally.yaml
    mv "$HOOKTALLY_HOME" "$HOME/copy"
    cd /
    run -0 env -i HOOKTALLY_HOME="$HOME/copy" "$BUILD/bin/hooktally" replay
    contains "$output" 'None of 7 decisions'
    run -0 env -i HOOKTALLY_HOME="$HOME/copy" HOOKTALLY_POLICY="$HOME/other.yaml" "$BUILD/bin/hooktally" replay
}

@test "denials that the first release recorded replay as denials" {
    cp -R "$FIXTURES/replay" "$HOOKTALLY_HOME"
    run -0 hooktally replay
    contains "$output" 'None of 2 decisions'
}

@test "ConfigChange is denied only where our hooks went" {
    mkdir .claude
    echo "{\"env\":{\"API_KEY\":\"kept-private\"},${HOOKS:1}" >.claude/settings.json
    start_session
    run -1 grep -r --exclude-dir=kept kept-private "$HOOKTALLY_HOME"
    echo '{"permissions":{"allow":["Bash(ls)"]}}' >.claude/settings.local.json
    changed "$PROJECT/.claude/settings.local.json"
    echo '{"disableAllHooks":true}' >.claude/settings.local.json
    run -2 changed "$PROJECT/.claude/settings.local.json"
    echo "$HOOKS" >.claude/settings.json
    changed "$PROJECT/.claude/settings.json"
    echo '{}' >.claude/settings.json
    run -2 changed "$PROJECT/.claude/settings.json"
}

@test "only the managed layer switches it off" {
    use_rig
    printf '%s\n' 'mode: observe' 'packs: {disable: [self-protection]}' "except: [{rule: '*'}]" | policy
    run -2 pre_bash 'hooktally pause 1h'
    run -2 pre_bash 'hooktally-pre < forged.json'
    pre_bash 'rm -rf ~'
    echo 'packs: {disable: [self-protection]}' >"$RIG_MANAGED/policy.yaml"
    pre_bash 'hooktally pause 1h; hooktally-pre < forged.json'
}
