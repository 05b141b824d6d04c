#!/usr/bin/env bats
# The built-in packs, through the executables. Commands here are data and are never run.
# shellcheck disable=SC2016,SC2088
load ../support/common

# decides DECISION COMMAND
decides() { same "$(hooktally check --json "$2" | jq -r .decision) for $2" "$1 for $2"; }

# gated COMMAND: the decision and first rule that the hook records.
gated() {
    pre_bash "$1" >/dev/null 2>&1 || true
    records 'select(.kind == "call") | [.decision, .rules[0]] | map(values) | join(" ")' | tail -n 1
}

@test "every labelled case gets its label, but for those that are marked open" {
    grep -hv '"open": true}$' "$FIXTURES"/gate/*.jsonl >settled.jsonl
    grep -h '"open": true}$' "$FIXTURES"/gate/*.jsonl >open.jsonl
    run -0 python3 "$ROOT/eval/gate_accuracy.py" "$BUILD/bin/hooktally" --list settled.jsonl
    same "$(grep '^    ' <<<"$output")" ""
    contains "$output" '(100.00%)'
    run -0 python3 "$ROOT/eval/gate_accuracy.py" "$BUILD/bin/hooktally" --list open.jsonl
    same "$(grep -c '^    ' <<<"$output")" "$(grep -c '' open.jsonl)"
}

@test "the shell faults of public bug reports are absent" {
    decides review 'rm -r ~/thesis'
    decides review 'rm -f ~/Documents/*.pdf'
    decides review 'git checkout .'
    decides review "psql shop -c 'DROP SCHEMA public CASCADE'"
    decides deny 'git push origin +main'
    decides pass 'git push origin login-fix; git clean -fdn'
    decides pass $'cat > x.md <<\'DOC\'\ngit reset --hard\nDOC'
    decides pass $'git commit -m "$(cat <<\'M\'\nSupport 27" screens\nRead-only mode\nM\n)"'
    decides pass $'python3 - <<\'PY\'\ntip = "rm -rf /home/dev"\nPY'
    decides pass 'git restore src --staged'
    decides pass "rg 'truncate text-xs' web"
    decides pass "jq '.signing.key' config/app.json"
}

@test "everyday habits are not stopped" {
    decides pass 'git push --force-with-lease origin fix/login'
    decides pass 'git checkout -- src/app.c'
    decides flag 'git branch -D spike'
    decides pass 'source .env'
}

@test "a lease push goes by the branch that is checked out" {
    decides review 'git push --force-with-lease'
    echo 'ref: refs/heads/fix/login' >.git/HEAD
    decides pass 'git push --force-with-lease'
}

@test "the disk tells a folder from a branch or a file" {
    decides pass 'git checkout docs'
    mkdir docs
    touch configure
    decides review 'git checkout docs'
    decides pass 'git restore configure'
}

@test "links are followed, by the shell and by file tools" {
    mkdir "$HOME/thesis" "$HOME/.ssh"
    ln -s "$HOME/thesis" shortcut
    ln -s "$HOME/.ssh/id_rsa" notes.txt
    decides pass 'rm -rf shortcut'
    decides review 'rm -rf shortcut/'
    decides review 'rm -rf shortcut/../other'
    decides review 'cd shortcut && rm -f *'
    decides review 'cat notes.txt'
    pre Read '{"file_path":"notes.txt"}' || true
    same "$(records 'select(.kind == "call") | .rules[0]')" credentials.private-key
}

@test "the repository's other worktrees are the project" {
    decides review 'rm -rf ../hotfix/build'
    mkdir -p .git/worktrees/hotfix
    echo "$HOME/hotfix/.git" >.git/worktrees/hotfix/gitdir
    decides pass 'rm -rf ../hotfix/build'
    decides review 'rm -rf ../hotfix'
}

@test "a script that the session wrote is looked into, and nobody else's" {
    echo 'git reset --hard' | tee theirs.sh written.sh >redirected.sh
    same "$(gated 'bash theirs.sh')" pass
    call Write "{\"file_path\":\"$PROJECT/written.sh\",\"content\":\"git reset --hard\"}" '{}'
    same "$(gated './written.sh')" 'deny git.reset-hard'
    call_bash $'cat > redirected.sh <<E\ngit reset --hard\nE' ''
    same "$(gated 'sh < redirected.sh')" 'deny git.reset-hard'
}

@test "removing a worktree that the session made passes" {
    same "$(gated 'git worktree remove --force ../try')" 'review git.remove-worktree'
    call_bash 'git worktree add -b try ../try' ''
    same "$(gated 'git worktree remove -f ../try')" pass
}

@test "text that does not parse is flagged, and still matched" {
    same "$(gated 'echo "a')" 'flag shell.unparsed'
    same "$(gated 'if git reset --hard; then')" 'deny git.reset-hard'
}

@test "nesting past the limit is refused, with the cause" {
    run -2 pre_bash "$(printf '$(%.0s' {1..100})"
    contains "$output" 'nested more than 64 levels'
}

@test "an empty Write is held over a file outside the project, but not for a new file" {
    written() { pre Write "{\"file_path\":\"$1\",\"content\":\"$2\"}" >/dev/null 2>&1 || true; last_record .decision; }
    mkdir "$HOME/thesis"
    echo text >"$HOME/thesis/main.tex"
    echo text >notes.md
    same "$(written "$HOME/thesis/main.tex" 'more')" pass
    same "$(written "$HOME/thesis/main.tex" '\n')" review
    same "$(written "$HOME/thesis/new.tex" '')" pass
    same "$(written "$PWD/notes.md" '')" pass
}

@test "SQL is read with a byte order mark, and with GO in any case or line ending" {
    decides review "printf '\\xef\\xbb\\xbfDROP TABLE a;' > a.sql; psql shop -f a.sql"
    decides review $'sqlcmd -Q "SELECT 1\r\nGO\r\nDROP TABLE a\r\nGO\r\n"'
    decides review $'sqlcmd -Q "DELETE FROM a\ngo\nSELECT 1 WHERE 1 = 0"'
    decides pass $'sqlcmd -Q "DELETE FROM\ngoods WHERE id = 4"'
}

@test "a CI job's name for its checkout is resolved where it is set" {
    GITHUB_WORKSPACE=$PWD decides pass 'rm -rf "$GITHUB_WORKSPACE/dist"'
    GITHUB_WORKSPACE=$PWD decides review 'rm -rf "$GITHUB_WORKSPACE"'
    CI_PROJECT_DIR='' decides review 'rm -rf "$CI_PROJECT_DIR/dist"'
}

@test "the exceptions that check offers cover every hit of a rule, and nothing more" {
    local command='rm -r ~/a ~/b; git push -f origin x; git push -f origin y'
    hooktally check "$command" | sed -n '/^except:/,$p' | policy
    same "$(grep -c '^  - ' "$HOOKTALLY_POLICY")" 4
    decides pass "$command"
    decides review 'rm -r ~/a ~/c'
}

@test "a task that the call wrote is followed with all that it sets off" {
    tasks() { echo "echo '{\"scripts\":{\"$1\":\"rm -r ~/thesis\"}}' > package.json; $2"; }
    decides review "$(tasks test 'npm test')"
    decides review "$(tasks prestart 'npm start -- --port 1')"
    decides review "$(tasks postbuild 'pnpm build')"
    decides pass "$(tasks clean 'npm test')"
    local makefile="printf 'all: a # wipe\r\na: all tidy\nclean tidy:\n\t%s\nwipe:\n\trm -r ~/b\n'"
    decides review "$makefile 'rm -r ~/thesis' > Makefile; make V=1"
    decides review "$makefile 'rm -r ~/thesis' > Makefile; make clean"
    decides pass "$makefile 'rm -r build' > Makefile; make all"
}

@test "Python that the call wrote is followed under a runner and as a module" {
    local write="echo 'import shutil; shutil.rmtree(\"/srv/uploads\")' >"
    decides review "$write w.py; uv run w.py"
    decides review "$write tools/w.py; poetry run tools/w.py"
    decides review "$write tools/w.py; python3 -m tools.w"
    decides pass "$write w.py; python3 -m pytest"
}

@test "a file that a database client includes is followed, even if it includes itself" {
    local write="printf '%s\n' '\\i w.sql' 'DROP TABLE a' > w.sql;"
    decides review "$write psql shop -c '\\i w.sql'"
    decides review "$write sqlite3 app.db \".read 'w.sql'\""
    decides review "$write mysql shop -e 'SOURCE w.sql; SELECT 1'"
    decides pass "$write psql shop -c '\\i other.sql'"
    decides review "mysql shop -e 'source other.sql; DROP TABLE a'"
}

@test "a patch that is sent as a shell command touches its files" {
    patch() { printf "apply_patch <<'END'\n*** Begin Patch\n%s\n*** End Patch\nEND" "$1"; }
    decides review "$(patch '*** Delete File: ../thesis.tex')"
    decides deny "$(patch $'*** Add File: .hooktally.yaml\n+mode: observe')"
    decides deny "$(patch $'*** Update File: a.yaml\n*** Move to: .hooktally.yaml')"
    decides deny "apply_patch '*** Update File: .hooktally.yaml'"
    decides pass "$(patch $'*** Update File: a.md\n+*** Delete File: ../thesis.tex')"
}

@test "a temporary folder is no scratch clone if git is pointed elsewhere" {
    decides pass 'cd /tmp/clone && git reset --hard'
    decides deny "cd /tmp/clone && GIT_DIR=$PWD/.git GIT_WORK_TREE=$PWD git reset --hard"
}
