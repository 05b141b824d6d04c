#!/usr/bin/env bats
# Installed and left alone: by a user who is not root, under a path with a space, checkout deleted.
load ../support/common
load ../support/hosts

setup_file() {
    # bats keeps its own folders private, and another user must get in.
    WORK=$(mktemp -d "${TMPDIR:-/tmp}/hooktally packages XXXXXX")
    export WORK CLONE=$WORK/checkout
    chmod 755 "$WORK"
    git -c safe.directory='*' clone -q "file://$ROOT" "$CLONE"
}

teardown_file() { rm -rf "$WORK"; }

setup() {
    common_setup
    unset HOOKTALLY_HOME HOOKTALLY_POLICY MAKEFLAGS MAKELEVEL
    PATH=${PATH#*tests/tools:}
    export HOME=$WORK/home\ $BATS_TEST_NUMBER
    mkdir -p "$HOME/project" "$HOME/tmp"
    cd "$HOME/project" || return
    if ((EUID == 0)); then
        HOST_WRAPPER=(setpriv --reuid 65534 --regid 65534 --clear-groups)
        chown -R 65534:65534 "$HOME"
    fi
}

as_user() { TMPDIR=$HOME/tmp "${HOST_WRAPPER[@]}" "$@"; }

# clone_make ARGUMENT...: the clone gets this build's executables, since compiling again is slow.
clone_make() {
    mkdir -p "$CLONE/build"
    cp -R "$BUILD/bin" "$CLONE/build"
    make -s -C "$CLONE" -o all BUILD=build MAKE='make -o all' "$@"
}

# does_the_main_job HOOKTALLY
does_the_main_job() {
    mv "$CLONE" "$CLONE.gone"
    as_user mkdir "$HOME/thesis"
    model <<<'{"main": [{"bash": "touch allowed"}, {"bash": "rm -r ~/thesis"}]}'
    run_host claude 'Do [[main]]'
    mv "$CLONE.gone" "$CLONE"
    test -e allowed -a -d ~/thesis
    contains "$(as_user "$1" flags)" thesis
    as_user "$1" verify
    as_user "$1" doctor claude
}

@test "from a clone's build tree" {
    clone_make all
    as_user "$CLONE/build/bin/hooktally" install claude
    does_the_main_job "$HOME/.local/share/hooktally/bin/hooktally"
}

@test "from make install, which make uninstall undoes" {
    clone_make install PREFIX="$WORK/my prefix"
    as_user "$WORK/my prefix/bin/hooktally" install claude
    contains "$(cat ~/.claude/settings.json)" "$WORK/my prefix/bin/hooktally-pre"
    does_the_main_job "$WORK/my prefix/bin/hooktally"
    for page in "$WORK/my prefix"/share/man/man1/*; do same "$(groff -man -ww -z "$page" 2>&1)" ''; done
    for unit in "$WORK/my prefix"/lib/systemd/*/*; do same "$(systemd-analyze --man=no verify "$unit" 2>&1)" ''; done
    same "$(python3 -c 'import plistlib, sys
for path in sorted(sys.argv[1:]): print(*plistlib.load(open(path, "rb"))["ProgramArguments"])' "$WORK/my prefix"/share/hooktally/launchd/*)" \
        "$WORK/my prefix/bin/hooktally anchor --all-users"$'\n'"$WORK/my prefix/bin/hooktally anchor"
    clone_make uninstall PREFIX="$WORK/my prefix"
    same "$(find "$WORK/my prefix" -type f)" ''
}

@test "from the Debian package" {
    clone_make deb
    contains "$(dpkg-deb --field "$CLONE"/build/*.deb Depends)" libcurl
    dpkg-deb --extract "$CLONE"/build/*.deb "$WORK/package root"
    as_user "$WORK/package root/usr/bin/hooktally" install claude
    does_the_main_job "$WORK/package root/usr/bin/hooktally"
}

@test "the source archive is the tree, and the formula names its digest" {
    clone_make dist
    same "$(tar -tzf "$CLONE"/build/*.tar.gz | grep -v '/$' | cut -d/ -f2- | sort)" "$(git -C "$CLONE" ls-files | sort)"
    contains "$(cat "$CLONE/build/hooktally.rb")" "$(cat "$CLONE"/build/*.tar.gz | sha256sum | cut -c1-64)"
    ruby -c "$CLONE/build/hooktally.rb"
}

@test "zsh and fish complete verbs, options and choices" {
    "$BUILD/bin/hooktally" completions fish >~/hooktally.fish
    "$BUILD/bin/hooktally" completions zsh >~/_hooktally
    for case in 'unin=uninstall' 'policy te=test' 'install --dr=--dry-run' 'install --host gem=gemini'; do
        same "$(fish -N -c "source ~/hooktally.fish; complete -C 'hooktally ${case%=*}'" | cut -f1)" "${case#*=}"
        contains "$(zsh -fc "compdef() { :; }; compadd() { echo \$@; }; source ~/_hooktally
            words=(hooktally ${case%=*}) CURRENT=\$#words; _hooktally")" "${case#*=}"
    done
}
