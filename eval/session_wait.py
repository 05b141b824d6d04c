"""The whole wait that hooks add to a real session in a real repository, beside cc-safety-net.

The session's calls are moved into a copy of this repository. Its commands are only shown to the
hooks. Each of its edits really changes a source file, so keeping does its real work.

usage: session_wait.py FOLDER   (the folder that holds the peer's node_modules)
"""

import subprocess
import sys
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from peer import peer_program
from replay_latency import session_runs
from timing import ROOT, SHARED, Run, Sample, beside_floor, environment, hardware, hook
from timing import measure, report, workplace

SESSION = "claude-code/spotter/ae4a77f8-aedd-4bc1-888f-c94edc91af04.jsonl"  # The longest one.
READING = ("Read", "Grep", "Glob")


def fill_repository(place: Path, copies: int) -> list[Path]:
    """Returns its C files."""
    project = place / "project"
    subprocess.run(["rm", "-r", project / ".git"], check=True)
    tree = subprocess.run(["git", "-C", ROOT, "archive", "HEAD"], check=True, capture_output=True)
    for copy in range(copies):
        (project / f"part{copy}").mkdir()
        subprocess.run(["tar", "-xC", project / f"part{copy}"], input=tree.stdout, check=True)
    git = ["git", "-C", str(project), "-c", "user.name=b", "-c", "user.email=b@example.com"]
    for step in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(git + step, check=True, env=environment(place))
    return sorted(project.rglob("*.c"))


def editor(place: Path) -> Path:
    """A program that adds a line to the file that its input names."""
    program = place / "edit"
    program.write_text('#!/bin/sh\necho "/* edit $$ */" >>"$(cut -d\\" -f4)"\n')
    program.chmod(0o755)
    return program


def moved(run: Run, project: Path, files: list[Path]) -> Run:
    payload: dict[str, Any] = {**run.payload, "cwd": str(project)}
    if path := payload.get("tool_input", {}).get("file_path"):
        file = files[zlib.crc32(path.encode()) % len(files)]
        payload["tool_input"] = {**payload["tool_input"], "file_path": str(file)}
    tool = payload.get("tool_name")
    kind = "reads" if tool in READING else "edits" if tool in ("Edit", "Write") else "commands"
    label = f"{run.label}, {kind if tool == 'Bash' or kind != 'commands' else 'other tools'}"
    return replace(run, label=label if tool else "prompts and stops", payload=payload)


def plan(place: Path, files: list[Path], peer: Path) -> Iterator[Run]:
    project, edit = place / "project", editor(place)
    common: dict[str, object] = {"session_id": Path(SESSION).stem, "cwd": str(project)}
    stop = Run("prompts and stops", hook("stop"), {**common, "hook_event_name": "Stop"})
    yield Run(stop.label, hook("session"), {**common, "hook_event_name": "SessionStart"})
    for original in session_runs(SHARED / "data/transcripts" / SESSION):
        run = moved(original, project, files)
        if run.label == stop.label:
            yield stop
        yield run
        if original.label == "pre":
            yield Run(f"peer, {run.label.split(', ')[1]}", peer, run.payload)
        if run.label == "pre, edits":
            tool_input: Any = run.payload["tool_input"]
            yield Run("", edit, {"path": tool_input["file_path"]})
    yield stop


def total(samples: dict[str, list[Sample]], *starts: str) -> float:
    return sum(s.ms for label, own in samples.items() if label.startswith(starts) for s in own)


def check_that_it_scanned(place: Path) -> None:
    ledger = (place / "state/sessions" / Path(SESSION).stem / "ledger.jsonl").read_text()
    if '"keep":"scan"' not in ledger or "a scan takes longer" in ledger:
        raise SystemExit("some scans were left out, so these timings would flatter the hooks")


def main() -> None:
    for copies in (1, 10):
        with workplace() as place:
            files = fill_repository(place, copies)
            count = sum(".git" not in path.parts for path in (place / "project").rglob("*.*"))
            runs = beside_floor(plan(place, files, peer_program(place, sys.argv[1])))
            samples = measure(place, runs)
            check_that_it_scanned(place)
        report(f"A real session, about {round(count, -2)} files, ms, on {hardware()}", samples, {})
        ours = total(samples, "pre", "post", "prompts")
        least, most = total(samples, "peer, commands"), total(samples, "peer")
        print(
            f"Whole wait: hooktally {ours / 1000:.2f} s; the peer {least / 1000:.2f} s on shell "
            f"calls alone and {most / 1000:.2f} s on every call.\nShare of the peer's: "
            f"{ours / least:.2f} and {ours / most:.2f} "
            f"(target under 0.2: {'met' if ours < least / 5 else 'MISSED'} on shell calls alone)"
        )


if __name__ == "__main__":
    main()
