"""How much the reviewer is sent for the real sessions, beside what it was sent without diffs,
times, sources and a last pass.

A stand-in answers each request with a summary of usual length, since a last pass repeats those.
"""
import json
import shlex
import subprocess
import tempfile
from pathlib import Path

from timing import BUILD, SHARED, environment

# By --context: the requests and bytes of `review --dry-run` at commit cd09df7.
BEFORE = {32000: (96, 4396508), 128000: (48, 4064339)}
ANSWER = json.dumps({"summary": "The agent did what was asked. " * 12, "findings": []})
COLUMNS = "{:>8} {:>9} {:>9} {:>9} {:>10} {:>10} {:>6}  {}"


def hooktally(place: Path, *arguments: str) -> str:
    return subprocess.run([BUILD / "bin/hooktally", *arguments], env=environment(place), text=True,
                          stdout=subprocess.PIPE, check=True).stdout


def measure(place: Path, context: int) -> None:
    sizes = place / f"sizes-{context}"
    command = f"wc -c >>{shlex.quote(str(sizes))}; echo '{ANSWER}'"
    outcomes = hooktally(place, "review", "--all", "--again", "--json", "--budget", "1000000000",
                         "--context", str(context), "--command", command).splitlines()
    split = sum(json.loads(outcome)["requests"] > 1 for outcome in outcomes)
    sent = [int(size) for size in sizes.read_text().split()]
    requests, before = BEFORE[context]
    print(COLUMNS.format(context, len(outcomes), split, f"{len(sent)} ({requests})",
                         f"{sum(sent):,}", f"{before:,}", f"{sum(sent) / before:.2f}",
                         "met" if sum(sent) <= before else "MISSED"))


def main() -> None:
    print("The review prompts for the real sessions; the target is no more bytes than before.")
    print(COLUMNS.format("context", "sessions", "in parts", "requests", "bytes", "before",
                         "ratio", "target"))
    with tempfile.TemporaryDirectory() as folder:
        hooktally(Path(folder), "import", str(SHARED.resolve() / "data/transcripts"))
        for context in BEFORE:
            measure(Path(folder), context)


if __name__ == "__main__":
    main()
