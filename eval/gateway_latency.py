"""What the MCP gateway adds to a call, beside the floor, over one long session.

Each round makes the same call to a server directly and through the gateway, and runs the floor.
The tool only reads, so no scan of the project is counted.
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

from timing import BUILD, FLOOR, ROOT, Run, environment, hardware, measure, workplace

CALLS = int(sys.argv[1]) if len(sys.argv) > 1 else 10_000
PARTS, CALLS_BETWEEN_FLOORS, TARGET = 5, 20, 4
SERVER = [sys.executable, str(ROOT / "tests/support/scripted_mcp.py"), "/dev/null"]
GATEWAY = [str(BUILD / "bin/hooktally"), "mcp", "--name", "files", "--session", "bench", "--"]


def start(command: list[str], place: Path) -> "subprocess.Popen[bytes]":
    ours = {"HOOKTALLY_HOME": str(place / "state"), "HOOKTALLY_POLICY": str(place / "policy.yaml")}
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=place / "project",
        env=environment(place) | ours,
    )


def round_trip_ms(server: "subprocess.Popen[bytes]", number: int) -> float:
    assert server.stdin and server.stdout
    arguments = {"path": f"src/file_{number}.py", "text": f"import module_{number}"}
    call = {"name": "read_file", "arguments": arguments}
    request = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": call}
    line = json.dumps(request).encode() + b"\n"
    began = time.perf_counter()
    server.stdin.write(line)
    server.stdin.flush()
    answer = server.stdout.readline()
    elapsed = time.perf_counter() - began
    if b"import module" not in answer:
        raise SystemExit(f"call {number} was answered with {answer!r}")
    return elapsed * 1000


def main() -> None:
    added: list[float] = []
    floors: list[float] = []
    with workplace() as place:
        direct, gated = start(SERVER, place), start(GATEWAY + SERVER, place)
        for number in range(CALLS):
            added.append(round_trip_ms(gated, number) - round_trip_ms(direct, number))
            if number % CALLS_BETWEEN_FLOORS == 0:
                runs = [Run("floor", FLOOR, {})] * CALLS_BETWEEN_FLOORS
                floors += [sample.ms for sample in measure(place, runs, lambda: None)["floor"]]
        direct.communicate()
        gated.communicate()
        ledger = (place / "state/sessions/bench/ledger.jsonl").read_bytes()
        if ledger.count(b'"kind":"result"') != CALLS:
            raise SystemExit("not every call was recorded")
    print(f"\nThe MCP gateway ({hardware()})\n{'calls':>16}{'adds ms':>9}{'floor':>7}{'ratio':>7}")
    size = CALLS // PARTS
    for first in range(0, size * PARTS, size):
        own, floor = (statistics.median(times[first:first + size]) for times in (added, floors))
        met = "met" if own <= TARGET * floor else "MISSED"
        label = f"{first + 1}-{first + size}"
        print(f"{label:>16}{own:9.2f}{floor:7.2f}{own / floor:7.2f}  target {TARGET}: {met}")


if __name__ == "__main__":
    main()
