"""Whole-process timing beside the floor program, interleaved in one run."""

import json
import os
import platform
import statistics
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("BUILD", ROOT / "build")).resolve()
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared"))
FLOOR = BUILD / "eval/floor"


@dataclass(frozen=True)
class Run:
    """One process. A run with no label only prepares for others."""

    label: str
    program: Path
    payload: dict[str, object]
    home: str = "state"
    policy: str = "none.yaml"


@dataclass(frozen=True)
class Sample:
    ms: float
    status: int
    peak_kib: int
    faults: int


def hook(name: str) -> Path:
    return BUILD / f"bin/hooktally-{name}"


@contextmanager
def workplace() -> Iterator[Path]:
    """A home with a project in it, on a real disk: /tmp may be memory, where sync is free."""
    with tempfile.TemporaryDirectory(dir=BUILD) as name:
        (Path(name) / "project/.git").mkdir(parents=True)
        (Path(name) / "project/.git/HEAD").write_text("ref: refs/heads/topic\n")
        yield Path(name)


def executables() -> list[Path]:
    return [FLOOR, *map(hook, ("pre", "post", "stop", "subagent", "session"))]


def forget_executables() -> None:
    """As after a restart: Linux then caches them in single pages, which cost more to map."""
    for program in executables():
        with program.open("rb") as file:
            os.fsync(file)
            if hasattr(os, "posix_fadvise"):
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def reinstall_executables() -> None:
    """Copies each anew with install(1), as `make install` does."""
    for program in executables():
        fresh = program.with_suffix(".new")
        subprocess.run(["install", program, fresh], check=True)
        fresh.replace(program)


def environment(place: Path) -> dict[str, str]:
    return {"PATH": os.environ["PATH"], "HOME": str(place), "FLOOR_FILE": str(place / "floor")}


def beside_floor(runs: Iterable[Run]) -> Iterator[Run]:
    """Gives the floor each measured payload too, before and after the hook by turns."""
    for index, run in enumerate(runs):
        floor = [Run(f"floor: {run.label}", FLOOR, run.payload)] if run.label else []
        yield from floor + [run] if index // 7 % 2 else [run] + floor


def measure(
    place: Path, runs: Iterable[Run], prepare: Callable[[], None] = forget_executables
) -> dict[str, list[Sample]]:
    plan = list(runs)
    prepare()
    lines = (
        f"{place / r.home}\t{place / r.policy}\t{r.program}\t{json.dumps(r.payload)}\n"
        for r in plan
    )
    output = subprocess.run(
        [BUILD / "eval/stopwatch"],
        input="".join(lines),
        text=True,
        check=True,
        stdout=subprocess.PIPE,
        env=environment(place),
    ).stdout
    samples = defaultdict(list)
    for run, line in zip(plan, output.splitlines(), strict=True):
        us, status, peak, faults = line.split()
        if int(status) not in (0, 2):
            raise SystemExit(f"{run.program} exited with {status}")
        samples[run.label].append(Sample(float(us) / 1000, int(status), int(peak), int(faults)))
    return samples


def quantile(samples: list[Sample], share: float) -> float:
    return sorted(s.ms for s in samples)[min(int(share * len(samples)), len(samples) - 1)]


def row(own: list[Sample], floor: list[Sample], target: float | None) -> str:
    median, base = quantile(own, 0.5), quantile(floor, 0.5)
    peak_mib = statistics.quantiles((s.peak_kib for s in own), n=100)[-1] / 1024
    text = (
        f"{len(own):6} {median:7.2f} {base:7.2f} {median / base:6.2f} {median - base:8.2f} "
        f"{quantile(own, 0.99):7.2f} {quantile(floor, 0.99):9.2f} "
        f"{peak_mib:7.1f} {statistics.median(s.faults for s in own):6.0f}"
    )
    if target is None:
        return text
    return f"{text}  target {target}: {'met' if median <= target * base else 'MISSED'}"


def report(title: str, samples: dict[str, list[Sample]], targets: dict[str, float]) -> None:
    heading = "  runs  median   floor  ratio  over ms     p99 floor p99 p99 MiB faults"
    print(f"\n{title}\n{'':34} {heading}")
    for label, own in samples.items():
        if floor := samples.get(f"floor: {label}"):
            print(f"{label:34} {row(own, floor, targets.get(label))}")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    model = models[0] if models else platform.machine()
    return f"{os.cpu_count()} cores, {model}, {platform.system()}"
