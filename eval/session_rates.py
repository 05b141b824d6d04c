"""How often the default policy stops and flags the calls of real sessions.

Usage: session_rates.py HOOKTALLY FOLDER [--list]

Imports every transcript under FOLDER into a temporary home; no call is run. An import has no disk
to look at, so what depends on a project's files or branch is judged as not known. --list prints
each stop and flag, so that its worth can be judged.

The sessions are halved by the first byte of the SHA-256 of their ids. Rules are tuned only on those
where it is even.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from collections import Counter
from typing import Any

Row = dict[str, Any]


def run(hooktally: str, home: str, *words: str) -> str:
    done = subprocess.run([hooktally, *words], env={"HOME": home}, stdout=subprocess.PIPE,
                          text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"hooktally {words[0]} ended with status {done.returncode}")
    return done.stdout


def rows(text: str) -> list[Row]:
    return [json.loads(line) for line in text.split("\n") if line]


def report(name: str, found: list[Row], calls: int, listed: bool) -> None:
    print(f"{len(found)} {name}: {1000 * len(found) / calls:.2f} in 1,000 calls")
    for rule, count in Counter(row["rules"][0] for row in found).most_common():
        print(f"  {count:5}  {rule}")
        for row in found:
            if listed and row["rules"][0] == rule:
                print(f"         {row['session']} {row['seq']} {json.dumps(row['subject'])}")


def half(of: list[Row], parity: int) -> list[Row]:
    return [row for row in of if hashlib.sha256(row["session"].encode()).digest()[0] % 2 == parity]


def report_half(name: str, sessions: list[Row], found: list[Row], listed: bool) -> None:
    calls = sum(session["calls"] for session in sessions)
    print(f"\nThe half {name}: {len(sessions):,} sessions, {calls:,} calls")
    if calls == 0:
        sys.exit("It holds no transcript with a tool call.")
    stops = [row for row in found if row.get("decision") in ("review", "deny")]
    report("stops", stops, calls, listed)
    report("flags", [row for row in found if row not in stops], calls, listed)


def main() -> None:
    words = [word for word in sys.argv[1:] if word != "--list"]
    if len(words) != 2:
        sys.exit(__doc__)
    hooktally, folder = words
    with tempfile.TemporaryDirectory() as home:
        run(hooktally, home, "import", folder)
        sessions = rows(run(hooktally, home, "sessions", "--json"))
        found = rows(run(hooktally, home, "flags", "--json"))
    for parity, name in enumerate(("tuned on", "set aside")):
        report_half(name, half(sessions, parity), half(found, parity), "--list" in sys.argv)


if __name__ == "__main__":
    main()
