"""Agents, random kills and the audit verbs, all at once on one home.

usage: stress.py SECONDS AGENTS SESSIONS     (hooktally on PATH, HOOKTALLY_HOME set)

Some calls really change a file, so keeping is at work too. Fails if an acknowledged record is lost,
any record is doubled, a change goes unrecorded without a word, a kept copy is damaged, a process
hangs, or `verify` raises an alarm at any moment.
"""

import collections
import hashlib
import itertools
import json
import os
import random
import subprocess
import sys
import threading
import time
from pathlib import Path

HANG_SECONDS = 120
seconds, agent_count, session_count = map(int, sys.argv[1:])
home = Path(os.environ["HOOKTALLY_HOME"])
anchor = Path.home() / "anchors"
deadline = time.monotonic() + seconds
acknowledged = []
writes = []
problems = []
counts = collections.Counter()


def send(hook, payload, chance):
    """Whether the hook finished and said that the event is on the disk."""
    with subprocess.Popen(
        [f"hooktally-{hook}"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdin.write(json.dumps(payload).encode())
        process.stdin.close()
        if chance.random() < 0.1:
            time.sleep(chance.expovariate(1 / 0.005))
            process.kill()
        status = process.wait(HANG_SECONDS)
        said = process.stderr.read().decode()
    counts["killed" if status < 0 else "finished" if status == 0 else "refused"] += 1
    if status > 0 and "another process is holding" not in said and "ran out of time" not in said:
        problems.append(f"hooktally-{hook} exited with {status}: {said}")
    return status == 0


def agent(number):
    chance = random.Random(number)
    session = f"s{number % session_count}"
    common = {"session_id": session, "cwd": os.getcwd(), "agent_id": f"a{number}"}
    for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        name = f"a{number}-{turn}"
        call = {
            **common,
            "tool_name": "Bash",
            "tool_use_id": name,
            "tool_input": {"command": f"ls {name}"},
        }
        file = Path.cwd() / f"a{number}.txt"
        if turn % 8 == 3:
            call.update(tool_name="Write", tool_input={"file_path": str(file), "content": name})
        elif turn % 8 == 7:
            call.update(tool_input={"command": f"./generate {name}"})
        if not send("pre", {**call, "hook_event_name": "PreToolUse"}, chance):
            continue
        if turn % 4 == 3:
            file.write_text(name)
        acknowledged.append((session, "call", name))
        listing = "\n".join(f"src/{name}/{n}.c" for n in range(chance.randrange(40)))
        if send(
            "post", {**call, "hook_event_name": "PostToolUse", "tool_response": listing}, chance
        ):
            acknowledged.append((session, "result", name))
            if call["tool_name"] == "Write":
                writes.append((session, name))
        if turn % 20 == 19:
            send("stop", {**common, "hook_event_name": "Stop"}, chance)
        time.sleep(chance.random() * agent_count / 200)


def verb(*words):
    done = subprocess.run(
        ["hooktally", *words], capture_output=True, text=True, timeout=HANG_SECONDS
    )
    counts[words[0]] += 1
    if done.returncode != 0:
        problems.append(
            f"{' '.join(words)} exited with {done.returncode}: {done.stdout[-600:]}{done.stderr}"
        )


def repeat(make_words):
    for turn in itertools.takewhile(lambda _: time.monotonic() < deadline, itertools.count()):
        time.sleep(min(seconds / 20, 3))
        verb(*make_words(turn))


def guarded(work, *arguments):
    try:
        work(*arguments)
    except Exception as failure:
        problems.append(repr(failure))


def check_ledgers():
    stored = collections.Counter()
    partial = set()
    for ledger in home.glob("sessions/*/ledger.jsonl"):
        for line in ledger.read_text().splitlines():
            record = json.loads(line)
            stored[record["session"], record["kind"], record.get("call")] += 1
            if record.get("keep") == "partial":
                partial.add(record["call"])
    counts["changes"] = sum(n for key, n in stored.items() if key[1] == "change")
    counts["kept in part"] = len(partial)
    problems.extend(
        f"no change record: {name}"
        for session, name in writes
        if (session, "change", name) not in stored and name not in partial
    )
    problems.extend(
        f"damaged: {copy}"
        for copy in home.glob("kept/copies/" + "[0-9a-f]" * 64)
        if hashlib.sha256(copy.read_bytes()).hexdigest() != copy.name
    )
    problems.extend(f"lost: {key}" for key in acknowledged if key not in stored)
    problems.extend(
        f"doubled: {key}" for key, n in stored.items() if n > 1 and key[1] in ("call", "result")
    )


def each_session(hook, event):
    for number in range(session_count):
        payload = {"session_id": f"s{number}", "cwd": os.getcwd(), "hook_event_name": event}
        subprocess.run([f"hooktally-{hook}"], input=json.dumps(payload).encode(), check=True)


each_session("session", "SessionStart")
each_session("stop", "Stop")
verb("anchor", str(anchor))
auditors = [
    lambda _: ["verify", "--anchor", str(anchor)],
    lambda _: ["anchor", str(anchor)],
    lambda _: ["export", "--output", str(Path.home() / "export.jsonl")],
    lambda turn: [
        "erase",
        f"s{turn % session_count}",
        "--record",
        str(2 + turn // session_count),
        "--yes",
    ],
]
threads = [threading.Thread(target=guarded, args=(agent, n)) for n in range(agent_count)]
threads += [threading.Thread(target=guarded, args=(repeat, words)) for words in auditors]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
each_session("session", "SessionEnd")
verb("verify", "--anchor", str(anchor))
check_ledgers()
print(
    f"{len(acknowledged)} acknowledged records;",
    ", ".join(f"{k} {n}" for k, n in sorted(counts.items())),
)
if problems or not counts["killed"] or not counts["changes"]:
    kinds = [f"{n} times: {text}" for text, n in collections.Counter(problems).most_common(10)]
    sys.exit("\n".join(kinds) or "no process was killed, or no change was recorded")
