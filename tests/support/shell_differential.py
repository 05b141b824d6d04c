"""Compares the shell parser with `bash -n` and with shfmt's syntax tree. Nothing is executed.

Usage: shell_differential.py SHELL_DUMP EVERY FILE...

Every EVERY-th command is compared, and all that our parser refuses. Exits 1 on a difference.
"""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor


def commands_in(paths):
    for path in paths:
        with open(path, encoding="utf-8") as lines:
            for row in map(json.loads, lines):
                command = row.get("input", row).get("command")
                if command:
                    yield command


def calls(node):
    """The words of each simple command in shfmt's tree, as offsets."""
    if isinstance(node, list):
        for item in node:
            yield from calls(item)
    elif isinstance(node, dict):
        words = node.get("Args", []) if node.get("Type") == "CallExpr" else []
        if words:
            yield [(word["Pos"]["Offset"], word["End"]["Offset"]) for word in words]
        for value in node.values():
            yield from calls(value)


def comparable(commands):
    """shfmt has nodes of its own for declarations, and ends a word before a joined line."""
    own = ("export", "local", "declare", "typeset", "readonly", "let")
    return sorted([word.replace("\\\n", "") for word in words]
                  for words in commands if words[0] not in own)


def compare(command, ours):
    text = command.encode()
    bash = subprocess.run(["bash", "-O", "extglob", "-n"], input=text, capture_output=True)
    if (bash.returncode == 0) != (ours["problem"] == ""):
        return f"differs from bash ({ours['problem'] or 'we accept it'})"
    if bash.returncode:
        return "refused by both"
    shfmt = subprocess.run(["shfmt", "-ln", "bash", "--to-json"], input=text, capture_output=True)
    if shfmt.returncode:
        return "accepted as by bash, but not by shfmt"
    theirs = [[text[start:end].decode(errors="replace") for start, end in words]
              for words in calls(json.loads(shfmt.stdout))]
    same = comparable(theirs) == comparable(ours["commands"])
    return "the same commands and words" if same else "differs from shfmt"


def main(dump, every, *paths):
    commands = list(commands_in(paths))
    lines = "".join(json.dumps({"command": command}) + "\n" for command in commands)
    dumped = subprocess.run([dump], input=lines.encode(), stdout=subprocess.PIPE, check=True)
    trees = map(json.loads, dumped.stdout.splitlines())
    pairs = [(command, tree) for at, (command, tree) in enumerate(zip(commands, trees, strict=True))
             if at % int(every) == 0 or tree["problem"]]
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(lambda pair: compare(*pair), pairs))
    for result in sorted(set(results)):
        print(f"{results.count(result):6} {result}")
    differing = [pair[0] for pair, result in zip(pairs, results) if result.startswith("differs")]
    for command in differing:
        print(json.dumps(command))
    return 1 if differing or not pairs else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
