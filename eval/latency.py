"""Each hook beside the floor, and how the gate's cost grows at ten times the usual load."""

import itertools
import subprocess
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from timing import BUILD, Run, beside_floor, environment, hardware, hook, measure, report, workplace

ROUNDS = 600
COMMANDS = [
    "git status --short",
    "go test ./internal/store/... 2>&1 | tail -30",
    "cd web && npm run build",
    "grep -rn 'func Open' --include='*.go' internal/ | head -20",
    "git add -A && git commit -m \"$(cat <<'EOF'\nFix retries\n\nThey never backed off.\nEOF\n)\"",
    "rm -rf build && cmake -B build -G Ninja && ninja -C build",
    "sed -n '120,180p' src/server/handlers.py",
    "python3 -m pytest tests/test_export.py -k csv -x -q",
    'for f in docs/*.md; do wc -l "$f"; done',
    "git diff HEAD~1 -- src/ | head -200",
    "ls -la internal/store",
    "git reset --hard origin/main",
]
CALL_IDS = itertools.count()


def write_rules(path: Path, count: int) -> None:
    """Rules on programs that the commands do run, so that not all are ruled out at a glance."""
    programs = ["git", "go", "npm", "python3", "kubectl", "psql", "aws", "docker", "rm", "curl"]
    rules = "".join(
        f"  - id: team-{n}\n    tool: Bash\n"
        f"    command: '^{programs[n % 10]}\\b.*\\b(?:deploy|purge)-{n}\\b'\n"
        "    action: deny\n    reason: Ask the release team.\n"
        for n in range(count)
    )
    path.write_text(f"version: 1\nrules:\n{rules}")


def event(place: Path, session: str, name: str, **fields: object) -> dict[str, object]:
    return {
        "session_id": session,
        "transcript_path": f"{place}/{session}.jsonl",
        "cwd": f"{place}/project",
        "permission_mode": "default",
        "hook_event_name": name,
        **fields,
    }


def call(place: Path, session: str, command: str) -> dict[str, object]:
    return event(
        place,
        session,
        "PreToolUse",
        tool_name="Bash",
        tool_use_id=f"toolu_{next(CALL_IDS):024}",
        tool_input={"command": command, "description": "Run the next step"},
    )


def result(of: dict[str, object], size: int, turn: int) -> dict[str, object]:
    lines = (
        f"internal/store/file_{turn}_{n}.go:{n * 7}:\treturn openTable(ctx, name, opts)\n"
        for n in range(size // 30)
    )
    output = {"stdout": "".join(lines)[:size], "stderr": "", "interrupted": False}
    return {**of, "hook_event_name": "PostToolUse", "tool_response": output, "duration_ms": 12}


def answered(gate: Run) -> Iterator[Run]:
    """A call that is let through gets its result, as it would from a host."""
    yield gate
    if COMMANDS[-1] not in str(gate.payload):
        yield replace(gate, label="", program=hook("post"), payload=result(gate.payload, 0, 0))


def fill(place: Path, home: str, sessions: int, records: int) -> None:
    variables = {**environment(place), "HOOKTALLY_HOME": str(place / home)}
    subprocess.run(
        [BUILD / "tests/tools/fill_sessions", "long", str(sessions), str(records)],
        check=True,
        env=variables,
    )


def young_session(place: Path, turn: int, home: str = "state") -> Iterator[Run]:
    """Brings a new session to its ninth record."""
    session = f"young{turn}"
    yield Run("", hook("session"), event(place, session, "SessionStart", source="startup"), home)
    for command in COMMANDS[:4]:
        sent = call(place, session, command)
        yield Run("", hook("pre"), sent, home)
        yield Run("", hook("post"), result(sent, 300, turn), home)


def every_hook(place: Path) -> Iterator[Run]:
    def run(label: str, name: str, payload: dict[str, object]) -> Run:
        return Run(label, hook(name), payload, policy="200.yaml")

    for turn in range(ROUNDS):
        command = COMMANDS[turn % len(COMMANDS)]
        if turn % 5 == 0:
            yield from young_session(place, turn // 5)
        yield from answered(run("pre, record 10", "pre", call(place, f"young{turn // 5}", command)))
        yield from answered(run("pre, record 100,000", "pre", call(place, "long0", command)))
        for label, size in (("post, 1 KB", 1000), ("post, 10 KB", 10000)):
            sent = call(place, "long0", COMMANDS[turn % 4])
            yield run("", "pre", sent)
            yield run(label, "post", result(sent, size, turn))
        if turn % 4 == 0:
            yield run(
                "session, a prompt",
                "session",
                event(place, "long0", "UserPromptSubmit", prompt="Go on."),
            )
            yield run(
                "subagent, a start",
                "subagent",
                event(place, "long0", "SubagentStart", agent_id=f"a{turn}", agent_type="Explore"),
            )
            yield run(
                "stop, with its seal",
                "stop",
                event(place, "long0", "Stop", last_assistant_message="Done."),
            )


def tenfold(place: Path) -> Iterator[Run]:
    for turn in range(ROUNDS):
        command = COMMANDS[turn % (len(COMMANDS) - 1)]
        longer = "\n".join(COMMANDS[(turn + n) % (len(COMMANDS) - 1)] for n in range(10))
        for label, text, home, policy in (
            ("usual", command, "usual", "200.yaml"),
            ("2,000 rules", command, "rules", "2000.yaml"),
            ("ten commands in a call", longer, "payload", "200.yaml"),
            ("session of 10,000 records", command, "session", "200.yaml"),
            ("history of 1,000 sessions", command, "history", "200.yaml"),
        ):
            yield from answered(Run(label, hook("pre"), call(place, "long0", text), home, policy))


def main() -> None:
    print(f"Hook latency in ms, spawn to exit, on {hardware()}")
    with workplace() as place:
        write_rules(place / "200.yaml", 200)
        write_rules(place / "2000.yaml", 2000)
        fill(place, "state", 1, 100_000)
        time.sleep(3)  # A policy file that was only just saved is hashed on every call.
        targets = {"pre, record 10": 1.5, "pre, record 100,000": 1.5, "post, 1 KB": 2.0}
        report(
            "All packs and 200 shell rules",
            measure(place, beside_floor(every_hook(place))),
            targets,
        )
        for home in ("usual", "rules", "payload", "history"):
            fill(place, home, 1, 1000)
            fill(place, home, 1000 if home == "history" else 100, 10)
        fill(place, "session", 1, 10_000)
        report(
            "pre at ten times the usual (200 rules, one command, 1,000 records, 100 sessions)",
            measure(place, beside_floor(tenfold(place))),
            {},
        )


if __name__ == "__main__":
    main()
