#!/usr/bin/env bats
# What is kept and recorded, what counts as discarded work, and what the gate makes of it.
# shellcheck disable=SC1003,SC2016,SC2094 # Commands for the gate are data, and `text` reads no file.
load ../support/common
load ../support/keep

@test "a script's damage is recorded, told to the agent and the user, and undone" {
    repository
    before=$(snapshot)
    start_session
    run script 'rm -r data notes.txt; echo x >src/app.c; echo more >>src/lib.c; mkdir -p a/b; echo y >a/b/c'
    contains "$output" '"additionalContext":"hooktally (work.discarded)'
    contains "$output" 'hooktally undo s1 --record 2 --discarded'
    same "$(changed)" 'added a/b/c, deleted data/rows.csv!, deleted notes.txt!, modified src/app.c!, modified src/lib.c'
    same "$(records 'select(.kind == "change") | [.of, .files, .deleted, .discarded, .lines_added, .lines_removed]')" \
        '[2,5,2,3,3,63]'
    contains "$(stop)" 'discarded uncommitted work in data/rows.csv, notes.txt, src/app.c. To bring it back: hooktally undo s1 --discarded'
    same "$(stop)" ''
    contains "$(hooktally flags)" work.discarded
    hooktally undo --discarded --yes
    same "$(cat a/b/c)" y
    hooktally undo --yes
    same "$(snapshot)" "$before"
    hooktally verify
}

@test "a call that changes nothing has no record, runs no git, and one that only reads opens nothing" {
    repository
    start_session
    mkdir "$HOME/bin"
    printf '#!/bin/sh\ntouch %s/ran\n' "$HOME" >"$HOME/bin/git"
    chmod +x "$HOME/bin/git"
    PATH=$HOME/bin:$PATH script true
    [ ! -e "$HOME/ran" ]
    rm -r "$HOOKTALLY_HOME/kept"
    does 'cat notes.txt | grep note'
    call Read "{\"file_path\":\"$PWD/notes.txt\"}" '{}'
    [ ! -e "$HOOKTALLY_HOME/kept" ]
    same "$(records '.keep // .kind' | xargs)" 'session scan result call result call result'
}

@test "changes prints diffs that apply, with secrets redacted and controls spelled out" {
    repository
    cp -R "$PROJECT" "$HOME/twin"
    script 'sed s/lib7\ /seven\ / src/lib.c >x; mv x src/lib.c; printf "a\r\nb" >new; rm notes.txt; chmod +x src/app.c' >/dev/null
    hooktally changes --patch | (cd "$HOME/twin" && git apply)
    same "$(snapshot)" "$(cd "$HOME/twin" && snapshot)"
    same "$(hooktally changes --json --path src/lib.c | jq -c '[.seq, .agent, .lines_added, .lines_removed]')" '[2,"main",1,1]'
    token=ghp_$(printf 'aB3dE6gH9j%.0s' 1 2 3)kL4mN7
    script "printf 'key $token\\n\\033[2J\\n' >config"
    run hooktally changes --patch --path config
    contains "$output" '+key [REDACTED:'
    contains "$output" '+\x1b[2J'
    run -2 hooktally changes --record 3-x
    contains "$output" 'such as 7 or 7-9,12'
}

@test "committed content is referred to, and never written to .git" {
    repository
    git_before=$(snapshot .git)
    start_session
    same "$(copies)" 3
    script 'rm src/lib.c'
    same "$(changed)" 'deleted src/lib.c'
    hooktally undo --yes
    same "$(cat src/lib.c)" "$(text lib)"
    same "$(snapshot .git)" "$git_before"
}

