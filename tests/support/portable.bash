# shellcheck shell=bash
# What GNU's and BSD's tools, or bash 3.2 and 5, spell differently. scripts/check-portable points here.

# rewrite [-E] SCRIPT FILE...: edits files with sed.
rewrite() {
    local options=-e script file
    if [[ $1 == -E ]]; then options=-Ee && shift; fi
    script=$1
    shift
    for file; do LC_ALL=C sed -i.before "$options" "$script" "$file" && rm "$file.before" || return; done
}

# read_lines NAME: reads standard input into the array NAME.
read_lines() {
    local line
    eval "$1=()"
    # shellcheck disable=SC2034 # eval uses it.
    while IFS= read -r line; do eval "$1+=(\"\$line\")"; done
}

file_status() { stat -c "$1" "${@:3}" 2>/dev/null || stat -f "$2" "${@:3}"; }
mode_of() { file_status %a %Lp "$@"; }
inode_of() { file_status %i %i "$@"; }
# listing FOLDER: every path in it, with its size and time.
listing() { find "$1" | sort | while IFS= read -r path; do file_status '%n %s %y' '%N %z %Fm' "$path"; done; }

# time_in SECONDS [FORMAT]: the time in UTC that far from now, which may be negative.
time_in() { jq -nr "now + $1 | strftime(\"${2:-%Y-%m-%dT%H:%M:%SZ}\")"; }
# touch_in SECONDS FILE...
touch_in() { TZ=UTC touch -t "$(time_in "$1" %Y%m%d%H%M.%S)" "${@:2}"; }

# BSD's pads its numbers.
wc() { command wc "$@" | sed 's/^ *//'; }

# has_hidden_characters: whether standard input holds a control or a bidirectional mark.
has_hidden_characters() {
    python3 -c 'import re, sys
text = sys.stdin.buffer.read().decode(errors="replace")
sys.exit(not re.search("[\0-\b\v-\x1f\x7f-\x9f\u202e\u2066]", text))'
}

# on_terminal COMMAND: runs it with a terminal for its input and output.
on_terminal() {
    python3 -c 'import os, pty, sys
sys.exit(os.waitstatus_to_exitcode(pty.spawn(["/bin/sh", "-c", sys.argv[1]])))' "$1" | tr -d '\r'
}
