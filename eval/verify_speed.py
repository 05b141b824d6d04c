"""`verify` beside `openssl dgst -sha256` on imported transcripts, and on a simulated fleet;
and the size of one small session's bundle as its home ages.

usage: verify_speed.py home [MEGABYTES] | fleet [MACHINES] | bundle [SEALS]
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from timing import BUILD, SHARED, environment, hardware, workplace

HOOKTALLY = BUILD / "bin/hooktally"
UUID_START = re.compile(rb"[0-9a-f]{4}(?=[0-9a-f]{4}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})")
DAYS = 30


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: str


def run(place: Path, command: list[str | Path], one_core: bool = False, status: int = 0) -> Cost:
    """The peak is sampled from /proc, since the kernel's own figure counts this process too."""
    pin: list[str | Path] = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.monotonic(), 0
        child = subprocess.Popen(pin + command, env=environment(place), cwd=place, stdout=output)
        while not (ended := os.wait4(child.pid, os.WNOHANG))[0]:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.005)
        seconds = time.monotonic() - started
        child.returncode = os.waitstatus_to_exitcode(ended[1])
        if child.returncode != status:
            raise SystemExit(f"{command[:2]} exited with {child.returncode}")
        output.seek(0)
        return Cost(seconds, ended[2].ru_utime + ended[2].ru_stime, peak / 1024, output.read())


def elapsed(cost: Cost) -> float:
    return cost.seconds


def show(label: str, cost: Cost) -> None:
    print(
        f"{label:28} {cost.seconds:6.2f} s",
        f"{cost.cpu_seconds:6.2f} s of CPU {cost.peak_mib:6.1f} MiB",
    )


def import_copy(place: Path, number: int) -> None:
    """Imports the shared transcripts under new ids, so that they are neither repeats nor forks."""
    source, copy, mark = SHARED / "data/transcripts", place / "copy", b"%04x" % number
    for path in filter(Path.is_file, source.rglob("*")):
        target = copy / os.fsdecode(UUID_START.sub(mark, bytes(path.relative_to(source))))
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(UUID_START.sub(mark, path.read_bytes()))
    subprocess.run(
        [HOOKTALLY, "import", copy], env=environment(place), cwd=place, capture_output=True
    )
    shutil.rmtree(copy)


def measure_home(place: Path, megabytes: int) -> None:
    ledgers: list[Path] = []
    size = copies = 0
    while size < megabytes * 1e6:
        import_copy(place, copies := copies + 1)
        ledgers = sorted(place.glob(".local/state/hooktally/sessions/*/ledger.jsonl"))
        size, before = sum(path.stat().st_size for path in ledgers), size
        if size == before:
            raise SystemExit(f"nothing was imported from {SHARED}/data/transcripts")
    digest: list[str | Path] = [
        "openssl",
        "dgst",
        "-sha256",
        *(p.relative_to(place) for p in ledgers),
    ]
    verify: list[str | Path] = [HOOKTALLY, "verify", "--json"]
    rounds = [
        (run(place, digest, True), run(place, verify, True), run(place, verify)) for _ in range(5)
    ]
    floor, one, every = (min(costs, key=elapsed) for costs in zip(*rounds))
    records = json.loads(one.output)["records"]
    print(
        f"\nverify: {size / 1e6:.0f} MB, {len(ledgers)} sessions, {records} records;",
        f"best of 5; {hardware()}",
    )
    show("openssl dgst, one core", floor)
    show("verify, one core", one)
    show("verify, every core", every)
    ratio, peak = one.seconds / floor.seconds, max(one.peak_mib, every.peak_mib)
    print(f"ratio {ratio:.2f}, target 2: {'met' if ratio <= 2 else 'MISSED'}")
    print(f"peak {peak:.1f} MiB, target 64: {'met' if peak < 64 else 'MISSED'}")
    print(f"every core is {one.seconds / every.seconds:.2f} times as fast as one")


def measure_fleet(place: Path, machines: int) -> None:
    with tempfile.TemporaryDirectory(dir="/dev/shm") as homes:
        fill: list[str | Path] = [
            BUILD / "tests/tools/fill_fleet",
            homes,
            "store",
            str(machines),
            str(DAYS),
        ]
        (place / "roster").write_text(run(place, fill).output)
    cost = run(place, [HOOKTALLY, "verify", "store", "--roster", "roster", "--json"], status=1)
    *each, fleet = map(json.loads, cost.output.splitlines())
    named = {(m["origin"], word) for m in each for word in ("forked", "silent") if m[word]}
    if (
        named != {("machine-1", "forked"), (f"machine-{machines}", "silent")}
        or fleet["machines_with_findings"] != 2
    ):
        raise SystemExit(f"the wrong machines were named: {named}")
    speed = run(place, ["sh", "-c", "openssl speed -mr -seconds 1 ed25519 2>/dev/null"]).output
    per_second = float(speed.strip().rsplit(":", 1)[1])
    print(
        f"\nfleet: {machines} machines, {DAYS} days,",
        f"{fleet['anchors']} anchors, {fleet['bundles']} bundles; {hardware()}",
    )
    show("verify, every core", cost)
    print(
        f"its CPU time is {cost.cpu_seconds * per_second / fleet['anchors']:.2f} times",
        "what `openssl speed` needs for the signatures alone",
    )


def repeat_last_seal(seals: Path, until: int) -> None:
    seal = json.loads(seals.read_text().splitlines()[-1])
    with seals.open("a") as file:
        while seal["seq"] < until:
            seal.update(seq=seal["seq"] + 1, prev=seal.pop("hash"))
            head = json.dumps(seal, separators=(",", ":"))[:-1]
            seal["hash"] = hashlib.sha256(head.encode()).hexdigest()
            print(f'{head},"hash":"{seal["hash"]}"}}', file=file)


def measure_bundle(place: Path, most_seals: int) -> None:
    fill = BUILD / "tests/tools/fill_sessions"
    print("\nbundle: one session of 5 records, in bytes, with a proof and with --all-seals")
    for seals in (most_seals // 1000, most_seals // 10, most_seals):
        run(place, [fill, f"filler{seals}-", "1", "1"])
        repeat_last_seal(place / ".local/state/hooktally/seals.jsonl", seals)
        run(place, [fill, f"s{seals}-", "1", "5"])
        run(place, [HOOKTALLY, "anchor", "anchors"])
        sizes = []
        for options in ("", "--all-seals"):
            run(place, [HOOKTALLY, "bundle", f"s{seals}-0", "-o", "one.tar", *options.split()])
            run(place, [HOOKTALLY, "verify", "one.tar", "--anchor=anchors", "--require=anchored"])
            sizes.append((place / "one.tar").stat().st_size)
        print(f"{seals:9,} seals {sizes[0]:9,} {sizes[1]:12,}")


if __name__ == "__main__":
    with workplace() as folder:
        if sys.argv[1] == "home":
            measure_home(folder, int(sys.argv[2]) if sys.argv[2:] else 1000)
        elif sys.argv[1] == "bundle":
            measure_bundle(folder, int(sys.argv[2]) if sys.argv[2:] else 100_000)
        else:
            measure_fleet(folder, int(sys.argv[2]) if sys.argv[2:] else 200)