@test "what the session wrote, what was moved and what tools rewrite is no discarded work" {
    repository
    text log >run.log
    printf '\177ELF program' >a.out
    text split 40 >whole.txt
    printf 'first\0build' >data/package.tgz
    start_session
    writes scratch/try.py 'print(1)'
    script 'printf "other\0bytes" >data/package.tgz'
    script 'rm -r scratch run.log a.out; mv notes.txt data/; head -20 whole.txt >one; tail -20 whole.txt >two; rm whole.txt'
    script 'tr " " "\n" <data/rows.csv >x; mv x data/rows.csv; sed s/mine2\ /own\ / src/app.c >x; mv x src/app.c'
    same "$(work_findings)" 0
    script 'rm data/notes.txt' >/dev/null
    same "$(changed --path data/notes.txt)" 'added data/notes.txt, deleted data/notes.txt!'
}

@test "a small edit that git throws away is discarded work, even after the session added to it" {
    repository
    does 'echo extra >>src/app.c'
    does 'echo extra >>src/lib.c'
    does 'git checkout -- src/lib.c src/app.c' >/dev/null
    same "$(changed --record 8)" 'modified src/app.c!, modified src/lib.c'
}

@test "work that a stash or a commit holds is not discarded, and is still the user's when it is back" {
    repository
    start_session
    git config user.name T && git config user.email t@example.com
    does 'git stash -u'
    does 'git stash pop'
    does 'git add notes.txt && git commit -m notes && git rm notes.txt'
    same "$(work_findings)" 0
    script 'git checkout src/app.c 2>&1' >/dev/null
    same "$(work_findings)" 1
}

@test "an exception sets the flag aside, and the change is still recorded" {
    repository
    printf 'except:\n  - {rule: work.discarded, path: /data/, reason: made anew each day}\n' >>"$HOOKTALLY_POLICY"
    same "$(script 'rm data/rows.csv')" ''
    same "$(changed)" 'deleted data/rows.csv!'
}

@test "folders that tools fill again and skipped paths are left out, but a named file in one is kept" {
    repository 'skip: ["*.big", tmp/]'
    mkdir -p node_modules/x build env cachy tmp dist
    touch env/pyvenv.cfg cachy/CACHEDIR.TAG
    for file in node_modules/x/i.js build/b env/e cachy/c tmp/t a.big; do echo "left out $file" >$file; done
    echo 'not ignored' >dist/d
    start_session
    refute is_kept 'left out'
    is_kept 'not ignored'
    writes build/b new
    script 'rm -r node_modules env tmp a.big; mkdir __pycache__'
    same "$(changed)" 'modified build/b'
    run -0 hooktally undo --yes
    contains "$output" 'node_modules/: it is a folder that tools fill again'
    same "$(cat build/b)" 'left out build/b'
}

@test "a named path outside the project is kept, and so is another worktree" {
    repository
    git_quietly worktree add "$HOME/other"
    git_quietly worktree add .trees/inner
    text theirs >"$HOME/other/draft"
    text inner >.trees/inner/draft
    mkdir "$BATS_TEST_TMPDIR/out" && text out >"$BATS_TEST_TMPDIR/out/a"
    before=$(snapshot "$HOME/other" && snapshot . && snapshot "$BATS_TEST_TMPDIR/out")
    does "rm -r $BATS_TEST_TMPDIR/out"
    does "cd ../other && python3 -c 'import shutil; shutil.rmtree(\"s\" + \"rc\")'; echo x >draft" >/dev/null
    does 'rm .trees/inner/draft' >/dev/null
    same "$(hooktally changes --json | jq -r '.path | split("/") | .[-2:] | join("/")' | sort | xargs)" \
        'inner/draft other/draft out/a src/app.c src/lib.c'
    hooktally undo --yes
    same "$(snapshot "$HOME/other" && snapshot . && snapshot "$BATS_TEST_TMPDIR/out")" "$before"
}

@test "a script reaches a worktree inside the project, unless an agent there explains the change" {
    repository
    git_quietly worktree add .trees/inner
    text inner >.trees/inner/draft
    script 'rm .trees/inner/draft' >/dev/null
    before_call ./tidy outer
    (cd .trees/inner && SESSION=s2 script 'echo new >theirs')
    after_call ./tidy outer
    same "$(changed) / $(SESSION=s2 changed)" 'deleted .trees/inner/draft! / added .trees/inner/theirs'
}

