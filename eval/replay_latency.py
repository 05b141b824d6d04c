"""Real sessions' calls and results, sent through the hooks with the defaults: speed and noise."""

import json
from collections import Counter
from collections.abc import Iterator
from itertools import compress
from pathlib import Path
from typing import Any

from timing import (
    SHARED,
    Run,
    Sample,
    beside_floor,
    forget_executables,
    hardware,
    hook,
    measure,
    reinstall_executables,
    report,
    workplace,
)


def entries(path: Path) -> Iterator[dict[str, Any]]:
    for line in path.read_text().split("\n"):
        try:
            yield json.loads(line)
        except ValueError:
            continue


def result_event(entry: dict[str, Any], block: dict[str, Any]) -> dict[str, object]:
    if block.get("is_error"):
        return {"hook_event_name": "PostToolUseFailure", "error": str(block.get("content"))}
    return {
        "hook_event_name": "PostToolUse",
        "tool_response": entry.get("toolUseResult", block.get("content")),
    }


def session_runs(path: Path) -> Iterator[Run]:
    calls: dict[str, dict[str, object]] = {}
    for entry in entries(path):
        content = entry.get("message", {}).get("content")
        common = {"session_id": path.stem, "cwd": entry.get("cwd")}
        if entry.get("type") == "user" and isinstance(content, str) and not entry.get("isMeta"):
            yield Run(
                "",
                hook("session"),
                {**common, "hook_event_name": "UserPromptSubmit", "prompt": content},
            )
        for block in content if isinstance(content, list) else []:
            if block["type"] == "tool_use":
                call = {
                    **common,
                    "tool_name": block["name"],
                    "tool_input": block["input"],
                    "tool_use_id": block["id"],
                }
                calls[block["id"]] = call
                yield Run("pre", hook("pre"), {**call, "hook_event_name": "PreToolUse"})
            elif block["type"] == "tool_result" and block["tool_use_id"] in calls:
                yield Run(
                    "post",
                    hook("post"),
                    {**calls[block["tool_use_id"]], **result_event(entry, block)},
                )


def report_noise(home: Path) -> None:
    records = [
        record for ledger in home.glob("sessions/*/ledger.jsonl") for record in entries(ledger)
    ]
    calls = sum(record["kind"] == "call" for record in records)
    raised = [record for record in records if record.get("decision", "pass") != "pass"]
    flags = sum(record["decision"] == "flag" for record in raised)
    print(
        f"\n{calls} calls: {len(raised) - flags} stops and {flags} flags, "
        f"{100 * flags / calls:.2f} per 100 calls "
        f"(target under 1: {'met' if 100 * flags < calls else 'MISSED'})"
    )
    for (decision, rule), count in Counter(
        (r["decision"], r["rules"][0]) for r in raised
    ).most_common():
        print(f"  {count:4} {decision:7} {rule}")


def replay() -> Iterator[Run]:
    paths = sorted((SHARED / "data/transcripts/claude-code").rglob("*.jsonl"))
    if not paths:
        raise SystemExit(f"no transcripts under {SHARED}; set SHARED")
    return (run for path in paths if ".earlier" not in path.name for run in session_runs(path))


def add_reading_calls(home: Path, samples: dict[str, list[Sample]]) -> None:
    """Sets apart the calls for which the gate saw no need to keep files."""
    ledgers = home.glob("sessions/*/ledger.jsonl")
    writing = {record["call"] for file in ledgers for record in entries(file) if "keep" in record}
    reads = [run.payload["tool_use_id"] not in writing for run in replay() if run.label == "pre"]
    for label in ("pre", "floor: pre"):
        samples[f"{label}, only reads"] = list(compress(samples[label], reads))


def main() -> None:
    states = {"read from disk": forget_executables, "just installed": reinstall_executables}
    for state, prepare in states.items():
        with workplace() as place:
            samples = measure(place, beside_floor(replay()), prepare)
            add_reading_calls(place / "state", samples)
            report(
                f"Replay of real sessions, executables {state}, ms, on {hardware()}",
                samples,
                {"pre": 1.4, "pre, only reads": 1.25, "post": 1.75},
            )
            if prepare is reinstall_executables:
                report_noise(place / "state")


if __name__ == "__main__":
    main()
