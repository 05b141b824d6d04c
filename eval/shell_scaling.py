"""Whether deciding a command takes time in proportion to its length, for hostile shapes too.

Usage: shell_scaling.py HOOKTALLY

Each shape is decided at two lengths, eight times apart, by `hooktally check`. Linear time gives
a ratio of CPU times near 8, and quadratic time one near 64. Exits 1 if a ratio is above 20.
"""

import json
import resource
import subprocess
import sys
import tempfile

SHORT, FACTOR, WORST_RATIO = 64 << 10, 8, 20
# Times under this many seconds are mostly start-up, and their ratios mean nothing.
RESOLUTION = 0.005

# A name, then the text before, the piece that is repeated, and the text after.
SHAPES = [
    ("commands", "", "git status; ", ""),
    ("pipeline", "echo a", " | cat", ""),
    ("and-or", "true", " && true", ""),
    ("operands", "rm -rf", " build/a", ""),
    ("options", "git push", " -f -u", ""),
    ("cluster", "rm -", "rf", " a"),
    ("quotes", "echo ", "'a'\"b\"", ""),
    ("here-document", "cat > a <<E\n", "line $x `b`\n", "E"),
    ("here-documents", "", "cat >> a <<E\nb\nE\n", "sh a"),
    ("assignments", "", "A=1; export B=$A; ", ""),
    ("doubling", "a=x; ", "a=$a$a; ", ""),
    ("descending", "", "cd a; ", "rm -rf b"),
    ("long path", "rm -rf /srv", "/a", ""),
    ("pattern", "rm -rf ~/", "*a", ""),
    ("secret files", "", "env > a; cat b > c; ", ""),
    ("request body", "curl https://a -d mutation", "aDelete", ""),
    ("braces", "echo ", "{a,b}", ""),
    ("open braces", "echo ", "{", ""),
    ("loop", "for i in", " a", "; do for j in $i b; do rm $j; done; done"),
    ("functions", "f() { g; g; }; g() { ls; ls; }; ", "f; ", ""),
    ("parentheses", "", "((a) ); ", ""),
    ("nesting", "", "$(", ""),
    ("wrappers", "", "sudo ", "ls"),
    ("unparsed", "echo '", "rm a; ", ""),
    ("find", "find .", " -name a -o", " -name b -delete"),
    ("xargs", "echo", " a", " | xargs -I{} rm {}"),
    ("SQL", "psql -c '", "update a set b = 1 where c; ", "'"),
    ("one statement", "psql -c 'delete from a where", " b or", " c'"),
    ("Python", "python3 - <<'E'\n", "a = open('b' + c).read()\n", "E"),
    ("brackets", "python3 -c '", "([", "'"),
]


def measure(hooktally: str, state: str, command: str) -> tuple[float, str]:
    payload = json.dumps({"hook_event_name": "PreToolUse", "session_id": "scaling", "cwd": state,
                          "tool_name": "Bash", "tool_input": {"command": command}})
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([hooktally, "check", "--json"], input=payload.encode(),
                              env={"HOME": "/home/dev", "HOOKTALLY_HOME": f"{state}/state"},
                              capture_output=True, check=False)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    if done.returncode not in (0, 1, 2):
        sys.exit(f"hooktally check ended with status {done.returncode}")
    return min(times), "refused" if done.returncode == 2 else "decided"


def main(hooktally: str) -> int:
    worst = 0.0
    print(f"{'shape':16} {'64 KiB':>9} {'512 KiB':>9} {'ratio':>6}")
    with tempfile.TemporaryDirectory() as state:
        for name, before, piece, after in SHAPES:
            count = SHORT // len(piece)
            short, _ = measure(hooktally, state, before + piece * count + after)
            long, outcome = measure(hooktally, state, before + piece * count * FACTOR + after)
            ratio = long / max(short, RESOLUTION)
            worst = max(worst, ratio)
            print(f"{name:16} {short * 1e3:6.0f} ms {long * 1e3:6.0f} ms {ratio:6.1f}  {outcome}",
                  flush=True)
    print(f"worst ratio {worst:.1f} for {FACTOR} times the length")
    return int(worst > WORST_RATIO)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
