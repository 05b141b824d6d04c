"""How long the reading verbs take with 10,000 sessions, and a 20,000-record report to open."""

import hashlib
import json
import os
import statistics
import subprocess
import time
import uuid
from datetime import datetime, timezone
from pathlib import Path

from timing import BUILD, ROOT, environment, hardware, workplace

SESSIONS = 10_000
RECENT = 30
RUNS = 9
OUTPUT = "a line of what a command printed, fifty bytes long\n" * 20

Members = dict[str, object]


def compact(value: Members) -> str:
    return json.dumps(value, separators=(",", ":"))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def records(number: int, calls: int, project: Path) -> list[tuple[Members, Members]]:
    """A turn of calls with their results and tokens. Every third session has a denial."""
    place: Members = {"project": str(project), "worktree": str(project), "branch": f"b{number}"}
    made: list[tuple[Members, Members]] = [
        ({"kind": "session", "event": "start"}, {"user": f"user{number % 40}", **place}),
        ({"kind": "prompt", "origin": "human"}, {"text": f"Make the tests of part {number} pass"}),
    ]
    for call in range(calls):
        head: Members = {"kind": "call", "tool": "Bash", "call": f"c{call}", "decision": "pass"}
        if call == 0 and number % 3 == 0:
            head |= {"decision": "deny", "outcome": "blocked", "rules": ["git.reset-hard"]}
        made.append((head, {"input": {"command": f"make part-{call}"}}))
        result: Members = {"kind": "result", "tool": "Bash", "call": f"c{call}", "status": "ok"}
        made.append((result, {"output": {"stdout": OUTPUT}}))
        usage: Members = {"model": "m", "usage": {"input_tokens": 900, "output_tokens": 80}}
        made.append(({"kind": "detail", "event": "usage", "reply": f"r{call}", **usage}, {}))
    made.append(({"kind": "session", "event": "stop"}, {"text": "The tests pass."}))
    made.append(({"kind": "session", "event": "end"}, {}))
    return made


def write_session(home: Path, number: int, calls: int, days_ago: float) -> list[Members]:
    """Straight from docs/ledger.md: syncing 10,000 ledgers would take minutes. Gives its seals."""
    session = str(uuid.UUID(digest(str(number))[:32], version=4))
    start = time.time() - days_ago * 86400 - 3 * calls - 4
    previous, lines = "0" * 64, []
    seals: list[Members] = []
    for seq, (members, content) in enumerate(records(number, calls, home.parent / "project"), 1):
        when = datetime.fromtimestamp(start + seq, timezone.utc).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        body = compact({"salt": "0" * 32, **content})
        first: Members = {"v": 1, "seq": seq, "ts": when, "session": session, "agent": "main"}
        head = compact({**first, **members, "body_sha256": digest(body), "prev": previous})[:-1]
        previous = digest(head)
        lines.append(f'{head},"hash":"{previous}","body":{body}}}\n')
        if members["kind"] == "session":
            covered: Members = {"session_sha256": digest(session), "count": seq, "last": previous}
            seals.append({"ts": when, "kind": "seal", **covered})
    ledger = home / "sessions" / session / "ledger.jsonl"
    ledger.parent.mkdir(parents=True)
    ledger.write_text("".join(lines))
    os.utime(ledger, (start + len(lines), start + len(lines)))
    return seals


def write_seals(home: Path, seals: list[Members]) -> None:
    previous, lines = "0" * 64, []
    for seq, seal in enumerate(seals, 1):
        head = compact({"v": 1, "seq": seq, **seal, "prev": previous})[:-1]
        previous = digest(head)
        lines.append(f'{head},"hash":"{previous}"}}\n')
    (home / "seals.jsonl").write_text("".join(lines))


def fill(home: Path, sessions: int, calls: int) -> None:
    """The last day is the same in every home; only what lies behind it differs."""
    seals: list[Members] = []
    for number in range(sessions):
        if number < RECENT:
            seals += write_session(home, number, 100, number / (RECENT + 1))
        else:
            seals += write_session(home, number, calls, 2 + number / RECENT)
    write_seals(home, seals)


def milliseconds(home: Path, command: list[str]) -> float:
    variables = {**environment(home.parent), "HOOKTALLY_HOME": str(home), "COLUMNS": "120"}
    began = time.perf_counter()
    done = subprocess.run(
        command, env=variables, cwd=home.parent / "project", stdout=subprocess.DEVNULL, check=False
    )
    if done.returncode > (0 if "status" in command else 1):
        raise SystemExit(f"{command} exited with {done.returncode}")
    return (time.perf_counter() - began) * 1000


def verb(words: str) -> list[str]:
    return [str(BUILD / "bin/hooktally"), *words.split()]


def time_verbs(place: Path) -> None:
    homes = {"1,000 short": (1000, 2), "1,000 long": (1000, 50), "10,000 short": (SESSIONS, 2)}
    print(f"\nReading verbs, median ms of {RUNS}, by the sessions stored ({hardware()})")
    print(f"{'':28}" + "".join(f"{name:>14}" for name in homes))
    for name, (sessions, calls) in homes.items():
        fill(place / name, sessions, calls)
    first = [milliseconds(place / name, verb("sessions")) for name in homes]
    print(f"{'sessions, once, no cache':28}" + "".join(f"{ms:14.1f}" for ms in first))
    floor = 'find "$HOOKTALLY_HOME" -name "*.jsonl" -empty'
    commands = {"find: stat every ledger": ["sh", "-c", floor]}
    for words in ("sessions", "sessions -n 20", "sessions --json", "flags --since 1d", "status"):
        commands[words] = verb(words)
    commands["status --since 12h"] = verb("status --since 12h")
    for label, command in commands.items():
        rounds = [[milliseconds(place / name, command) for name in homes] for _ in range(RUNS)]
        medians = [statistics.median(column) for column in zip(*rounds)]
        print(f"{label:28}" + "".join(f"{ms:14.1f}" for ms in medians))


def time_report(place: Path) -> None:
    home = place / "one"
    write_seals(home, write_session(home, 0, 6_665, 0))
    written = milliseconds(home, verb(f"report -o {place}/long.html"))
    size = (place / "long.html").stat().st_size / 1e6
    print(f"\nA report of 20,000 records: {size:.0f} MB, written in {written:.0f} ms", flush=True)
    script = (
        "source tests/support/tools.bash; source tests/support/reading.bash; "
        'NODE_PATH=$(browser_driver) node eval/report_open.js "$1"'
    )
    subprocess.run(["bash", "-c", script, "-", place / "long.html"], cwd=ROOT, check=True)


def main() -> None:
    with workplace() as place:
        time_verbs(place)
        time_report(place)


if __name__ == "__main__":
    main()
