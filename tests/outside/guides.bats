#!/usr/bin/env bats
# Each guide's commands, in order, with the real Claude Code and a real S3 server.
load ../support/common
load ../support/audit
load ../support/hosts
load ../support/seaweed

# script_of GUIDE: its commands. Each heading calls `scene`, and each block of output calls `shows`.
script_of() {
    awk '/^```/ { if (block == "text") print "SHOWN"
                  block = substr($0, 4)
                  if (block == "text") print "shows <<\"SHOWN\""
                  next }
         block == "sh" && /# exits 1/ { print "exits_1 " $0; next }
         block != "" { print; next }
         /^## / { print "scene \"" substr($0, 4) "\"" }' "$ROOT/docs/$1.md"
}

exits_1() {
    local status=0
    "$@" || status=$?
    same "$status" 1
}

shows() {
    local line
    while IFS= read -r line; do contains "$(<"$SAID")" "$line"; done
}

# follow SCRIPT: stops at the first command that fails. What the commands print goes to $SAID.
follow() {
    export SAID=$BATS_TEST_TMPDIR/said
    "${WITHIN[@]}" bash -ec "$(declare -f); $1" </dev/null >"$SAID" 2>&1 3>&- || { cat "$SAID" && false; }
    cat "$SAID"
}

# The executables are built already, with this run's flags.
make() { MAKEFLAGS='' command make -s -C "$ROOT" -o all BUILD="$BUILD" "$@"; }

@test "a developer's first day" {
    local claude
    claude=$(host_program claude)
    mkdir "$HOME/bin" "$HOME/shop"
    ln -s "$claude" "$(command -v node)" "$HOME/bin"
    unset HOOKTALLY_HOME HOOKTALLY_POLICY
    cd "$HOME/shop"
    git init -q
    echo 'Ask Legal about the cookie banner.' | tee "$HOME/notes.txt" >notes.txt
    echo 'rm notes.txt' >tidy.sh
    mkdir "$HOME/drafts" && touch "$HOME/drafts/old.txt"
    model <<<'{"past": [{"bash": "ls"}], "again": [{"bash": "rm -r ../drafts"}],
        "main": [{"bash": "sh tidy.sh"}, {"bash": "rm -r ../drafts"}]}'
    run_host claude 'Do [[past]]'
    # shellcheck disable=SC2317 # The guide's script calls these.
    {
        scene() {
            case $1 in
            Install) cd "$ROOT" ;;
            'See how a run went') cd ~/shop && run_host claude 'Do [[main]]' && cd ;;
            'Get your work back') [[ ! -e notes.txt && -e ../drafts ]] ;;
            'When a stop is wrong') run_host claude 'Do [[again]]' --resume "$SESSION" ;;
            esac
        }
        # The reader answers yes.
        hooktally() {
            case ${1:-} in
            undo | approve | pause) command hooktally "$@" --yes ;;
            *) command hooktally "$@" ;;
            esac
        }
        ticket() { hooktally queue --json | jq -r .ticket; }
    }
    export MODEL_URL TOOLS
    # shellcheck disable=SC2016 # The script expands it.
    PATH=$HOME/.local/bin:$HOME/bin:/usr/bin:/bin follow "$(script_of first-day | sed 's/3fa9c1d2/$(ticket)/')"
    cmp notes.txt "$HOME/notes.txt"
    [[ ! -e $HOME/drafts ]]
    contains "$(<"$SAID")" 'except:'
    [[ ! -s $HOME/.claude/settings.json ]] || lacks "$(<"$HOME/.claude/settings.json")" hooktally
    same "$(command hooktally sessions --json | jq -s length)" 2
}

# Covers /etc, /home and /usr/local, in this mount namespace alone. The machine has root and ana.
new_machine() {
    local folder
    mount -t tmpfs -o mode=755 none /mnt
    mkdir /mnt/{checkout,build,etc,home,local,root} /mnt/home/ana
    mount --bind "$ROOT" /mnt/checkout
    mount --bind "$BUILD" /mnt/build
    ROOT=/mnt/checkout BUILD=/mnt/build HOME=/mnt/root PATH=/usr/local/bin:/usr/bin:/bin
    cp -a /etc/{alternatives,ld.so.cache,ssl} /mnt/etc
    printf '%s\n' root:x:0:0::/mnt/root:/bin/sh ana:x:61001:61001::/home/ana:/bin/sh >/mnt/etc/passwd
    chown 61001:61001 /mnt/home/ana
    for folder in /etc /home /usr/local; do mount --bind "/mnt/${folder##*/}" "$folder"; done
    [[ ! -d /Users ]]
    cd || return
}

as_ana() {
    setpriv --reuid 61001 --regid 61001 --clear-groups env -i PATH="$PATH" HOME=/home/ana SESSION=of-ana \
        bash -ec "$(declare -f); cd; \"\$@\"" - "$@"
}

works() {
    start_session
    prompt 'Tidy up.'
    call_bash 'ls src' main.c
    pre_bash 'git reset --hard' 2>/dev/null || true
    end_session
}

@test "an administrator's rollout" {
    ((EUID == 0))
    unset HOOKTALLY_HOME HOOKTALLY_POLICY
    # shellcheck disable=SC2317 # The guide's script calls these.
    {
        scene() {
            case $1 in
            'Set the policy')
                grep -q /usr/local/bin/hooktally-pre /etc/claude-code/managed-settings.json
                echo '{"Version": 1, "AccessKeyId": "machine", "SecretAccessKey": "machine-secret"}' >key.json
                ;;
            'Start the uploads')
                as_ana works
                as_ana test ! -r /etc/hooktally/key.json
                contains "$(as_ana hooktally pause 1m --yes 2>&1)" 'cannot be paused'
                ;;
            'Check the fleet')
                rm -r /mnt/etc/hooktally
                export AWS_ENDPOINT_URL=$ENDPOINT AWS_ACCESS_KEY_ID=auditor AWS_SECRET_ACCESS_KEY=auditor-secret
                ;;
            esac
        }
        sudo() { "$@"; }
        # No systemd runs here. It would look for the unit in this folder.
        systemctl() { test -s "/usr/local/lib/systemd/system/$3"; }
    }
    WITHIN=(unshare --mount --propagation private)
    follow "new_machine; $(script_of rollout | sed "s|^  s3:\$|&\\n    endpoint: $ENDPOINT|")"
    contains "$(<"$SAID")" '1 machine'
    contains "$(<"$SAID")" git.reset-hard
}

@test "an auditor's check" {
    export AWS_ENDPOINT_URL=$ENDPOINT
    policy <<<'audit: {anchor: s3://audit/audited, bundles: s3://audit/audited}'
    as machine works
    as machine worker_idle
    mkdir "$BATS_TEST_TMPDIR/auditor"
    hooktally bundle last -o "$BATS_TEST_TMPDIR/auditor/run.tar"
    SESSION=next as machine works
    as machine worker_idle
    cd "$BATS_TEST_TMPDIR/auditor"
    hooktally anchor --print-key >roster
    unset HOOKTALLY_HOME HOOKTALLY_POLICY
    # shellcheck disable=SC2317 # The guide's script calls it.
    scene() { :; }
    HOME=$PWD as auditor follow "$(script_of auditing | sed 's|audit/agents|audit/audited|')"
    contains "$(<"$SAID")" 'git reset --hard'
    grep -q 'Tidy up' run.html
    grep -q 'id: git.reset-hard' policy.txt
    lacks "$(<"$SAID")" dismiss
}
