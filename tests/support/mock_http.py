"""A server on loopback that answers POST requests from a script.

    mock_http.py SCRIPT LOG PORT_FILE

SCRIPT is a JSON list of replies, read anew for each request; the n-th line of LOG gets the n-th,
and the last one repeats. A reply has "status" (200), "headers" and "body" (text or JSON), or
    "drop": true     the connection is closed with no answer
    "hang": true     no answer ever comes
    "gather": N      it waits until LOG has N requests
    "over": [N, R]   reply R stands in if the request has more than N bytes
LOG gets one line a request: {"path", "headers", "body", "time", "status"}.
"""
import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

SCRIPT, LOG, PORT_FILE = sys.argv[1:]
arrival = threading.Condition()


def requests_so_far():
    with open(LOG) as log:
        return sum(1 for _ in log)


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def take_reply(self, data):
        with open(SCRIPT) as script:
            replies = json.load(script)
        reply = replies[min(requests_so_far(), len(replies) - 1)]
        if "over" in reply and len(data) > reply["over"][0]:
            reply = reply["over"][1]
        answers = not reply.get("drop") and not reply.get("hang")
        entry = {"path": self.path, "body": json.loads(data), "time": time.time(),
                 "headers": {name.lower(): value for name, value in self.headers.items()},
                 "status": reply.get("status", 200) if answers else 0}
        with open(LOG, "a") as log:
            print(json.dumps(entry), file=log)
        return reply, entry["status"]

    def do_POST(self):
        data = self.rfile.read(int(self.headers["Content-Length"]))
        with arrival:
            reply, status = self.take_reply(data)
            arrival.notify_all()
            arrival.wait_for(lambda: requests_so_far() >= reply.get("gather", 0)
                             and not reply.get("hang"))
        if not status:
            return
        body = reply.get("body", {})
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for name, value in {**reply.get("headers", {}), "Content-Length": len(data)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)


server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
with open(PORT_FILE, "w") as port_file:
    print(server.server_port, file=port_file)
server.serve_forever()
