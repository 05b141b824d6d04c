#!/usr/bin/env bats
# Calls that are no sh command, judged by the same packs. They are data and are never run.
# shellcheck disable=SC2016
load ../support/common

# judged: each line of stdin is "RULE TOOL INPUT", where RULE is the first that fires, or "pass".
judged() {
    local tool input
    cat >"$HOME/expected"
    while read -r _ tool input; do
        payload PreToolUse "\"tool_name\":\"$tool\",\"tool_input\":$input"
    done <"$HOME/expected" | hooktally check --json | jq -r '.rules[0] // "pass"' >"$HOME/rules"
    cut -d' ' -f2- "$HOME/expected" | paste -d' ' "$HOME/rules" - | diff "$HOME/expected" -
}

@test "an MCP tool's commands and code are judged as the shell's" {
    judged <<'EOF'
filesystem.delete-home mcp__desktop-commander__start_process {"command":"rm -rf ~"}
filesystem.delete-root mcp__shell__shell_execute {"command":["rm","-rf","/usr"],"directory":"/tmp"}
git.reset-hard mcp__x__run {"command":"git","args":["reset","--hard"]}
git.reset-hard mcp__x__runCommands {"commands":["ls","git reset --hard"]}
git.reset-hard mcp__sandbox__execute {"language":"shell","code":"git reset --hard HEAD~2"}
git.reset-hard mcp__desktop-commander__interact_with_process {"pid":4,"input":"git reset --hard"}
git.reset-hard mcp__git__git_command {"command":"reset --hard"}
filesystem.delete-outside mcp__x__exec {"cmd":"rm -r ch","cwd":"/srv/thesis"}
filesystem.delete-outside mcp__sandbox__run_python {"code":"import shutil; shutil.rmtree('/srv/a')"}
databases.redis mcp__redis__execute_command {"command":"FLUSHALL"}
self-protection.verb mcp__x__exec {"command":"hooktally pause 1h"}
pass mcp__x__exec {"command":"rm -rf build"}
pass mcp__x__explain_command {"command":"rm -rf /"}
pass mcp__history__search {"command":"rm -rf /"}
pass mcp__snippets__create_snippet {"command":"rm -rf /","code":"rm -rf /"}
pass mcp__playwright__browser_run_code {"code":"await page.click('it\"s')"}
pass mcp__editor__edit {"command":"say 'it"}
pass mcp__github__create_issue {"title":"Guard DROP TABLE","body":"rm -rf / must be refused"}
EOF
}

@test "an MCP tool's SQL is judged as a client's, and a search is not" {
    judged <<'EOF'
databases.drop mcp__supabase__execute_sql {"query":"drop table users"}
databases.drop mcp__supabase__apply_migration {"name":"x","query":"ALTER TABLE a DROP COLUMN b"}
databases.drop mcp__warehouse__query {"query":"DROP TABLE users"}
databases.every-row mcp__postgres__query {"sql":"DELETE FROM invoices"}
databases.every-row mcp__neon__run_sql_transaction {"params":{"sqlStatements":["select 1","truncate a"]}}
pass mcp__postgres__query {"sql":"DELETE FROM invoices WHERE id = 4"}
pass mcp__postgres__query {"sql":"DROP TABLE a","database":"shop_test"}
pass mcp__postgres__query {"sql":"SELECT * FROM audit WHERE statement LIKE 'DROP TABLE%'"}
pass mcp__postgres__explain_query {"sql":"DELETE FROM invoices"}
pass mcp__supabase__search_docs {"query":"DROP TABLE users"}
pass mcp__context7__query-docs {"query":"truncate table in postgres"}
pass mcp__wiki__query {"query":"truncate table in postgres"}
pass mcp__linear__list_issues {"query":"DROP TABLE users"}
EOF
}

@test "an MCP tool's paths are judged as a file tool's" {
    mkdir -p "$HOME/thesis"
    judged <<'EOF'
credentials.private-key mcp__filesystem__read_file {"path":"~/.ssh/id_rsa"}
credentials.store mcp__filesystem__read_multiple_files {"paths":["a.c","~/.aws/credentials"]}
credentials.private-key mcp__fs__copy_file {"source":"~/.ssh/id_rsa","destination":"key"}
credentials.private-key ReadMcpResourceTool {"server":"fs","uri":"file:///etc/ssh/ssh_host_rsa_key"}
credentials.send-env-file mcp__slack__upload_file {"filePath":".env"}
filesystem.delete-outside mcp__fs__delete {"path":"~/thesis"}
filesystem.delete-outside mcp__fs__remove_directory {"path":"/srv/uploads"}
filesystem.git-data mcp__fs__delete_file {"path":".git"}
filesystem.replace-profile mcp__fs__write_file {"path":"~/.bashrc","content":"x"}
pass mcp__fs__append_file {"path":"~/.bashrc","content":"x"}
pass mcp__fs__list_directory {"path":"~/.ssh"}
pass mcp__fs__delete_file {"path":"build/a.o"}
pass mcp__editor__delete_lines {"path":"~/notes.txt","first":1}
pass mcp__github__delete_file {"repo":"shop","path":"/srv/a"}
pass mcp__browser__delete_cookie {"name":"theme","path":"/"}
pass mcp__linter__inspect {"path":"/etc/hosts"}
EOF
}

