#!/usr/bin/env bats
# What a person meets while writing a first policy file. Commands here are data and are never run.
# shellcheck disable=SC2016
load ../support/common

# warns TEXT MESSAGE, and refused TEXT MESSAGE: what `policy test` says of a file.
warns() { printf '%b\n' "$1" | policy && run -0 hooktally policy test && contains "$output" "$2"; }
refused() { printf '%b\n' "$1" | policy && run -2 hooktally policy test && contains "$output" "$2"; }

@test "policy test names the files that it found, or where one belongs" {
    run -0 hooktally policy test
    contains "$output" 'No policy file, only the packs. Yours would be ~/policy.yaml'
    echo 'rules: [{id: a, program: zap, action: flag}]' >.hooktally.yaml
    run -0 hooktally policy test
    contains "$output" '/project/.hooktally.yaml: 1 rule'
}

@test "an example is a path, a field or a command, as the rule suggests" {
    policy <<'END'
rules:
  - {id: write, path: 'lock\.json$', access: write, action: deny, examples: {match: [lock.json, 'tee lock.json'], pass: 'cat lock.json'}}
  - {id: read, path: 'lock\.json$', access: read, action: deny, examples: {match: [lock.json, {file_path: lock.json}]}}
  - {id: delete, path: 'lock\.json$', access: delete, action: deny, examples: {match: lock.json, pass: a.json}}
  - {id: field, input: {content: TODO}, action: flag, examples: {match: a TODO, pass: done}}
  - {id: line, input: {command: '\| *sh'}, action: flag, examples: {match: a | sh}}
  - {id: server, tool: 'mcp__db__.*', input: {rows: '^0$'}, action: flag, examples: {match: {rows: 0}, pass: {rows: null}}}
END
    run -0 hooktally policy test --json
    same "$(jq -s 'map(select(.layer == "user" and .ok)) | length' <<<"$output")" 12
}

@test "a failed example shows what the rule saw, and one that YAML split is not passed over" {
    policy <<'END'
rules:
  - id: push
    command: '^git push'
    action: review
    examples:
      match: [git -C x push -f]
      pass:
        - git commit -m "fix: a"
END
    run -1 hooktally policy test
    contains "$output" 'as     git push -C=x --force'
    contains "$output" 'a text that holds ": " needs quotes'
    contains "$output" '2 failed'
}

@test "check shows every text and trait that a rule can ask for" {
    run -1 hooktally check "sudo psql shop -c 'drop  table a' > /etc/out"
    contains "$output" 'script drop table a;'
    contains "$output" 'traits elevated, captured'
    contains "$output" '/etc/out (elsewhere, system, redirected)'
}

@test "a trait that only paths have needs no path key" {
    echo 'rules: [{id: trees, program: rm, traits: recursive, action: deny}]' | policy
    run -1 hooktally check 'rm -r build'
    hooktally check 'rm build/a; cp -r a b'
}

@test "a pattern for what a rule never sees draws a warning" {
    warns "rules: [{id: a, command: '^./deploy', action: flag}]" 'without its folder'
    warns "rules: [{id: a, command: '^NODE_ENV=production', action: flag}]" 'assignments and redirections'
    warns "rules: [{id: a, command: '> */etc', action: flag}]" 'assignments and redirections'
    warns "rules: [{id: a, path: 'migrations/*.py', action: flag}]" 'write [^/]* in place of *'
    warns "rules: [{id: a, program: kube*, action: flag}]" 'these are plain names'
}

@test "a loosening that has no effect draws a warning" {
    warns "except: [{rule: git.clean, cwd: '^work/'}]" 'paths are absolute'
    warns "except: [{rule: git.reset-hard, path: /work/}]" 'the rule matches no path'
    warns "except: [{rule: self-protection.verb}]" 'only the managed policy'
    warns 'packs: {disable: [gti]}' 'no such pack; did you mean "git"?'
    warns 'packs: {disable: [self-protection]}' 'it stays on'
    warns 'lock: [mode]' 'only the managed policy can set this'
}

@test "an exception by path or tool covers no other" {
    echo "except: [{rule: 'filesystem.*', path: '^~/old$'}, {rule: credentials.store, tool: Read}]" | policy
    same "$(hooktally check 'rm -r ~/old' 2>&1 | head -n 1)" pass
    run -1 hooktally check 'rm -r ~/old ~/new'
    pre Read "{\"file_path\":\"$HOME/.netrc\"}"
    run -2 pre_bash 'cat ~/.netrc'
}

@test "a value of the wrong shape is named, with the cure" {
    refused 'rules:\n  - id: a\n    command: #x' '3: rules.command: has no value'
    refused 'rules: [{id: a, command: [b, c]}]' 'join several with |'
    refused 'rules: [{id: a, input: b}]' 'as in {name: value}'
    refused 'rules: [no rm]' 'expected lines of the form'
    refused 'rules: [{id: no rm, program: rm, action: flag}]' 'use 1 to 80 letters'
    refused 'rules: [{id: a, program: git push, action: flag}]' 'list bare names'
    refused 'rules: [{id: a, program: [], action: flag}]' 'it is empty'
    refused 'rules: [{id: a, traits: glob, without: glob, action: flag}]' "the rule's own traits"
    refused 'approvals: {expire: soon}' 'a duration such as'
    refused 'review: {jobs: 0}' 'a whole number from 1 to 64'
    refused '```yaml\nmode: observe' 'remove the Markdown fence'
    refused 'about: a: b' 'needs single quotes'
}

@test "policy show gives settings back as they are written, and suggests a name" {
    echo 'approvals: {expire: 90m}' | policy
    contains "$(hooktally policy show)" 'expire: 90m'
    run -2 hooktally policy show git.clen
    contains "$output" "did you mean 'git.clean'?"
}

@test "trust changes nothing without a file that loads" {
    run -2 hooktally trust --yes
    contains "$output" 'no .hooktally.yaml applies'
    echo 'rulez:' >.hooktally.yaml
    run -2 hooktally trust --yes
    contains "$output" 'nothing was changed'
}
