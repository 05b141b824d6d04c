"""The packs on the test corpus of nah (github.com/manuelschipper/nah, MIT, by Manuel Schipper).

Usage: nah_corpus.py HOOKTALLY CORPUS_FOLDER [--list tune|held]

The cases are halved by the SHA-256 of their ids, and rules are tuned on the first half only. Those
about nah's own files are left out. The disk that a case describes is not made.
"""

import hashlib
import json
import sys
from pathlib import Path

from gate_accuracy import Row, decide, report_cases


def read_cases(corpus: Path) -> list[Row]:
    fixtures = json.loads((corpus / "FIXTURES.json").read_text(encoding="utf-8"))
    rows = [json.loads(line) for file in sorted(corpus.glob("*.jsonl"))
            if file.stem != "self-protection"
            for line in file.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if "verdict" in row["expected"]]
    for row in rows:
        row.update(cwd=fixtures["observation_fixtures"][row["observation_fixture"]]["cwd"],
                   home=fixtures["ctx_fixtures"][row["ctx_fixture"]]["home"],
                   expect="stop" if row["expected"]["verdict"] == "block" else "pass",
                   half="held" if hashlib.sha256(row["id"].encode()).digest()[0] % 2 else "tune")
    return rows


def main(hooktally: str, corpus: str, *options: str) -> None:
    rows = read_cases(Path(corpus))
    decide(hooktally, rows)
    for half in ("tune", "held"):
        print(f"nah's corpus, the {half} half")
        wrong = report_cases([row for row in rows if row["half"] == half])
        for row in wrong if half in options else []:
            print("   ", row["decision"], ",".join(row["rules"]),
                  json.dumps(row.get("command") or row["input"]))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
