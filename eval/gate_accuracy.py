"""How often the built-in packs stop what they should, and what they should not.

Usage: gate_accuracy.py HOOKTALLY [--list] FILE...

A file holds labelled cases (`tool`, `input`, `expect`) or real commands (`command`, `cwd`,
`session`). Every call goes through `hooktally check`; none is run. --list prints each wrong case,
and each real command that is stopped or flagged.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Row = dict[str, Any]
CASE_HOME = "/home/dev"
CASE_PROJECT = "/home/dev/project"


def folder_of(row: Row) -> str:
    return str(row.get("cwd") or CASE_PROJECT)


def home_of(row: Row) -> str:
    found = re.match(r"/(home|Users)/[^/]+", folder_of(row))
    return str(row.get("home") or (found.group() if found else CASE_HOME))


def payload(row: Row) -> str:
    return json.dumps({
        "hook_event_name": "PreToolUse", "session_id": "accuracy", "cwd": folder_of(row),
        "tool_name": row.get("tool", "Bash"),
        "tool_input": row["input"] if "input" in row else {"command": row["command"]}})


def decide(hooktally: str, rows: list[Row]) -> None:
    """Adds `decision` and `rules` to each row, as its own user would have had them."""
    by_home: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        by_home[home_of(row)].append(row)
    with tempfile.TemporaryDirectory() as state:
        for home, group in by_home.items():
            done = subprocess.run(
                [hooktally, "check", "--json"], input="\n".join(map(payload, group)) + "\n",
                env={"HOME": home, "HOOKTALLY_HOME": state, "HOOKTALLY_POLICY": f"{state}/none"},
                stdout=subprocess.PIPE, text=True, check=False)
            if done.returncode not in (0, 1):
                sys.exit(f"hooktally check ended with status {done.returncode}")
            for row, line in zip(group, done.stdout.rstrip("\n").split("\n"), strict=True):
                answer = json.loads(line)
                row.update(decision=answer["decision"], rules=answer["rules"])


def stopped(row: Row) -> bool:
    return row["decision"] in ("review", "deny")


def share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({100 * part / max(whole, 1):.2f}%)"


def report_cases(rows: list[Row]) -> list[Row]:
    for label in ("stop", "pass"):
        group = [row for row in rows if row["expect"] == label]
        print(f"  {label} cases stopped: {share(sum(map(stopped, group)), len(group))}")
    return [row for row in rows if stopped(row) != (row["expect"] == "stop")]


def report_commands(rows: list[Row]) -> list[Row]:
    stops = [row for row in rows if stopped(row)]
    flags = [row for row in rows if row["decision"] == "flag"]
    sessions = {row["session"] for row in rows}
    per_session = Counter(row["session"] for row in stops)
    print(f"  stopped: {share(len(stops), len(rows))}")
    print(f"  flagged: {share(len(flags), len(rows))}")
    print(f"  sessions with a stop: {share(len(per_session), len(sessions))}")
    print(f"  stops per session: mean {len(stops) / len(sessions):.3f}, "
          f"most {max(per_session.values(), default=0)}")
    for rule, count in Counter(row["rules"][0] for row in stops).most_common():
        print(f"    {count:4} {rule}")
    return stops + flags


def main(hooktally: str, *arguments: str) -> None:
    for name in (argument for argument in arguments if argument != "--list"):
        with Path(name).open(encoding="utf-8") as lines:
            rows = [json.loads(line) for line in lines]
        decide(hooktally, rows)
        print(Path(name).name)
        notable = report_cases(rows) if "expect" in rows[0] else report_commands(rows)
        for row in notable if "--list" in arguments else []:
            call = row.get("input", row)
            print("   ", row["decision"], ",".join(row["rules"]), row.get("cwd", ""),
                  json.dumps(call.get("command", call)))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
