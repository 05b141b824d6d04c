"""mock_witness.py FOLDER: a timestamp authority and some S3 stores, on loopback.

POST /tsa is answered by `openssl ts` with FOLDER's tsa.cnf. /replay repeats its last reply, and
/refuse has it turn the request down. The first part of any other path is a bucket:

    r2      lists no versions, two objects a page
    b2      has no create-only put
    far     is in eu-north-1
    others  have neither fault

The port goes to FOLDER/port, and each put's key id and session token to FOLDER/puts."""

import re
import subprocess
import sys
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

folder = Path(sys.argv[1])
objects = {}


def entries(element, names):
    return "".join(
        f"<{element}><Key>{name.split('/', 2)[2]}</Key>"
        f"<LastModified>{objects[name][1]}</LastModified></{element}>"
        for name in names
    )


class Witness(BaseHTTPRequestHandler):
    def answer(self, status, body=b"", headers=()):
        self.send_response(status)
        for header in [*headers, ("Content-Length", len(body))]:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def body(self):
        return self.rfile.read(int(self.headers["Content-Length"]))

    def do_POST(self):
        (folder / "query").write_bytes(self.body())
        if self.headers["Content-Type"] != "application/timestamp-query":
            return self.answer(415)
        if self.path != "/replay":
            section = "picky" if self.path == "/refuse" else "plain"
            command = f"openssl ts -reply -config tsa.cnf -section {section} -queryfile query"
            reply = subprocess.run(command.split(), cwd=folder, capture_output=True, check=True)
            (folder / "reply").write_bytes(reply.stdout)
        self.answer(200, (folder / "reply").read_bytes())

    def do_PUT(self):
        body = self.body()
        signature = self.headers["Authorization"]
        key, region = re.findall(r"Credential=(.*?)/\d+/(.*?)/", signature)[0]
        if self.path.startswith("/far/") and region != "eu-north-1":
            return self.answer(301, headers=[("x-amz-bucket-region", "eu-north-1")])
        if self.headers["If-None-Match"] and self.path.startswith("/b2/"):
            return self.answer(501, b"<Error><Code>NotImplemented</Code></Error>")
        if self.headers["If-None-Match"] and self.path in objects:
            return self.answer(412)
        with open(folder / "puts", "a") as puts:
            print(key, self.headers["x-amz-security-token"], file=puts)
        objects[self.path] = body, datetime.now(timezone.utc).isoformat(timespec="milliseconds")
        self.answer(200)

    def do_GET(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query, True).items()}
        if "prefix" not in query:
            return self.answer(200, objects[url.path][0])
        names = sorted(name for name in objects if name.startswith(url.path + query["prefix"]))
        if url.path != "/r2/":
            page = f"<ListVersionsResult>{entries('Version', names)}</ListVersionsResult>"
        elif "versions" in query:
            return self.answer(501, b"<Error><Code>NotImplemented</Code></Error>")
        else:
            start = int(query.get("continuation-token", 0))
            end = start + 2
            page = (
                f"<ListBucketResult>{entries('Contents', names[start:end])}"
                f"<IsTruncated>{str(end < len(names)).lower()}</IsTruncated>"
                f"<NextContinuationToken>{end}</NextContinuationToken></ListBucketResult>"
            )
        self.answer(200, page.encode())

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", 0), Witness)
(folder / "port").write_text(str(server.server_port))
server.serve_forever()
