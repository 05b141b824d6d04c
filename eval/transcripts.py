"""What ingest costs: import beside jq, a stop by the transcript's length, and bytes a call."""

import fcntl
import json
import os
import re
import subprocess
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import timing
from timing import BUILD, SHARED, Run

REAL = SHARED / "data/transcripts/claude-code"
UUID_START = re.compile(rb"[0-9a-f]{4}(?=[0-9a-f]{4}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
MEGABYTES = int(os.environ.get("MEGABYTES", 500))
TURNS = 60


def timed(place: Path, *command: str | Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak MiB. Time(1) starts it, since a peak is inherited by fork."""
    figures = place / "figures"
    started = time.perf_counter()
    subprocess.run(
        ["time", "-f", "%U %S %M", "-o", figures, *command],
        env=timing.environment(place),
        stdout=subprocess.DEVNULL,
        check=True,
    )
    user, system, peak = map(float, figures.read_text().split())
    return time.perf_counter() - started, user + system, peak / 1024


def write_history(folder: Path) -> list[Path]:
    """Copies of the real files under other ids, so that no copy passes for a fork of another."""
    sources = {
        str(path.relative_to(REAL)).encode(): UUID_START.split(path.read_bytes())
        for path in sorted(REAL.rglob("*.jsonl"))
    }
    paths, written, copy = [], 0, 0
    while written < MEGABYTES * 10**6:
        mark = b"%04x" % copy
        for name, pieces in sources.items():
            paths.append(folder / str(copy) / UUID_START.sub(mark, name).decode())
            paths[-1].parent.mkdir(parents=True, exist_ok=True)
            written += paths[-1].write_bytes(mark.join(pieces))
        copy += 1
    return paths


def bench_import(place: Path) -> None:
    paths = write_history(place / "history")
    size = sum(path.stat().st_size for path in paths)
    os.sync()
    command = (BUILD / "bin/hooktally", "import", place / "history")
    rows = {
        "jq -c .": timed(place, "jq", "-c", ".", *paths),
        "import": timed(place, *command),
        "import again": timed(place, *command),
    }
    print(f"\n{size / 1e6:.0f} MB in {len(paths)} transcripts; {timing.hardware()}")
    print(f"{'':14} seconds  CPU s   MiB  of jq's time")
    for label, (seconds, cpu, peak) in rows.items():
        share = seconds / rows["jq -c ."][0]
        print(f"{label:14} {seconds:7.2f} {cpu:6.2f} {peak:5.1f} {share:6.2f}")
    met = rows["import"][0] <= rows["jq -c ."][0] and rows["import"][2] < 64
    print("target, as fast as jq and under 64 MiB:", "met" if met else "MISSED")


def turn(place: Path, session: str, number: int) -> str:
    """About 10 KB: a prompt, a call with its result, and a reply."""
    call = f"t{number}"
    output = "".join(f"line {i} of turn {number}: nothing to report\n" for i in range(230))
    blocks = [
        ("user", {"type": "text", "text": f"Go on with step {number}."}),
        ("assistant", {"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "ls"}}),
        ("user", {"type": "tool_result", "tool_use_id": call, "content": output}),
        ("assistant", {"type": "text", "text": "That step is done."}),
    ]
    common = {"sessionId": session, "cwd": str(place / "project")}
    return "".join(
        json.dumps(
            {**common, "type": role, "uuid": f"{session}-{number}-{i}", "message": {"content": [b]}}
        )
        + "\n"
        for i, (role, b) in enumerate(blocks)
    )


def resume(place: Path, session: str) -> None:
    """An imported session is closed and has no cache, which the worker then builds."""
    start: dict[str, object] = {"session_id": session, "cwd": str(place / "project")}
    start |= {"hook_event_name": "SessionStart", "source": "resume"}
    timing.measure(place, [Run("", timing.hook("session"), start)])
    time.sleep(1)  # for the worker to take its lock
    with (place / "state/work.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)


def bench_stop(place: Path) -> None:
    lengths = {"200 KB": 20, "10 MB": 1000, "100 MB": 10000}
    for name, turns in lengths.items():
        with (place / f"s{turns}.jsonl").open("w") as file:
            file.writelines(turn(place, f"s{turns}", n) for n in range(turns))
        subprocess.run(
            [BUILD / "bin/hooktally", "import", file.name],
            env={**timing.environment(place), "HOOKTALLY_HOME": str(place / "state")},
            stdout=subprocess.DEVNULL,
            check=True,
        )
        resume(place, f"s{turns}")
    samples: dict[str, list[timing.Sample]] = defaultdict(list)
    for extra in range(TURNS):
        for name, turns in lengths.items():
            with (place / f"s{turns}.jsonl").open("a") as file:
                file.write(turn(place, f"s{turns}", turns + extra))
            payload: dict[str, object] = {
                "session_id": f"s{turns}",
                "transcript_path": file.name,
                "cwd": str(place / "project"),
                "hook_event_name": "Stop",
            }
            runs = [
                Run(f"{what}, after {name}", timing.hook("stop"), payload)
                for what in ("a 10 KB turn", "nothing new")
            ]
            for label, found in timing.measure(place, timing.beside_floor(runs)).items():
                samples[label] += found
    timing.report("hooktally-stop, by the transcript's length", dict(sorted(samples.items())), {})


def report_size(place: Path) -> None:
    timed(place, BUILD / "bin/hooktally", "import", REAL)
    sizes: Counter[str] = Counter()
    counts: Counter[str] = Counter()
    for ledger in place.glob(".local/state/hooktally/sessions/*/ledger.jsonl"):
        for line in ledger.read_bytes().splitlines(keepends=True):
            kind = json.loads(line)["kind"]
            sizes[kind] += len(line)
            counts[kind] += 1
    calls, paths = counts["call"], list(REAL.rglob("*.jsonl"))
    print(f"\n{len(paths)} Claude Code transcripts, {calls} calls; bytes a call:")
    print(f"{'transcripts':12} {sum(path.stat().st_size for path in paths) // calls:6}")
    print(f"{'ledger':12} {sizes.total() // calls:6}  (target 6000)")
    for kind, size in sizes.most_common():
        print(f"  {kind:10} {size // calls:6}  in {counts[kind]} records")


if __name__ == "__main__":
    with timing.workplace() as workplace:
        {"import": bench_import, "stop": bench_stop, "size": report_size}[sys.argv[1]](workplace)
