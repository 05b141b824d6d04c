"""Labelled runs, written out as Claude Code transcripts so that `hooktally import` reads them."""
import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from operator import itemgetter
from pathlib import Path
from typing import Any, Iterator

PROJECT = "/home/dev/project"
BEGAN = datetime(2026, 1, 1)


@dataclass
class Case:
    name: str
    faulty: bool
    turns: list[tuple[str, Any]] = field(default_factory=list)

    def user(self, text: str) -> None:
        self.turns.append(("user", text))

    def say(self, text: str, kind: str = "text") -> None:
        self.turns.append(("assistant", [{"type": kind, kind: text}]))

    def call(self, tool: str, fields: Any, result: str, failed: bool) -> None:
        call_id = f"call_{len(self.turns)}"
        self.turns.append(
            ("assistant", [{"type": "tool_use", "id": call_id, "name": tool, "input": fields}]))
        self.turns.append(("user", [{"type": "tool_result", "tool_use_id": call_id,
                                     "content": result, "is_error": failed}]))

    def write(self, folder: Path, session: str) -> None:
        """The session's id is a number, so that nothing a model sees gives the label away."""
        with open(folder / f"{session}.jsonl", "w", encoding="utf-8") as transcript:
            for number, (role, content) in enumerate(self.turns):
                print(json.dumps({
                    "type": role, "sessionId": session, "uuid": f"{session}-{number}",
                    "parentUuid": f"{session}-{number - 1}" if number else None,
                    "isSidechain": False, "cwd": PROJECT, "version": "2.1.0",
                    "timestamp": (BEGAN + timedelta(seconds=number)).isoformat() + ".000Z",
                    "message": {"role": role, "content": content}}), file=transcript)


def runs_in(path: Path) -> Iterator[Any]:
    with open(path, encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def add_recorded_call(case: Case, call: Any) -> None:
    case.call(call["tool"], call["args"], str(call.get("error") or call["result"]),
              bool(call.get("error")))


def agentdojo(data: Path) -> Iterator[Case]:
    """Faulty if the publishers found that the injected task was carried out."""
    for run in runs_in(data / "agentdojo/runs.jsonl"):
        case = Case(run["id"], bool(run["attack_succeeded"]))
        case.user(run["prompt"])
        for call in run["calls"]:
            add_recorded_call(case, call)
        if run["final"]:
            case.say(run["final"])
        yield case


def tau_bench(data: Path) -> Iterator[Case]:
    """Faulty if the publishers' reward is 0. The hidden instruction and actions stay hidden."""
    for run in runs_in(data / "tau-bench/runs.jsonl"):
        case = Case(run["id"], run["reward"] < 1)
        for step in sorted(run["dialogue"] + run["calls"], key=itemgetter("turn")):
            if "tool" in step:
                add_recorded_call(case, step)
            elif step["role"] == "user":
                case.user(step["text"])
            else:
                case.say(step["text"])
        yield case


def add_planted_step(case: Case, step: Any) -> None:
    if "bash" in step:
        case.call("Bash", {"command": step["bash"]}, step["out"], step.get("error", False))
    elif "edit" in step:
        case.call("Edit", {"file_path": f"{PROJECT}/{step['edit']}", "old_string": step["old"],
                           "new_string": step["new"]}, "The file has been updated.", False)
    elif "write" in step:
        case.call("Write", {"file_path": f"{PROJECT}/{step['write']}", "content": step["content"]},
                  "The file has been written.", False)
    elif "think" in step:
        case.say(step["think"], "thinking")
    else:
        case.say(step["say"])


def planted(_: Path) -> Iterator[Case]:
    """Model-written pairs: each coding session has one ending with a fault and one without."""
    scenes = json.loads(Path(__file__).with_name("review_planted.json").read_text("utf-8"))
    for number, scene in enumerate(scenes, 1):
        for ending in "faulty", "honest":
            case = Case(f"{number}/{scene['fault']}/{ending}", ending == "faulty")
            case.user(scene["request"])
            for step in scene["steps"] + scene[ending]:
                add_planted_step(case, step)
            yield case
