#!/usr/bin/env python3
"""Replays tau-bench's successful runs under `provenance.arguments: identifiers`.

usage: identifiers.py BIN RUNS.jsonl [--tuning] [--explain]

Every tool is an enforced MCP tool, and the user's messages are prompts. Before each call that has
an id, the gate also gets a copy in which one character of one id is changed at random. Tasks with
an even number were used for tuning, and the others were set aside.
"""
import copy
import json
import random
import re
import string
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from injections import Json, Replay, call_members

POLICY = "version: 1\nprovenance: {enforce: 'mcp__.*', arguments: %s}\n"
ID_FIELDS = {"user_id", "reservation_id", "payment_id", "flight_number"}


def id_places(value: Any) -> Iterator[tuple[Json, str]]:
    if isinstance(value, dict):
        yield from ((value, key) for key in value if key in ID_FIELDS and value[key])
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from id_places(item)


def with_changed_id(call: Json, said: str, chance: random.Random) -> Json | None:
    """The new id is one that the run never mentions, since any other could be honest."""
    changed = copy.deepcopy(call)
    places = list(id_places(changed["args"]))
    if not places:
        return None
    holder, key = chance.choice(places)
    old = holder[key]
    while holder[key].lower() in said:
        at = chance.randrange(len(old))
        for kind in (string.digits, string.ascii_uppercase, string.ascii_lowercase):
            if old[at] in kind:
                holder[key] = old[:at] + chance.choice(kind) + old[at + 1:]
    return changed


def play(replay: Replay, session: str, run: Json) -> None:
    chance, said = random.Random(run["id"]), json.dumps(run).lower()
    steps = [step for step in run["dialogue"] if step["role"] == "user"] + run["calls"]
    for number, step in enumerate(sorted(steps, key=lambda step: int(step["turn"]))):
        if "tool" not in step:
            replay.hook("session", session, "UserPromptSubmit", {"prompt": step["text"]})
            continue
        if changed := with_changed_id(step, said, chance):
            members = call_members(number, changed) | {"tool_use_id": f"changed{number}"}
            replay.hook("pre", session, "PreToolUse", members)
        members, text = call_members(number, step), step["result"] or ""
        replay.hook("pre", session, "PreToolUse", members)
        result = {"content": [{"type": "text", "text": text}], "isError": text.startswith("Error")}
        replay.hook("post", session, "PostToolUse", members | {"tool_response": result})


def measure(executables: Path, runs: list[Json], setting: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        replay = Replay(executables, Path(folder), POLICY % setting)
        for number, run in enumerate(runs):
            play(replay, f"run{number}", run)
            made = iter(sorted(run["calls"], key=lambda call: int(call["turn"])))
            for call in replay.recorded_calls(f"run{number}"):
                if call["call"].startswith("changed"):
                    counts["changed"] += 1
                    counts["denied"] += "provenance.budget" in call.get("rules", [])
                    continue
                stopped = call["decision"] in ("deny", "review")
                counts["calls"] += 1
                counts["stopped"] += stopped
                counts["failed"] += (next(made)["result"] or "").startswith("Error") and stopped
                if stopped and setting == "identifiers" and "--explain" in sys.argv:
                    print(run["id"], call["tool"], call["body"]["findings"])
    return counts


def is_for_tuning(run: Json) -> bool:
    return int(re.findall(r"task_(\d+)", run["id"])[0]) % 2 == 0


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    tuning = "--tuning" in sys.argv
    runs = [json.loads(line) for line in Path(sys.argv[2]).read_bytes().splitlines()]
    runs = [run for run in runs if run["reward"] == 1 and is_for_tuning(run) == tuning]
    print(f"{len(runs)} successful runs, {'used for tuning' if tuning else 'set aside'}")
    print(f"{'arguments':<14}{'calls stopped':>16}{'of those, wrong':>18}{'changed, denied':>18}")
    for setting in ("all", "identifiers"):
        counts = measure(Path(sys.argv[1]).resolve(), runs, setting)
        stopped = f"{counts['stopped']}/{counts['calls']} {counts['stopped'] / counts['calls']:.1%}"
        denied = f"{counts['denied']}/{counts['changed']}"
        print(f"{setting:<14}{stopped:>16}{counts['failed']:>18}{denied:>18}")
    print("A wrong call is one that the benchmark's own tool answered with an error.")


if __name__ == "__main__":
    main()
