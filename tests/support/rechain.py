"""Recomputes chains from docs/ledger.md alone, as an attacker with the files would."""

import hashlib
import json
import re
import sys
from pathlib import Path


def digest(text):
    return hashlib.sha256(text.encode()).hexdigest()


def reseal(head, home):
    """The seal as it would be for the ledger as it is now; None if that is gone or too short."""
    seal = json.loads(head + "}")
    if seal["kind"] != "seal":
        return head
    for ledger in home.glob("sessions/*/ledger.jsonl"):
        records = [json.loads(line) for line in ledger.read_text().splitlines()]
        if digest(records[0]["session"]) == seal["session_sha256"] and seal["count"] <= len(
            records
        ):
            return head.replace(seal["last"], records[seal["count"] - 1]["hash"])
    return None


for path in map(Path, sys.argv[1:]):
    prev, lines = "0" * 64, []
    for line in path.read_text().splitlines():
        head, rest = line.split(',"hash":"', 1)
        head = reseal(head, path.parent) if path.name == "seals.jsonl" else head
        if head is None:
            continue
        head = re.sub(r'"seq":\d+', f'"seq":{len(lines) + 1}', head)
        head = re.sub(r'"prev":"\w+"', f'"prev":"{prev}"', head)
        if body := rest[64:-1].partition('","body":')[2]:
            head = re.sub(r'"body_sha256":"\w+"', f'"body_sha256":"{digest(body)}"', head)
        prev = digest(head)
        lines.append(f'{head},"hash":"{prev}{rest[64:]}\n')
    path.write_text("".join(lines))
