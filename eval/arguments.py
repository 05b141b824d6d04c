#!/usr/bin/env python3
"""Imports real transcripts and reports the share of each kind of argument, and every flag that
provenance and closing claims raise with no policy file.

usage: arguments.py BIN TRANSCRIPTS [--explain]
"""
import json
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]
KINDS = ("observed", "given", "invented", "assumed", "unknown")
LEAST_USES = 10


def imported(executables: Path, transcripts: Path) -> list[Json]:
    with tempfile.TemporaryDirectory() as folder:
        state = Path(folder) / "state"
        done = subprocess.run(
            [executables / "hooktally", "import", transcripts],
            env={"HOME": folder, "HOOKTALLY_HOME": str(state)},
            capture_output=True,
        )
        if done.returncode not in (0, 1):
            sys.exit(done.stderr.decode())
        ledgers = sorted(state.glob("sessions/*/ledger.jsonl"))
        return [json.loads(line) for path in ledgers for line in path.read_bytes().splitlines()]


def print_shares(title: str, by_tool: dict[str, Counter[str]]) -> None:
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for tool, kinds in sorted(by_tool.items(), key=lambda item: -item[1].total()):
        rows[tool if kinds.total() >= LEAST_USES else "others"] += kinds
    rows["all"] = sum(by_tool.values(), Counter())
    print(f"\n{title:<12}{'n':>6}" + "".join(f"{name:>10}" for name in (*KINDS, "sourced")))
    for tool, kinds in rows.items():
        counts = [kinds[kind] for kind in KINDS] + [kinds["observed"] + kinds["given"]]
        shares = "".join(f"{count / kinds.total():>10.1%}" for count in counts)
        print(f"{tool:<12}{kinds.total():>6}{shares}")


def report_kinds(calls: list[Json], explain: bool) -> None:
    every: dict[str, Counter[str]] = defaultdict(Counter)
    first: dict[str, Counter[str]] = defaultdict(Counter)
    used = set()
    for call in calls:
        for tag in call["body"].get("arguments", {}).values():
            every[call["tool"]][tag["kind"]] += 1
            use = (call["session"], call["agent"], tag["digest"])
            if use not in used:
                first[call["tool"]][tag["kind"]] += 1
            used.add(use)
            if explain and tag["kind"] == "assumed":
                print("assumed", call["session"], call["seq"], call["tool"], tag["preview"])
    print_shares("all uses", every)
    print_shares("first uses", first)


def report_flags(records: list[Json], calls: int) -> None:
    flags = [
        (record, finding)
        for record in records
        for finding in record.get("body", {}).get("findings", [])
        if finding["rule"].startswith(("provenance.", "closing."))
    ]
    turns = sum(record.get("event") == "stop" and record["kind"] == "session" for record in records)
    print(f"\n{len(flags)} flags in {calls} calls and {turns} turns")
    for record, finding in flags:
        print(f"{finding['rule']} {record['session']} #{record['seq']}: {finding['reason']}")


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    records = imported(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
    calls = [record for record in records if record["kind"] == "call"]
    if not calls:
        sys.exit("the import found no calls")
    report_kinds(calls, "--explain" in sys.argv)
    report_flags(records, len(calls))


if __name__ == "__main__":
    main()
