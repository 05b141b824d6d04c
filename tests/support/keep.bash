# shellcheck shell=bash
# Projects whose files really change. Each command here is the test's own, and runs in its scratch.

git_quietly() { git -c user.name=T -c user.email=t@example.com -c init.defaultBranch=main "$@" >/dev/null 2>&1; }

# text WORD [LINES]: text that has no word in common with any other WORD's.
text() { awk -v word="$1" -v lines="${2:-20}" 'BEGIN { for (n = 1; n <= lines; n++) print word n, word "x" n }'; }

# keep_policy [KEY: VALUE]...: a busy machine must not decide what is kept, so the wait is long.
keep_policy() {
    {
        echo 'keep:'
        [[ $* == *wait:* ]] || echo '  wait: 5s'
        (($# == 0)) || printf '  %s\n' "$@"
    } | policy
}

# A repository with two committed files, an edit to one of them, an untracked and an ignored file.
repository() {
    keep_policy "$@"
    rm -rf .git
    mkdir -p src
    text app >src/app.c
    text lib >src/lib.c
    printf '%s\n' data/ build/ '*.o' >.gitignore
    git_quietly init
    git_quietly add -A
    git_quietly commit -m first
    text mine 3 >>src/app.c
    text note >notes.txt
    mkdir data
    text row >data/rows.csv
}

before_call() { pre_bash "$1" "$2"; }
after_call() { post Bash "{\"command\":$(json_text "$1")}" '{"stdout":"","stderr":""}' "$2"; }

# does COMMAND: a call that the gate lets through, and that then runs.
does() {
    local id=c$RANDOM$RANDOM
    before_call "$1" "$id" && sh -c "$1" >/dev/null 2>&1
    after_call "$1" "$id"
}

# script COMMAND: the same, behind a name that tells the gate nothing.
script() {
    local id=c$RANDOM$RANDOM
    before_call ./tidy "$id" && sh -c "$1" >/dev/null
    after_call ./tidy "$id"
}

# writes PATH TEXT: the Write tool.
writes() {
    local id=c$RANDOM$RANDOM input
    input="{\"file_path\":\"$PWD/$1\",\"content\":$(json_text "$2")}"
    pre Write "$input" "$id" && mkdir -p "$(dirname "$1")" && printf %s "$2" >"$1"
    post Write "$input" '{}' "$id"
}

# Every path with its type, mode and content, .git apart.
snapshot() {
    python3 - "${1:-.}" <<'PYTHON'
import hashlib, os, stat, sys
for folder, folders, files in os.walk(os.fsencode(sys.argv[1])):
    folders[:] = sorted(name for name in folders if name != b".git")
    for path in (os.path.join(folder, name) for name in folders + sorted(files)):
        mode = os.lstat(path).st_mode
        content = open(path, "rb").read() if stat.S_ISREG(mode) else b""
        target = os.readlink(path) if stat.S_ISLNK(mode) else b""
        print(path, oct(mode), target, hashlib.sha256(content).hexdigest())
PYTHON
}

# changed [OPTION]...: "CHANGE PATH" for each change, with "!" if discarded, "-" if not kept and "?" if
# unsure.
changed() {
    hooktally changes "$SESSION" --json "$@" | jq -rs --arg root "$(cd "$PROJECT" && pwd -P)/" '
        map("\(.change) \(.path | ltrimstr($root))" + (if .discarded then "!" else "" end) +
            (if .kept then "" else "-" end) + (if .unsure then "?" else "" end)) | sort | join(", ")'
}

work_findings() { grep -c '"rules":\[[^]]*"work\.' "$(ledger)" || true; }
copies() { find "$HOOKTALLY_HOME/kept/copies" -type f 2>/dev/null | wc -l | tr -d ' '; }
is_kept() { grep -rqF -- "$1" "$HOOKTALLY_HOME/kept/copies" 2>/dev/null; }
refute() { ! "$@"; }
