# The project is where the session started, wherever a call runs.
load ../support/common

# decided DECISION COMMAND: what the gate makes of the command, sent from the current folder.
decided() {
    pre_bash "$2" >/dev/null 2>&1 || true
    same "$2: $(last_record .decision)" "$2: $1" || { last_record .rules && false; }
}

repository() { mkdir -p "$1/.git" && echo 'ref: refs/heads/main' >"$1/.git/HEAD"; }

deny_rule() { printf 'rules: [{id: %s, program: %s, action: deny}]\n' "$1" "$1"; }

@test "a call that runs in another folder does not make that folder the project" {
    deny_rule deploy >.hooktally.yaml
    mkdir -p "$HOME/thesis/ch"
    repository "$HOME/other"
    start_session
    cd "$HOME/thesis"
    decided review 'rm -r ch'
    decided deny deploy
    decided pass "rm -r $PROJECT/build"
    cd "$HOME/other"
    decided review 'rm -r src'
    rm -r "$HOOKTALLY_HOME/sessions/s1/cache"
    decided review 'rm -r lib'
    run -0 env -i HOOKTALLY_HOME="$HOOKTALLY_HOME" "$BUILD/bin/hooktally" replay
}

@test "a compaction keeps the start, and a resumption elsewhere moves it" {
    mkdir "$HOME/thesis"
    start_session
    cd "$HOME/thesis"
    payload SessionStart '"source":"compact"' | hooktally-session
    decided review 'rm -r ch'
    payload SessionStart '"source":"resume"' | hooktally-session
    decided pass 'rm -r ch'
    decided review "rm -r $PROJECT/src"
}

@test "another project's policy can tighten a visiting call, and never loosen it" {
    repository "$HOME/other"
    start_session
    cd "$HOME/other"
    { deny_rule deploy && echo 'except: [{rule: git.reset-hard}]'; } >.hooktally.yaml
    hooktally trust --yes
    decided deny deploy
    decided deny 'git reset --hard'
    SESSION=own decided pass 'git reset --hard'
}

@test "a clone inside the project hides neither its files nor its policy" {
    deny_rule deploy >.hooktally.yaml
    repository vendor/lib
    start_session
    cd vendor/lib
    decided deny deploy
    decided pass 'rm -r ../../build'
    decided review 'rm -r ../../.git'
}

@test "in a plain folder, each repository inside is a project" {
    mkdir -p "$HOME/code/notes"
    cd "$HOME/code"
    repository events
    repository clients/acme/shop
    repository events/vendor/lib
    for command in events events/.git 'events/*' 'ev*' '*/.git' clients; do
        decided review "rm -rf $command"
    done
    decided review 'find . -name .git -exec rm -rf {} +'
    for command in notes events/build events/vendor/lib '*/node_modules' 'no*'; do
        decided pass "rm -rf $command"
    done
    rm -r events clients
    run -0 hooktally replay
}

@test "a session may remove its own repository, but not one that was there before" {
    mkdir "$HOME/code"
    cd "$HOME/code"
    repository events
    decided pass 'git clone https://example.com/trial.git'
    decided pass 'git clone https://example.com/b.git events'
    repository trial
    decided pass 'rm -rf trial'
    decided review 'rm -rf events'
}

@test "a session in the home folder has only the repositories that it enters" {
    mkdir "$HOME/thesis"
    cd "$HOME"
    start_session
    cd thesis
    decided review 'rm -r ch'
    cd "$PROJECT"
    decided pass 'rm -r build'
}

@test "under a repository of dotfiles, the project is the folder of the start" {
    repository "$HOME"
    mkdir "$HOME/site" "$HOME/thesis"
    cd "$HOME/site"
    start_session
    decided pass 'rm -r build'
    cd ../thesis
    decided review 'rm -r ch'
}

@test "further roots of a workspace are the project too" {
    mkdir "$HOME/api"
    cursor() {
        printf '{"conversation_id":"s1","cursor_version":"2","hook_event_name":"preToolUse","cwd":"%s",
            "workspace_roots":[%s],"tool_name":"Shell","tool_input":{"command":"%s"}}' "$PWD" "$1" "$2" |
            hooktally-pre >/dev/null 2>&1 || true
        last_record .decision
    }
    same "$(cursor "\"$PROJECT\"" 'rm -r ../api/dist')" review
    same "$(cursor "\"$PROJECT\",\"$HOME/api\"" 'rm -r ../api/build')" pass
    same "$(cursor "\"$PROJECT\"" 'rm -r ../api/out')" pass
    same "$(cursor "\"$PROJECT\"" 'rm -r ../api')" review
    run -0 hooktally replay
}

@test "a folder that the user adds is the project from then on" {
    mkdir "$HOME/api"
    start_session
    decided review 'rm -r ../api/dist'
    payload DirectoryAdded "\"directory\":\"$HOME/api\",\"source\":\"slash_command\"" | hooktally-session
    decided pass 'rm -r ../api/build'
    payload SessionStart '"source":"compact"' | hooktally-session
    decided pass 'rm -r ../api/out'
    decided review 'rm -r ../api'
}

@test "a project that is reached through a link is the same project" {
    mkdir src
    deny_rule deploy >.hooktally.yaml
    ln -s "$PROJECT/src" "$HOME/shortcut"
    cd "$HOME/shortcut"
    start_session
    decided deny deploy
    decided pass "rm -r $PROJECT/build"
    decided review "rm -r $PROJECT/.git"
    cd "$PROJECT"
    decided pass 'rm -r build'
    decided review 'rm -rf ./*'
}

@test "a home that is reached through a link is the same home" {
    real=$(cd "$HOME" && pwd -P)
    ln -s "$real" "$BATS_TEST_TMPDIR/link"
    export HOME=$BATS_TEST_TMPDIR/link
    cd "$real"
    decided review 'rm -r thesis'
    decided review 'rm notes.txt'
    decided review "echo x > $real/.bashrc"
    decided deny "rm -rf $real"
    decided deny "rm -rf $real/.local/share/hooktally"
    run -1 hooktally check 'rm -r thesis'
}
