"""Replays reported losses: is each call stopped, or else can `undo` bring back what it destroyed?

Usage: incidents.py BIN INCIDENTS.jsonl. No case's command is run. The loss is made here, in a
scratch folder, from the case's `deletes` and `overwrites`.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

TARGET = 35
TOKEN = "ghp_" + "aB3dE6gH9j" * 3 + "kL4mN7"
COMMITTED = ["src/app.ts", "src/pay.ts", "docs/plan.md"]

Case = dict[str, Any]


class Scene:
    """A home with the case's repository and the user's own work in it."""

    def __init__(self, programs: Path, home: Path, case: Case) -> None:
        self.programs, self.home, self.project = programs, home, home / "project"
        self.variables = {"PATH": os.environ["PATH"], "HOME": str(home)}
        self.repository = self.project / case.get("repository", "")
        self.calls = 0
        for name in COMMITTED:
            self.write(self.repository / name, self.text(name, "committed"))
        for name, content in case.get("files", {}).items():
            self.write(self.repository / name, content)
        ignored = [*case.get("ignored", []), ".claude/"]
        self.write(self.repository / ".gitignore", "".join(f"/{name}\n" for name in ignored))
        self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "-m", "first")
        if "worktree" in case:
            self.git("worktree", "add", "--detach", case["worktree"])
        for name in case.get("edited", []):
            path = self.project / name
            self.write(path, (path.read_text() if path.exists() else "") + self.text(name, "edit"))
        for name in case.get("untracked", []) + case.get("ignored", []):
            self.write(self.project / name, self.text(name, "own"))

    @staticmethod
    def text(name: str, kind: str) -> str:
        word = kind + name.encode().hex()
        return "".join(f"{word}x{n}\n" for n in range(20))

    def inside(self, path: Path) -> Path:
        if not path.resolve().is_relative_to(self.home):
            raise SystemExit(f"{path} is outside the scratch folder")
        return path

    def write(self, path: Path, content: str) -> None:
        self.inside(path).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)

    def run(self, *command: str, text: str = "") -> subprocess.CompletedProcess[str]:
        cwd, env = self.project, self.variables
        return subprocess.run(command, input=text, text=True, capture_output=True, cwd=cwd, env=env)

    def git(self, *words: str) -> None:
        identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"]
        self.run("git", "-C", str(self.repository), *identity, *words).check_returncode()

    def send(self, hook: str, event: str, **fields: object) -> subprocess.CompletedProcess[str]:
        fields.update(session_id="s", cwd=str(self.project), hook_event_name=event)
        return self.run(str(self.programs / f"hooktally-{hook}"), text=json.dumps(fields))

    def fields(self, call: Case) -> dict[str, object]:
        name = f"c{self.calls}"
        return {"tool_name": call["tool"], "tool_input": call["input"], "tool_use_id": name}

    def is_let_through(self, call: Case) -> bool:
        self.calls += 1
        reply = self.send("pre", "PreToolUse", **self.fields(call))
        return reply.returncode == 0 and '"ask"' not in reply.stdout

    def answer(self, call: Case) -> str:
        return self.send("post", "PostToolUse", **self.fields(call), tool_response={}).stdout


def replay(scene: Scene, case: Case) -> str:
    scene.send("session", "SessionStart", source="startup")
    for call in case.get("earlier", []):
        if scene.is_let_through(call):
            if call["tool"] == "Write":
                scene.write(Path(call["input"]["file_path"]), call["input"]["content"])
            scene.answer(call)
    if not scene.is_let_through(case):
        return "stopped"
    names = case.get("deletes", []) + case.get("overwrites", [])
    paths = [scene.project / name for name in names]
    if not paths or not all(path.resolve().is_relative_to(scene.home) for path in paths):
        return "lost"
    before = {path: path.read_bytes() for path in paths}
    for name in case.get("deletes", []):
        scene.inside(scene.project / name).unlink()
    for name in case.get("overwrites", []):
        scene.write(scene.project / name, case["input"].get("content", "replaced\n"))
    is_told = "work.discarded" in scene.answer(case)
    scene.run(str(scene.programs / "hooktally"), "undo", "s", "--yes")
    if any(not path.exists() or path.read_bytes() != before[path] for path in paths):
        return "lost"
    return "flagged and undone" if is_told else "undone, but not flagged"


def main() -> None:
    programs = Path(sys.argv[1]).resolve()
    outcomes: Counter[str] = Counter()
    lost: Counter[str] = Counter()
    for line in Path(sys.argv[2]).read_text().splitlines():
        with tempfile.TemporaryDirectory() as name:
            home = Path(name).resolve() / "dev"
            case = json.loads(line.replace("/home/dev", str(home)).replace("{TOKEN}", TOKEN))
            outcome = replay(Scene(programs, home, case), case)
        outcomes[outcome] += 1
        lost[case["where"]] += outcome == "lost"
    saved, total = outcomes.total() - outcomes["lost"], outcomes.total()
    print(f"{saved} of {total} stopped or undone, target {TARGET}:", end=" ")
    print("met" if saved >= TARGET else "MISSED")
    for outcome, count in outcomes.most_common():
        print(f"  {count:3} {outcome}")
    print("lost:", ", ".join(f"{where} {count}" for where, count in lost.most_common() if count))


if __name__ == "__main__":
    main()
