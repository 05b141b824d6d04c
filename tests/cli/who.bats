#!/usr/bin/env bats
# `who` on real files and real commits.
load ../support/common

setup() {
    common_setup
    rm -r .git
    git init -q -b main .
    git config user.name dev && git config user.email dev@example.com
    policy <<<"keep: {wait: 8s}"
    mkdir src
    seq -f 'first line %g' 20 >src/a.py
    seq -f 'other line %g' 20 >src/b.py
    git add -A && git commit -qm start
}

# does ID COMMAND: a call that really runs, between its two hooks.
does() {
    pre_bash "$2" "$1"
    sh -c "$2"
    post Bash "{\"command\":$(json_text "$2")}" '{"stdout":""}' "$1"
}
who() { hooktally who "$2" --json | jq -r "$1" | xargs; }

@test "a file that a pattern or a script changed is traced to that call, with its lines" {
    does named 'echo one more >>src/a.py'
    SESSION=s2 does pattern 'perl -pi -e s/first/1st/ src/*.py'
    same "$(who '"\(.session) \(.call) \(.lines_added) \(.lines_removed)"' src/a.py)" 's2 pattern 20 20 s1 named 1 0'
    contains "$(hooktally who src/a.py)" 'wrote src/a.py +20 -20'
    same "$(who .call src/b.py)" ''
    echo 'rm src/b.py' >tidy
    does script 'sh tidy'
    same "$(who '"\(.call) \(.access)"' src/b.py)" 'script delete'
    lacks "$(hooktally who src)" 'only the paths'
}

@test "without change records it says that only named paths are known" {
    policy <<<'keep: {enabled: false}'
    does named 'echo one more >>src/a.py'
    same "$(who .call src/a.py)" named
    contains "$(hooktally who src/b.py)" 'In 1 session, only the paths that calls named are known.'
}

@test "a range lists each commit, with or without a call behind it" {
    does wrote 'echo by the agent >>src/a.py'
    does made 'git commit -qam "The agent"'
    echo by a person >>src/b.py
    GIT_COMMITTER_DATE=$(time_in 60) git commit -qam 'A person'
    run -0 hooktally who HEAD~2..HEAD
    contains "${lines[0]}" 'A person'
    contains "${lines[1]}" 'No recorded call made it'
    contains "${lines[2]}" 'The agent'
    same "$(who '"\(.call) \(.basis)"' HEAD~2..HEAD)" 'made time wrote content'
    same "$(hooktally who HEAD..HEAD)" 'The range holds no commit.'
}

@test "a squashed, rebased or cherry-picked commit is traced by its content" {
    git checkout -qb work
    does one 'echo def added_first >>src/a.py'
    git commit -qam one
    SESSION=s2 does two 'echo def added_second >>src/a.py; rm src/b.py'
    git commit -qam two
    SESSION=s3 does unrelated 'echo def never_committed >>src/a.py'
    git checkout -qf main
    rewrite 's/^first line 1$/moved on/' src/a.py
    git commit -qam 'main moves on'
    does switch 'git checkout -q work'
    git rebase -q main
    same "$(who .call HEAD~1)" one
    git checkout -qb picked main && git cherry-pick work~1 >/dev/null
    same "$(who .call HEAD)" one
    git checkout -q main && git merge -q --squash work >/dev/null && git commit -qm squashed
    same "$(who '"\(.call) \(.access)"' HEAD)" 'two write two delete one write'
    same "$(who .call HEAD~1)" ''
}

@test "an edit whose kept copies are gone is traced by its input" {
    edit='{"file_path":"'$PWD'/src/a.py","old_string":"first line 3\n","new_string":"third line\n"}'
    pre Edit "$edit" edit
    rewrite 's/^first line 3$/third line/' src/a.py
    post Edit "$edit" '{}' edit
    echo by a person >>src/a.py
    git commit -qam both
    rm -r "$HOOKTALLY_HOME/kept"
    same "$(who .call HEAD)" edit
    same "$(who .call src/a.py)" edit
}