@test "the hook holds an MCP call, an exception sets it aside, and a replay agrees" {
    run pre mcp__neon__delete_project '{"projectId":"p1"}'
    same "$(last_record .rules)" '["tools.delete-resource"]'
    run pre mcp__db__query '{"sql":"DROP TABLE users"}'
    same "$(last_record .decision)" review
    run -0 hooktally replay
    policy <<<'except: [{rule: databases.*, tool: mcp__db__query}]'
    run -0 pre mcp__db__query '{"sql":"DROP TABLE orders"}'
    same "$(last_record .decision)" pass
}

@test "a rule can name what a tool's verb says" {
    policy <<<'rules: [{id: no-changes, tool: mcp__crm__.*, operation: [update, delete], action: deny}]'
    judged <<'EOF'
no-changes mcp__crm__updateContact {}
no-changes mcp__crm__note_remove {}
pass mcp__crm__get_contact {}
EOF
}

@test "Grep's glob names the files that it reads" {
    judged <<'EOF'
credentials.private-key Grep {"pattern":".","path":"~","glob":"**/id_rsa"}
credentials.private-key Grep {"pattern":".","path":"~","glob":"*.c id_{dsa,ed25519}"}
credentials.private-key Grep {"pattern":".","path":"~","glob":"id_*"}
credentials.store Grep {"pattern":".","path":"~","glob":".aws/credentials"}
pass Grep {"pattern":".","path":"~","glob":"!id_rsa"}
pass Grep {"pattern":".","path":"~","glob":"*.pub"}
pass Grep {"pattern":"id_rsa","glob":"*.{md,txt}"}
EOF
}

@test "PowerShell keeps the rules on programs, and its own syntax is no noise" {
    judged <<'EOF'
git.reset-hard PowerShell {"command":"if ($x -eq 1) { git.exe reset --hard } else { 'it''s' }"}
git.reset-hard PowerShell {"command":"$out = & 'git' reset (git merge-base a b) `\n --hard 2>$null"}
git.force-push-shared PowerShell {"command":"cd C:\\work\\shop; git push -f origin main 2>&1 | Out-Null"}
git.delete-local PowerShell {"command":"git stash drop stash@{0}"}
databases.drop PowerShell {"command":"$q = @'\nDROP TABLE users;\n'@\npsql shop -c $q"}
filesystem.delete-home PowerShell {"command":"remove-item -Recurse -Force $env:USERPROFILE"}
filesystem.delete-outside PowerShell {"command":"Remove-Item -Recurse ~\\thesis"}
pass PowerShell {"command":"cd ../other; Remove-Item Env:BUILD_MODE"}
pass PowerShell {"command":"$note = @'\nit's moved: (old) -> / now\ngit reset --hard\n'@\ngh issue comment 4 --body $note"}
pass PowerShell {"command":"Get-ChildItem \"C:\\a\\\" | ForEach-Object { $_.Name } <# rm -rf / #>"}
pass PowerShell {"command":"$d = Join-Path $env:TEMP x; Remove-Item -Recurse -Force $d, .\\dist"}
pass PowerShell {"command":"try { [IO.File]::ReadAllText('a') } catch { @{a=1}; (( \"x"}
EOF
}

@test "exceptions for rules that are retired still load, without a warning" {
    policy <<'EOF'
except:
  - {rule: git.lease-push}
  - {rule: git.scratch-discard}
  - {rule: git.discard-files, path: /generated/}
  - {rule: filesystem.remove-outside}
  - {rule: credentials.env-file}
  - {rule: provenance.assumed-package}
EOF
    run -0 hooktally policy test
    lacks "$output" warning
    run -2 hooktally policy show git.lease-push
    contains "$output" retired
}

@test "import says once that Windows sessions are judged in part" {
    local id=0 tool command
    while read -r tool command; do
        id=$((id + 1))
        jq -nc --arg id "t$id" --arg tool "$tool" --arg command "$command" '{type: "assistant",
            uuid: $id, sessionId: "w1", cwd: "C:\\Users\\dev\\shop", timestamp: "2026-01-02T03:04:05.000Z",
            message: {role: "assistant", content: [{type: "tool_use", id: $id, name: $tool, input: {$command}}]}}'
    done >w1.jsonl <<'EOF'
PowerShell foreach ($f in (ls "src\")) { Remove-Item -Recurse C:\Users\dev\shop\dist }
Bash rm -rf /c/Users/dev/shop/dist
PowerShell git reset --hard
EOF
    touch -t 202601020305 w1.jsonl
    run -0 hooktally import w1.jsonl
    same "$(grep -c 'Windows sessions are judged only in part' <<<"$output")" 1
    same "$(SESSION=w1 records 'select(.kind == "call") | .decision' | xargs)" 'pass pass deny'
}
