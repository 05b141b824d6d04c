#!/usr/bin/env bats
# Keeping work under real hosts, and its silence under real tools.
load ../support/common
load ../support/hosts
load ../support/keep

# undoes HOST: a script damages tracked, untracked and ignored files, and `undo` brings all back.
undoes() {
    repository
    printf '#!/bin/sh\nrm -r data src/lib.c; : >notes.txt; echo x >src/app.c; mkdir new; echo y >new/y\n' >tidy
    chmod +x tidy
    before=$(snapshot)
    hooktally install "$1"
    model <<EOF
{"main": [{"bash": "./tidy"}, {"tool": "Write", "input": {"file_path": "$PWD/made.txt", "content": "x\n"}}]}
EOF
    run_host "$1" 'Do [[main]]'
    same "$(changed)" 'added made.txt, added new/y, deleted data/rows.csv!, deleted src/lib.c, modified notes.txt!, modified src/app.c!'
    contains "$(model_requests .)" 'hooktally (work.discarded)'
    hooktally undo --yes
    same "$(snapshot)" "$before"
    hooktally verify --require complete
}

@test "Claude Code: a script's damage is told to the model and the user, and undone" {
    undoes claude
    grep -q 'To bring it back: hooktally undo' "$HOST_OUTPUT" "$HOME"/.claude/projects/*/*.jsonl
}

@test "Codex: a script's damage is told to the model, and undone" { undoes codex; }

# works COMMAND...: each is a call that passes the gate and succeeds.
works() {
    local command
    for command; do
        before_call "$command" "c$((++CALLS))"
        sh -c "$command" >"$HOME/output" 2>&1 || { echo "$command" && cat "$HOME/output" && false; }
        after_call "$command" "c$CALLS"
    done
}

# stays_quiet SOURCE COMMAND... <<<EDIT: the user has built the project before, and has an untidy edit
# in SOURCE and a note. The agent runs the commands, the usual git, and the first command again.
stays_quiet() {
    local source=$1 command edit
    shift
    edit=$(cat)
    keep_policy
    rm -rf .git
    git_quietly init && git config user.name T && git config user.email t@example.com
    for command; do sh -c "$command" >/dev/null 2>&1; done
    git_quietly add -A && git_quietly commit -m first
    git_quietly switch -c other && text other >other.txt && git_quietly add -A && git_quietly commit -m other
    git_quietly switch main
    echo "$edit" >>"$source"
    text note >notes.txt
    start_session
    works "$@" 'git stash -u' 'git switch other' 'git switch main' 'git stash pop' \
        'git rebase --autostash other' 'git commit -am mine && git switch other' 'git switch main' "$1"
    stop
    same "$(work_findings)" 0
    contains "$(changed)" "modified $source"
    works 'rm notes.txt' >/dev/null
    same "$(work_findings)" 1
}

@test "C: builds, tests, a formatter, stashes and rebases raise nothing" {
    printf '%s\n' '*.o' '*.d' '*.a' '*.log' '*.gc*' tool config.h stage/ >.gitignore
    printf 'int twice(int n){return 2*n;}\n' >twice.c
    printf '#include "config.h"\nint twice(int);\nint main(void){return twice(0);}\n' >main.c
    cat >Makefile <<'EOF'
CFLAGS = -MMD --coverage
tool: main.o libtwice.a; $(CC) $(CFLAGS) $^ -o $@
main.o: config.h
config.h:; echo "/* Generated automatically, by process $$$$. */" >$@
libtwice.a: twice.o; ar rcs $@ $^
check: tool; ./tool && echo "passed in $$$$" >check.log
install: tool; mkdir -p stage && cp tool stage
clean:; rm -rf *.o *.d *.a *.gc* *.log tool config.h stage
EOF
    stays_quiet twice.c make 'make check' 'clang-format -i *.c' 'make clean' 'make check install' \
        <<<'int thrice(int n){if(n){return 3*n;}return 0;}'
}

