"""Prints hooks/layout.ld: the code that the tool hooks run on a replay, most often run first."""

import json
import re
import subprocess
import textwrap
from bisect import bisect
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

from replay_latency import replay
from timing import Run, environment, hook, workplace

SAMPLE_EVERY = 23
# The least share of one hook's runs that a tier's code is needed in.
TIERS = (0.6, 0.15, 0.04)

OPENING = """\
/* Written by `make layout`. It gathers the code and constants that a hook needs into a few pages.
 * The kernel maps an executable 64 KiB at a time, and each such piece costs a start about 10 us.
 * A name that no longer exists is passed over, so a stale list only loses some of the gain. */
"""

# What a real start runs and one under Valgrind, which hides the vDSO, does not.
UNSEEN = "dl-object.o dl-lookup.o dl-setup_hash.o pthread_mutex_*lock.o strcmp-avx2.o strcmp-evex.o"
# What is large and seldom touched, and would otherwise lie between things that always are.
RARE_CONSTANTS = "*:keys*.o(.rodata*) *packs.o(.rodata.snapshot)"
RARE_VARIABLES = "*(.bss.spare_stack*) *libc.a:pthread_keys.o(.bss)"

Piece = tuple[str, str]  # a linker's pattern for an object file, and a section of it


def pattern_of(file: str) -> str:
    member = re.fullmatch(r".*/(lib[\w-]+\.a)\((.*)\)", file)
    if not member:
        return f"*/{Path(file).name}"
    return f"*{member[1]}:{member[2]}".replace("libhooktally.a", "")


@cache
def linked(program: Path, kind: str) -> list[tuple[int, Piece]]:
    """Where the program's sections of one kind start, by the linker's map."""
    listing = program.with_suffix(".map").read_text()
    found = re.findall(rf"^ (\.{kind}\S*)\s+0x(\w+)\s+0x0*[1-9a-f]\w* (\S+)$", listing, re.M)
    placed = ((int(at, 16), (pattern_of(file), name)) for name, at, file in found)
    return sorted((start, piece) for start, piece in placed if start)


def run_hook(place: Path, run: Run, *wrapper: str) -> None:
    subprocess.run(
        [*wrapper, run.program],
        input=json.dumps(run.payload).encode(),
        env=environment(place),
        capture_output=True,
        check=True,
    )


def pieces_run(place: Path, run: Run) -> set[Piece]:
    profile = place / "profile"
    options = ("--dump-instr=yes", "--compress-pos=no", f"--callgrind-out-file={profile}")
    run_hook(place, run, "valgrind", "--tool=callgrind", *options)
    starts, pieces = zip(*linked(run.program, "text"))
    addresses = re.findall(r"^0x(\w+)", profile.read_text(), re.M)
    return {pieces[bisect(starts, int(address, 16)) - 1] for address in addresses}


def shares(place: Path) -> dict[Piece, float]:
    needed: dict[str, Counter[Piece]] = defaultdict(Counter)
    sampled: Counter[str] = Counter()
    for index, run in enumerate(replay()):
        if run.label and index % SAMPLE_EVERY == 0:
            needed[run.label].update(pieces_run(place, run))
            sampled[run.label] += 1
        else:
            run_hook(place, run)
    return {
        piece: max(needed[label][piece] / sampled[label] for label in sampled)
        for counts in needed.values()
        for piece in counts
    }


def variants(piece: Piece) -> list[Piece]:
    """The C library has a string function for each kind of processor; these are today's."""
    stem = re.match(r"(\*libc\.a:\w+)-(avx|sse)", piece[0])
    if not stem:
        return [piece]
    modern = re.compile(rf"{re.escape(stem[1])}-(avx2|evex|avx512)(?!.*(rtm|no-vzero))")
    return [other for _, other in linked(hook("pre"), "text") if modern.match(other[0])]


def rules(pieces: list[Piece]) -> list[str]:
    sections = defaultdict(set)
    for file, name in (variant for piece in pieces for variant in variants(piece)):
        sections[file].add(re.sub(r"\.(part|isra|constprop).*", "*", name))
    return [f"{file}({' '.join(sorted(names))})" for file, names in sorted(sections.items())]


def section(name: str, place: str, lines: list[str]) -> str:
    body = textwrap.fill(" ".join(lines), 100, initial_indent="    ", subsequent_indent="    ",
                         break_on_hyphens=False)
    return f"SECTIONS {{ {name} : {{\n{body}\n}} }} INSERT {place};\n"


def main() -> None:
    with workplace() as place:
        share = shares(place)
    share.update({(f"*libc.a:{member}", ".text*"): 1 for member in UNSEEN.split()})
    code = [
        rule
        for most, least in zip((2, *TIERS), TIERS)
        for rule in rules([piece for piece in share if least <= share[piece] < most])
    ]
    libraries = {file for (file, _), part in share.items() if ".a:" in file and part >= TIERS[0]}
    libraries &= {file for _, (file, _) in linked(hook("pre"), "rodata")}
    constants = [f"{file}(.rodata*)" for file in ["*libhooktally.a:*", *sorted(libraries)]]
    print(OPENING)
    print(section(".text.usual", "BEFORE .text", code))
    print(section(".rodata.rare", "AFTER .rodata", [RARE_CONSTANTS]))
    print(section(".rodata.usual", "BEFORE .rodata", constants))
    print(section(".bss.rare", "AFTER .bss", [RARE_VARIABLES]), end="")


if __name__ == "__main__":
    main()
