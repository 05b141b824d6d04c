#!/usr/bin/env bats
load ../support/common

# decides COMMAND [OPTION...]: prints the decision and the rules, as in "deny a,b".
decides() {
    local line
    line=$(hooktally check --json "${@:2}" -- "$1" 2>/dev/null) || true
    [[ $line =~ \"decision\":\"([a-z]+)\",\"rules\":\[([^]]*)\] ]]
    echo "${BASH_REMATCH[1]}${BASH_REMATCH[2]:+ ${BASH_REMATCH[2]//\"/}}"
}

rule() { printf "rules: [{id: %s, command: '^%s\\\\b', action: %s}]\n" "$1" "$1" "${2:-deny}"; }

# refused TEXT MESSAGE: a policy with this text does not load, and the message says why.
refused() {
    printf '%b\n' "$1" | policy
    run -2 hooktally policy test
    contains "$output" "$HOOKTALLY_POLICY:$2"
}

@test "with no file the packs apply, and their examples hold" {
    same "$(decides 'ls -l')" pass
    run -0 hooktally policy test
    contains "$output" 'all hold'
    [[ ! -e $HOOKTALLY_HOME ]]
}

@test "a version 1 policy decides as documented" {
    policy <"$FIXTURES/policy/v1.yaml"
    hooktally policy test
    run -2 pre_bash 'cd db && sudo psql -h "pr"od'
    contains "$output" 'Use the staging database.'
    lacks "$output" '\b'
    pre Write '{"file_path":"db/migrations/1.sql","content":"Drop Table a"}'
    same "$(last_record '[.decision, .rules]')" '["flag",["migrations"]]'
    pre Edit '{"file_path":"db/migrations/1.sql","old_string":"a","new_string":"drop table a"}'
    same "$(last_record .decision)" flag
    pre Write '{"file_path":"db/migrations/1.sql","content":"create table a"}'
    same "$(last_record .decision)" pass
    local digest
    digest=$(last_record .policy)
    same "$(sha256sum <"$HOOKTALLY_HOME/policies/$digest")" "$digest  -"
    contains "$(cat "$HOOKTALLY_HOME/policies/$digest")" no-prod-db
}

@test "rules reach whole tool names, nested input, agents, the home folder and each file of a patch" {
    policy <<'END'
rules:
  - {id: tool, tool: 'mcp__db__(drop|wipe)', action: deny}
  - {id: nested, input: {rows.owner: '^root$', force: 'true'}, action: deny}
  - {id: agent, agent: Explore, access: write, action: deny}
  - {id: notes, path: '^~/notes/', action: deny}
  - {id: sql, tool: Write, path: '\.sql$', input: {content: DROP}, action: deny}
END
    run -2 pre mcp__db__drop '{}'
    pre mcp__db__drop_cache '{}'
    run -2 pre mcp__a__b '{"rows":[{"owner":"me"},{"owner":"r\u006fot"}],"force":true}'
    pre mcp__a__b '{"rows":[{"owner":"root"}],"force":false}'
    AGENT=a1 run -2 pre_bash 'echo x > f'
    pre_bash 'echo x > f'
    run -2 pre Read "{\"file_path\":\"$HOME/notes/a\"}"
    same "$(decides 'cd ~/notes && cat a')" 'deny notes'
    local patch='{"command":"*** Begin Patch\n*** Add File: a.sql\n+%s\n*** Add File: b.md\n+DROP\n*** End Patch"}'
    run -2 pre apply_patch "${patch/\%s/DROP}"
    pre apply_patch "${patch/\%s/SELECT}"
}

@test "an error names the file, the line and the key" {
    refused 'rules:\n  - id: a\n    comand: x' '3: rules.comand: unknown key; did you mean "command"?'
    refused 'mode: enforce\nmode: observe' '2: mode: repeated key'
    refused 'profile: full' '1: profile: unknown key; did you mean "claims.profile"?'
    refused 'mode: observ' '1: mode: "observ" is not observe or enforce; did you mean "observe"?'
    refused 'version: 2' '1: version:'
    refused 'rules:\n  - {id: a, command: x}' '2: rules.action: this key is required'
    refused "rules:\n  - {id: a, command: '(', action: deny}" '2: rules.command: bad pattern'
    refused 'rules:\n- {id: a, tool: A, action: deny}\n- {id: a, tool: B, action: deny}' '3: rules.id: "a" is already used'
    refused 'except: [{rule: a, until: soon}]' '1: except.until:'
    refused 'rules:\n\t- id: a' '2: not valid YAML'
    contains "$output" 'not tabs'
    refused 'rules: [{id: a, command: "\\s", action: deny}]' '1: not valid YAML'
    contains "$output" 'single quotes'
}

@test "a rule that could never fire is an error" {
    refused 'rules:\n  - {id: a, command: "\\brm", action: deny}' '2: rules.command: could never fire'
    refused 'rules:\n  - {id: a, tool: bash, command: rm, action: deny}' '2: rules.tool: could never fire'
    contains "$output" 'did you mean "Bash"'
    refused "rules:\n  - {id: a, path: '^src/', action: deny}" '2: rules.path: could never fire'
    refused 'rules:\n  - {id: a, command: git\xc2\xa0push, action: deny}' '2: rules.command: could never fire'
    refused 'rules:\n  - {id: a, command: \xe2\x80\x98rm\xe2\x80\x99, action: deny}' '2: rules.command: could never fire'
    refused 'rules:\n  - {id: a, action: deny}' '2: rules: the rule has no condition'
}

@test "YAML that reads two ways, or grows without bound, is refused" {
    refused 'about: &a x\npack: *a' '2: aliases'
    refused 'mode: enforce\n---\nmode: observe' '2: a second document'
    refused '# note\xe2\x80\xa8mode: observe' '1: an invisible line break'
    refused "about: $(printf '[%.0s' {1..5000})" '1: nested more than 32'
    head -c 5000000 /dev/zero | tr '\0' '#' | policy
    run -2 hooktally policy test
    contains "$output" 'the limit is'
}

@test "a file reads the same however it was saved" {
    local text=$'mode: Enforce\n\nrules:\n  - id: zap\n    command: >\n      ^zap$\n    action: DENY\n    reason:\nexcept:\n'
    printf '\xef\xbb\xbf%s' "${text//$'\n'/$'\r\n'}" | policy
    same "$(decides zap)" 'deny zap'
    iconv -f UTF-8 -t UTF-16 <<<"---"$'\n'"$text---" | policy
    same "$(decides zap)" 'deny zap'
    echo '# nothing yet' | policy
    same "$(decides zap)" pass
}

@test "a policy that never loaded sends calls to review" {
    echo 'rulez: []' | policy
    run -2 pre_bash ls
    same "$(last_record '[.decision, .rules]')" '["review",["policy.invalid"]]'
    rm "$HOOKTALLY_POLICY"
    ln -s gone "$HOOKTALLY_POLICY"
    same "$(decides ls)" 'review policy.invalid'
}

@test "a policy that breaks keeps its last good version, without the cache, and says so" {
    local name
    for name in zap zip zap; do
        rule $name | policy
        run -2 pre_bash $name
    done
    echo 'rulez: []' | policy
    rm -r "$HOOKTALLY_HOME/cache"
    run -2 pre_bash zap
    run -0 pre_bash zip
    contains "$output" 'last good version'
    run -0 hooktally check ls
    contains "$output" "$HOOKTALLY_POLICY:1: rulez"
}

@test "the cache follows content, and damage to it changes nothing" {
    rule zap | policy
    touch -t 202001010000 "$HOOKTALLY_POLICY"
    run -2 pre_bash zap
    rule zip | policy
    touch -t 202001010000 "$HOOKTALLY_POLICY"
    pre_bash zap
    rewrite s/deny/flag/ "$HOOKTALLY_HOME"/cache/policy-*
    run -2 pre_bash zip
    truncate -s 0 "$HOOKTALLY_HOME"/cache/policy-*
    run -2 pre_bash zip
}

@test "a settled file is not read again, yet any change to it or to a layer before it counts" {
    use_rig
    export RIG_CLOCK_SHIFT=60
    rule zap | policy
    run -2 pre_bash zap
    rm -r "$HOOKTALLY_HOME/policies"
    run -2 pre_bash zap
    local digest
    digest=$(last_record .policy)
    same "$(sha256sum <"$HOOKTALLY_HOME/policies/$digest")" "$digest  -"
    rule zop >"$RIG_MANAGED/policy.yaml"
    run -2 pre_bash zap
    same "$(last_record .policy)" "$(hooktally policy show --json | jq -r .digest)"
    touch -r "$HOOKTALLY_POLICY" times
    sleep 1
    rule zip | policy
    touch -r times "$HOOKTALLY_POLICY"
    run -2 pre_bash zip
}

@test "a pattern that runs into its limit stops the call" {
    echo "rules: [{id: slow, command: '^echo (a+)+\$', action: flag}]" | policy
    run -2 pre_bash "echo $(printf 'a%.0s' {1..60})b"
    contains "$output" 'matching limit'
}

@test "an exception covers its own hit, until its day ends" {
    { rule zap && echo "except: [{rule: zap, cwd: '/throwaway/', until: 2999-01-01}]"; } | policy
    same "$(decides zap -C /srv/throwaway)" pass
    same "$(decides 'cd /srv/throwaway && zap')" pass
    same "$(decides 'zap; cd /srv/real && zap' -C /srv/throwaway)" 'deny zap'
    # shellcheck disable=SC2016 # The command is data.
    same "$(decides 'cd "$WHERE" && zap' -C /srv/throwaway)" 'deny zap'
    { rule zap && echo "except: [{rule: 'za*', until: $(time_in 60 %F)}]"; } | policy
    same "$(decides zap)" pass
    { rule zap && echo "except: [{rule: zap, until: 2020-01-01}, {rule: zpa}]"; } | policy
    run -1 hooktally check zap
    contains "$output" 'it has expired'
    contains "$output" 'no such rule; did you mean "zap"'
}

@test "check explains, and its exception can be pasted" {
    local command="cd .. && zap \"it's (1)\" > out"
    rule zap | policy
    run -1 hooktally check "$command"
    contains "$output" "zap it's (1)"
    contains "$output" "$HOME/out"
    contains "$output" 'zap (user, ~/policy.yaml:1)'
    sed -n '/^except:/,$p' <<<"$output" >>"$HOOKTALLY_POLICY"
    run -0 hooktally check "$command"
    contains "$output" 'set aside zap'
    same "$(decides 'zap other')" 'deny zap'
    run hooktally check $'echo \e[31m'
    lacks "$output" $'\e'
    [[ ! -e $HOOKTALLY_HOME ]]
}

@test "check answers each payload line, a bad one too" {
    rule zap | policy
    {
        payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"zap"}'
        printf '\r\n{"cut\n'
        payload PreToolUse '"tool_name":"Read","tool_input":{"file_path":"a"}'
    } >payloads
    run -2 --separate-stderr hooktally check --json <payloads
    same "$(jq -c '[.decision, .rules, has("error")]' <<<"$output" | tr -d '\n')" \
        '["deny",["zap"],false]["deny",[],true]["pass",[],false]'
    contains "$output" 'line 3'
}

@test "policy test reports a failing example" {
    echo "rules: [{id: zap, command: zap, action: deny, examples: {match: zip, pass: [ls, zap]}}]" >draft.yaml
    run -1 hooktally policy test draft.yaml
    contains "$output" 'zap should match, but does not: zip'
    contains "$output" 'zap should pass, but matches: zap'
    contains "$output" '2 failed'
    run -2 hooktally policy test absent.yaml
}

@test "project files are found from the payload's folder, and none hides another" {
    rule zap >.hooktally.yaml
    mkdir -p sub/deep
    rule zip >sub/.hooktally.yaml
    echo 'gitdir: ../.git/modules/sub' >sub/.git
    cd sub/deep
    payload PreToolUse '"tool_name":"Bash","tool_input":{"command":"zap; zip"}' >"$HOME/payload"
    cd /
    run -2 hooktally-pre <"$HOME/payload"
    same "$(last_record '.rules | sort')" '["zap","zip"]'
}

@test "a project file only tightens until that content is trusted, in every worktree" {
    rule zap | policy
    printf '%s\n' 'except: [{rule: zap}]' 'notify: touch notified' "$(rule zip)" >.hooktally.yaml
    same "$(decides 'zap; zip')" 'deny zip,zap'
    run -2 hooktally trust </dev/null
    same "$(decides zap)" 'deny zap'
    hooktally trust --yes
    same "$(decides zap)" pass
    same "$(jq -c '[.kind, .event]' "$HOOKTALLY_HOME/seals.jsonl")" '["trust","grant"]'
    run -0 hooktally policy show --json
    contains "$output" 'notify: ignored: a project file cannot set this'
    contains "$output" '"settings":{}'

    mkdir -p .git/worktrees/w "$HOME/w" "$HOME/other/.git"
    echo ../.. >.git/worktrees/w/commondir
    echo "gitdir: $PROJECT/.git/worktrees/w" >"$HOME/w/.git"
    same "$(decides 'zap; zip' -C "$HOME/w")" 'deny zip'
    cp .hooktally.yaml "$HOME/w"
    cp .hooktally.yaml "$HOME/other"
    same "$(decides zap -C "$HOME/w")" pass
    same "$(decides zap -C "$HOME/other")" 'deny zap'
    echo '# edited' >>"$HOME/w/.hooktally.yaml"
    same "$(decides zap -C "$HOME/w")" 'deny zap'
    hooktally trust --revoke
    same "$(decides zap)" 'deny zap'
}

@test "nothing loosens managed rules, and they are never cached in the user's home" {
    use_rig
    rule zap >"$RIG_MANAGED/policy.yaml"
    printf '%s\n' 'mode: observe' "except: [{rule: '*'}]" "$(rule zap flag)" | policy
    run -2 pre_bash zap
    pre_bash 'git reset --hard'
    same "$(find "$HOOKTALLY_HOME/cache" -name 'policy-*' | wc -l)" 1
    echo 'rulez:' >"$RIG_MANAGED/policy.yaml"
    run -2 pre_bash zap
    pre_bash ls
    rm -r "$RIG_MANAGED/last-good"
    run -2 pre_bash ls
}

@test "the managed layer locks the mode, the packs and the home" {
    use_rig
    printf '%s\n' 'mode: observe' 'packs: {disable: [git]}' "except: [{rule: 'git.*'}]" | policy
    same "$(decides 'git reset --hard')" pass
    printf '%s\n' 'lock: [mode, packs]' 'home: ~/fixed' >"$RIG_MANAGED/policy.yaml"
    run -2 pre_bash 'git reset --hard'
    [[ -s $HOME/fixed/sessions/s1/ledger.jsonl && ! -e $HOOKTALLY_HOME ]]
}

@test "policy show lists the layers, and one rule in full" {
    policy <"$FIXTURES/policy/v1.yaml"
    run -0 hooktally policy show
    contains "$output" 'until: 2999-01-31'
    [[ $output =~ no-prod-db\ +deny\ +user ]]
    contains "$output" self-protection.state
    run -0 hooktally policy show migrations
    contains "$output" "input: {content: '(?i)drop table'}"
    run -2 hooktally policy show nothing
}

@test "the schema has every key, as JSON and as a table" {
    same "$(hooktally policy schema | jq -c '.properties.rules.anyOf[0].items | [.required, .properties.action.enum]')" \
        '[["id","action"],["flag","review","deny"]]'
    contains "$(hooktally policy schema --markdown)" "| \`rules.action\` | flag review deny | required |"
}

@test "a snapshot masks what can carry a secret, and is still named by its bytes" {
    local text digest
    for text in 'notify: curl -u me:s3cret host' 'redact: [s3cret]' 'redact: {patterns: s3cret}' \
        '# notify: curl https://host.invalid/s3cret' $'review:\n  jobs: 2\n  command: |\n    ask s3cret' \
        'export: {otlp: "http://u:s3cret@127.0.0.1:1"}'; do
        printf '%s\n' "$text" "rules: [{id: zap, command: '^zap\\b', action: deny, reason: It's bad.}]" | policy
        run -2 pre_bash zap
        digest=$(last_record .policy)
        same "$(sha256sum <"$HOOKTALLY_HOME/policies/$digest")" "$digest  -"
        run -1 grep -r s3cret "$HOOKTALLY_HOME/policies"
        sed -n '/^--- # user/,$p' "$HOOKTALLY_HOME/policies/$digest" >stored.yaml
        run -1 hooktally check --policy stored.yaml zap
        contains "$output" "It's bad."
    done
    # A project's file may not set it, but may try.
    echo 'notify: curl host/s3cret' >.hooktally.yaml
    pre_bash ls
    run -1 grep -r s3cret "$HOOKTALLY_HOME/policies"
}

@test "policy test gives the managed file a last good version that every user can read" {
    use_rig
    rule zap >"$RIG_MANAGED/policy.yaml"
    run hooktally doctor
    contains "$output" 'sudo hooktally policy test'
    contains "$(umask 077 && hooktally policy test)" 'kept as its last good version'
    same "$(find "$RIG_MANAGED"/* ! -perm -o=r)" ''
    run hooktally doctor
    lacks "$output" 'sudo hooktally policy test'
    echo 'rulez:' >"$RIG_MANAGED/policy.yaml"
    same "$(decides zap)" 'deny zap'
}

@test "habits from other tools' settings are understood, or named" {
    echo "rules: [{id: a, tool: [Write, Bash], action: deny}, {id: b, tool: '*', action: flag}]" | policy
    same "$(decides ls)" 'deny a,b'
    local tool
    for tool in 'Write, Edit' 'Write | Edit' 'mcp__db__*' 'Bash(psql:*)'; do
        refused "rules: [{id: a, tool: '$tool', action: deny}]" '1: rules.tool: could never fire'
    done
    refused 'claims: {require: true}' '1: claims.require: could never fire'
    refused "rules: [{id: a, path: '\$HOME/x', action: deny}]" '1: rules.path: could never fire'
    refused "rules: [{id: a, path: '**/*.env', action: deny}]" '1: rules.path: bad pattern: write a regular'
    refused 'rules: [{id: a, pattern: x}]' '1: rules.pattern: unknown key; did you mean "command"?'
    refused 'rules: [{action: block}]' '1: rules.action: "block" is not flag, review or deny; did you mean "deny"?'
    refused 'rules: [{action: allow}]' '1: rules.action: "allow" is not flag, review or deny; to let'
}

@test "a rule that may never fire draws a warning, and its look-alikes do not" {
    local condition
    for condition in "command: 'curl.*\| *sh'" "command: '^rm\\\\b'" 'command: /rm/i' 'tool: mcp__db' \
        'tool: Write, input: {contents: x}'; do
        echo "rules: [{id: a, $condition, action: deny}]" | policy
        contains "$(hooktally check ls 2>&1)" 'may never fire'
    done
    for condition in "command: '[\$A-Z]\\\$HOME( |\$)'" "command: '^rm /bin/[^|]*'" "tool: 'Bash(Output)?|a{1,2}'" \
        'tool: Edit, input: {replace_all: x, new_string: y}' 'tool: mcp__db__put, input: {contents: x}'; do
        echo "rules: [{id: a, $condition, action: deny}]" | policy
        same "$(hooktally check ls 2>&1 >/dev/null)" ''
    done
}