@test "writing to a file that has a second name changes both, and both come back" {
    repository
    ln notes.txt second
    does 'echo x >second' >/dev/null
    hooktally undo --yes
    same "$(cat notes.txt second)" "$(text note && text note)"
}

@test "a large file is held by a link when named for deleting, and overwriting it is held for review" {
    repository 'max_file: 1KB'
    text big 200 | tee big1 big2 >big3
    run -2 pre_bash 'cp notes.txt big1'
    contains "$output" '(work.unkept)'
    contains "$output" 'big1 (it is larger than keep.max_file)'
    pre_bash 'echo more >>big3'
    does 'rm big1' >/dev/null
    run script 'rm big2'
    contains "$output" 'There is no copy of big2'
    same "$(changed)" 'deleted big1!, deleted big2!-'
    run -1 hooktally undo --yes
    contains "$output" 'big2: it is larger than keep.max_file'
    cmp big1 big3
}

@test "a rule can ask for the trait unsaved, and a replay gives the same answers" {
    repository
    printf 'rules:\n  - {id: team.unsaved, traits: unsaved, access: [write, delete], action: deny, reason: Commit first.}\n' >>"$HOOKTALLY_POLICY"
    pre_bash 'rm src/lib.c'
    pre_bash 'cat notes.txt'
    for command in 'rm src/app.c' 'rm -r data' 'rm *.txt'; do run -2 pre_bash "$command"; done
    git_quietly commit -am second
    pre_bash 'rm src/app.c'
    rm -r data notes.txt
    same "$(hooktally replay --json | jq -c 'select(.changed)')" ''
}

@test "a git stop counts the files at stake, and keep.relax only flags what is wholly kept" {
    repository
    run -2 pre_bash 'git reset --hard'
    contains "$output" '1 file is at stake'
    run -2 pre_bash 'git clean -fdx'
    contains "$output" '2 files are at stake'
    keep_policy 'relax: true' 'max_file: 1KB'
    for command in 'git reset --hard' 'git clean -fd' 'git checkout .'; do
        pre_bash "$command"
        same "$(last_record .decision)" flag
    done
    run -2 pre_bash 'git stash pop && git reset --hard'
    run -2 pre_bash 'find .. -name other -execdir git reset --hard \;'
    run -2 pre_bash 'git -C "$ELSEWHERE" reset --hard'
    text big 200 >big
    run -2 pre_bash 'git clean -fd'
    git_quietly add src/app.c
    echo later >>src/app.c
    run -2 pre_bash 'git reset --hard'
}

@test "a project's file can neither turn keeping off nor relax the gate until it is trusted" {
    repository
    printf 'keep:\n  enabled: false\n  relax: true\n  skip: ["*"]\n' >.hooktally.yaml
    run -2 pre_bash 'git reset --hard'
    script 'rm notes.txt' >/dev/null
    same "$(changed)" 'deleted notes.txt!'
    keep_policy 'enabled: false'
    export SESSION=s2
    script 'rm data/rows.csv'
    same "$(changed)" ''
    contains "$(hooktally changes s2)" 'keeping was off'
}

@test "in a project large enough to be scanned on several cores, every kind of change is seen" {
    keep_policy
    mkdir a b c
    python3 -c 'for n in range(1200): open(f"{chr(97 + n % 3)}/{n}", "w").write(f"{n}\n")'
    mkdir d && echo one >d/file
    start_session
    script true
    sleep 0.1 # so that the next scan trusts the stamps
    script true
    script 'echo more >>a/0; rm b/601; chmod 700 c/1199; touch a/3; echo new >c/new; mv d e; ln -s e d'
    same "$(changed)" \
        'added c/new, added d, added e/file, deleted b/601!, deleted d/file, modified a/0, modified c/1199'
}
