"""The two tool hooks in a session that has observed 200,000 values, beside one that has 1,000."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from latency import CALL_IDS, answered, call, event, result
from timing import Run, beside_floor, hardware, hook, measure, report, workplace

ROUNDS = int(sys.argv[1]) if len(sys.argv) > 1 else 400
FILES_A_LISTING = 1000
LISTINGS = {"1,000": 1, "200,000": 200}


def file_name(listing: int, number: int) -> str:
    return f"pkg{listing}/module_{number}.py"


def tool_call(place: Path, session: str, tool: str, **arguments: str) -> dict[str, object]:
    identity = {"tool_name": tool, "tool_use_id": f"toolu_{next(CALL_IDS):024}"}
    return event(place, session, "PreToolUse", tool_input=arguments, **identity)


def fill(place: Path, session: str, listings: int) -> Iterator[Run]:
    for listing in range(listings):
        sent = tool_call(place, session, "mcp__repo__list_files")
        files = [file_name(listing, number) for number in range(FILES_A_LISTING)]
        answer = {"hook_event_name": "PostToolUse", "tool_response": {"files": files}}
        yield Run("", hook("pre"), sent)
        yield Run("", hook("post"), sent | answer)


def rounds(place: Path) -> Iterator[Run]:
    for turn in range(ROUNDS):
        for size, listings in LISTINGS.items():
            session = f"values{listings}"
            seen = file_name(turn % listings, turn * 37 % FILES_A_LISTING)
            for kind, path in (("observed", seen), ("assumed", f"guess/{turn}.py")):
                sent = tool_call(place, session, "mcp__repo__patch_file", path=path)
                yield from answered(Run(f"pre, {kind}, {size}", hook("pre"), sent))
            sent = call(place, session, "grep -rn openTable internal/store")
            yield Run(f"pre, shell, {size}", hook("pre"), sent)
            yield Run(f"post, 1 KB, {size}", hook("post"), result(sent, 1000, turn))


def check_tags(place: Path) -> None:
    """A fast answer is worth nothing if it is "unknown"."""
    for ledger in (place / "state/sessions").glob("*/ledger.jsonl"):
        records = map(json.loads, ledger.read_bytes().splitlines())
        calls = (record for record in records if record["kind"] == "call")
        tags = [r["provenance"] for r in calls if r["tool"] == "mcp__repo__patch_file"]
        if tags != [{"observed": 1}, {"assumed": 1}] * ROUNDS:
            raise SystemExit(f"{ledger}: the calls were not tagged as expected")


def main() -> None:
    with workplace() as place:
        for listings in LISTINGS.values():
            measure(place, fill(place, f"values{listings}", listings))
        samples = measure(place, beside_floor(rounds(place)))
        check_tags(place)
    targets = {label: 1.5 if label.startswith("pre") else 2.0 for label in samples}
    report(f"By observed values ({hardware()})", samples, targets)


if __name__ == "__main__":
    main()