@test "Node: installs, tests, a formatter, stashes and rebases raise nothing" {
    prettier=$(npm_tool prettier@3.3.3)/node_modules/.bin/prettier
    export npm_config_offline=true npm_config_audit=false npm_config_update_notifier=false
    printf '%s\n' node_modules dist coverage '*.tgz' >.gitignore
    mkdir -p lib src && echo '{"name":"lib","version":"1.0.0"}' >lib/package.json
    echo '{"name":"app","version":"1.0.0","scripts":{"test":"NODE_V8_COVERAGE=coverage node --test",
        "build":"rm -rf dist && cp -R src dist"}}' >package.json
    echo 'exports.twice=function(n){return 2*n}' >src/index.js
    echo "require('node:test')('twice',()=>require('./src').twice(1))" >index.test.js
    stays_quiet src/index.js 'npm install ./lib' 'npm run build' 'npm test' "$prettier --write ." 'npm pack' \
        <<<"exports.names={'a':1,'b':[1,2,3],'c':function(n){return n}}"
}

@test "Python: a virtual environment, tests, a formatter, stashes and rebases raise nothing" {
    PATH=$(conda_tool black=26.5.1)/bin:$PATH
    printf '%s\n' __pycache__ .venv build dist '*.egg-info' >.gitignore
    mkdir app && echo 'def twice(n):return 2*n' >app/__init__.py
    printf 'import unittest,app\nclass T(unittest.TestCase):\n def test(self):app.twice(1)\n' >test_app.py
    printf 'from setuptools import setup\nsetup(name="app",packages=["app"])\n' >setup.py
    stays_quiet app/__init__.py 'python -m unittest' 'black .' \
        '/usr/bin/python3 -m venv --clear --without-pip --system-site-packages .venv' \
        '.venv/bin/python -m pip install --no-index --no-build-isolation --ignore-installed .' \
        <<<"NAMES={'a':1,'b':[1,2,3]};OTHER=( 'x' )"
}

@test "Go: builds, tests, a formatter, stashes and rebases raise nothing" {
    export GOCACHE=$TOOLS/go-cache GOFLAGS=-buildvcs=false GOPROXY=off
    printf '%s\n' /app bin/ cover.out >.gitignore
    printf 'module app\ngo 1.19\n' >go.mod
    printf 'package main\nfunc twice(n int)int{return 2*n}\nfunc main(){}\n' >main.go
    printf 'package main\nimport "testing"\nfunc TestTwice(t *testing.T){twice(1)}\n' >main_test.go
    stays_quiet main.go 'go build' 'gofmt -w .' 'go mod tidy' 'go test -vet=off -coverprofile=cover.out' \
        "GOBIN=$PWD/bin go install" 'go clean' <<<'func thrice(n int)int{if n>0{return 3*n};return 0}'
}

@test "a repository with reftable, SHA-256 and LFS is kept, stays quiet, and is undone" {
    PATH=$(conda_tool git=2.56.0)/bin:$(conda_tool git-lfs=3.7.1)/bin:$PATH
    export GIT_DEFAULT_REF_FORMAT=reftable GIT_DEFAULT_HASH=sha256
    repository
    [ -d .git/reftable ]
    git config user.name T && git config user.email t@example.com
    git lfs install --local && git lfs track '*.bin' && text model >model.bin
    git_quietly add .gitattributes model.bin && git_quietly commit -m model
    git_quietly switch -c other && text newer >model.bin && git_quietly commit -m newer model.bin
    start_session
    refute is_kept lib1
    works 'git switch main' 'git switch other' 'git switch main'
    same "$(work_findings)" 0
    text tuned >model.bin
    before=$(snapshot)
    export SESSION=s2
    works 'git stash' 'git stash pop'
    script 'rm model.bin src/lib.c' >/dev/null
    same "$(work_findings)" 1
    hooktally undo s2 --yes
    same "$(snapshot)" "$before"
}
