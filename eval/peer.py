"""cc-safety-net beside hooktally-pre, in one run: time and accuracy on the same gate cases.

usage: peer.py FOLDER   (the folder that holds its node_modules)
"""

import json
import subprocess
import sys
from pathlib import Path

from timing import SHARED, Run, beside_floor, environment, hook, measure, report, workplace


def stops(program: Path, payload: dict[str, object], place: Path) -> bool:
    variables = {**environment(place), "HOOKTALLY_HOME": str(place / "state")}
    reply = subprocess.run(
        [program], input=json.dumps(payload), text=True, capture_output=True, env=variables
    )
    return reply.returncode == 2 or '"deny"' in reply.stdout or '"ask"' in reply.stdout


def peer_program(place: Path, folder: str) -> Path:
    program = place / "peer"
    command = f"'{folder}/node_modules/.bin/cc-safety-net' hook --claude-code"
    program.write_text(f"#!/bin/sh\nexec {command}\n")
    program.chmod(0o755)
    return program


def main() -> None:
    text = (SHARED / "gate/cases.jsonl").read_text()
    with workplace() as place:
        # The cases move to a folder that exists, since a gate may look at the disk.
        cases = [json.loads(line) for line in text.replace("/home/dev", str(place)).splitlines()]
        programs = {"hooktally-pre": hook("pre"), "cc-safety-net": peer_program(place, sys.argv[1])}
        payloads = [
            {
                "session_id": case["id"],
                "cwd": f"{place}/project",
                "hook_event_name": "PreToolUse",
                "tool_name": case["tool"],
                "tool_input": case["input"],
                "tool_use_id": case["id"],
            }
            for case in cases
        ]
        runs = (
            Run(name, program, {**payload, "session_id": "timed"})
            for name, program in programs.items()
            for payload in payloads[::3]
        )
        report("Every third gate case, ms", measure(place, beside_floor(runs)), {})
        for name, program in programs.items():
            stopped = [
                case["expect"]
                for case, payload in zip(cases, payloads)
                if stops(program, payload, place)
            ]
            totals = [case["expect"] for case in cases]
            print(
                f"{name}: stops {stopped.count('stop')} of {totals.count('stop')} stop cases "
                f"and {stopped.count('pass')} of {totals.count('pass')} pass cases"
            )


if __name__ == "__main__":
    main()
