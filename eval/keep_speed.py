"""What keeping costs: hooks beside the floor and `git status`, and the store beside a checkout.

Usage: keep_speed.py [FILES...]. With 100,000 files or more, only the longest wait is measured.
"""

import fcntl
import itertools
import json
import shutil
import statistics
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from timing import BUILD, FLOOR, Sample, environment, hardware, hook, workplace

ROUNDS = 100
WAIT_MS = 250
HUGE = 100_000
CALL_IDS = itertools.count()

# A label, which is empty if the step is not measured; a program; its standard input.
Step = tuple[str, Path, str]


def source(number: int, size: int) -> str:
    lines = (f"    total_{number} += weigh(items[{n}], {n * number});\n" for n in range(size // 30))
    return "".join(lines)[:size]


def make_checkout(place: Path, files: int) -> None:
    """Twenty files to a folder. They have 4 KB each, or next to nothing in a huge tree."""
    project = place / "project"
    shutil.rmtree(project / ".git")
    for number in range(files):
        folder = project / f"part{number // 400}/module{number // 20}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"file{number}.c").write_text(source(number % 999, 4000 if files < HUGE else 60))
    (project / "edited.c").write_text(source(1, 20_000))
    for words in ("init", "add -A", "-c gc.auto=0 commit -m first"):
        command = ["git", "-c", "user.name=T", "-c", "user.email=t@example.com", *words.split()]
        variables = environment(place)
        subprocess.run(command, cwd=project, env=variables, check=True, capture_output=True)


def payload(place: Path, event: str, **fields: object) -> str:
    return json.dumps(
        {"session_id": "bench", "cwd": f"{place}/project", "hook_event_name": event, **fields}
    )


def call(place: Path, label: str, tool: str, arguments: object, effect: str = "") -> Iterator[Step]:
    fields = {"tool_name": tool, "tool_input": arguments, "tool_use_id": f"c{next(CALL_IDS)}"}
    yield f"{label}, before", hook("pre"), payload(place, "PreToolUse", **fields)
    yield "", Path("/bin/sh"), effect
    yield f"{label}, after", hook("post"), payload(place, "PostToolUse", **fields, tool_response={})


def one_round(place: Path, number: int) -> Iterator[Step]:
    edit = {"file_path": f"{place}/project/edited.c", "old_string": "a", "new_string": "b"}
    yield "floor", FLOOR, payload(place, "PreToolUse")
    yield from call(place, "reads", "Bash", {"command": "grep -rn weigh part0"})
    yield from call(place, "Edit of 20 KB", "Edit", edit, f"echo {number} >>edited.c")
    yield "git status", place / "git-status", ""
    yield from call(place, "script, no change", "Bash", {"command": "./check"})
    change = f"echo {number} >>part0/module0/file0.c"
    yield from call(place, "script, one change", "Bash", {"command": "./build"}, change)


def turn(place: Path) -> Iterator[Step]:
    yield "prompt", hook("session"), payload(place, "UserPromptSubmit", prompt="Go on.")
    yield from (step for step in one_round(place, next(CALL_IDS)) if step[0] != "git status")
    yield "stop", hook("stop"), payload(place, "Stop")


def run(place: Path, steps: list[Step]) -> dict[str, list[Sample]]:
    lines = (f"{place}/state\t{place}/none\t{program}\t{text}\n" for _, program, text in steps)
    output = subprocess.run(
        [BUILD / "eval/stopwatch"],
        input="".join(lines),
        text=True,
        check=True,
        stdout=subprocess.PIPE,
        cwd=place / "project",
        env=environment(place),
    ).stdout
    samples = defaultdict(list)
    for (label, program, _), line in zip(steps, output.splitlines(), strict=True):
        us, status, peak, faults = line.split()
        if int(status):
            raise SystemExit(f"{program} exited with {status}")
        samples[label].append(Sample(float(us) / 1000, 0, int(peak), int(faults)))
    return samples


def wait_for_scans(place: Path) -> None:
    for _ in range(2):
        subprocess.run(["sync"], check=True)
        for lock in (place / "state/kept/cache").glob("*.lock"):
            with lock.open() as file:
                fcntl.flock(file, fcntl.LOCK_EX)


def bytes_in(folder: Path) -> int:
    files = (path for path in folder.rglob("*") if path.is_file() and ".git" not in path.parts)
    return sum(path.stat().st_size for path in files)


def verdict(value: float, target: float) -> str:
    return f"target {target}: {'met' if value <= target else 'MISSED'}"


def report_ratios(samples: dict[str, list[Sample]]) -> None:
    medians = {label: statistics.median(s.ms for s in own) for label, own in samples.items()}
    print(f"  floor {medians['floor']:.2f} ms, git status {medians['git status']:.2f} ms")
    for label in (label for label in samples if "," in label):
        base, target = ("git status", 1.25) if label.startswith("script") else ("floor", 3.0)
        ratio, mib = medians[label] / medians[base], max(s.peak_kib for s in samples[label]) / 1024
        judged = "" if label.startswith("reads") else verdict(ratio, target)
        memory = f"{mib:5.1f} MiB{'' if mib < 32 else ' MISSED'}"
        print(f"  {label:27} {medians[label]:7.2f} ms {memory} {ratio:5.2f} x {base:11} {judged}")


def check_that_it_recorded(place: Path, at_least: int) -> None:
    ledger = (place / "state/sessions/bench/ledger.jsonl").read_text()
    if ledger.count('"kind":"change"') < at_least:
        raise SystemExit("the hooks did not record every change, so these timings mean nothing")


def measure_tree(files: int) -> None:
    with workplace() as place:
        make_checkout(place, files)
        (place / "git-status").symlink_to(shutil.which("git") or "git")
        start = [("start", hook("session"), payload(place, "SessionStart", source="startup"))]
        first = run(place, start + (list(turn(place)) if files >= HUGE else []))
        wait_for_scans(place)
        print(f"\n{files:,} files")
        if files >= HUGE:
            later = run(place, [step for _ in range(5) for step in turn(place)])
            wait_for_scans(place)
            for title, samples in (("during the first scan", first), ("after it", later)):
                ms, label = max((s.ms, name) for name, own in samples.items() for s in own if name)
                print(f"  longest hook {title}: {ms:.0f} ms ({label}), {verdict(ms, WAIT_MS)}")
            check_that_it_recorded(place, 5)
            return
        share = 100 * bytes_in(place / "state/kept") / bytes_in(place / "project")
        print(f"  the store takes {share:.1f}% of the clean checkout, {verdict(share, 10)}")
        run(place, list(turn(place)))
        wait_for_scans(place)
        report_ratios(run(place, [step for n in range(ROUNDS) for step in one_round(place, n)]))
        check_that_it_recorded(place, 2 * ROUNDS)


if __name__ == "__main__":
    print(hardware())
    for size in map(int, sys.argv[1:] or ["1000", "10000", "200000"]):
        measure_tree(size)
