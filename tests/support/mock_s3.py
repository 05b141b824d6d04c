"""Runs a command against a store that is as strict about a put's headers as Amazon's is, and that
answers the first put with a conflict. Prints the status of each put."""

import base64
import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

statuses = []


class Store(BaseHTTPRequestHandler):
    def do_PUT(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        wanted = {
            "If-None-Match": "*",
            "Content-MD5": base64.b64encode(hashlib.md5(body).digest()).decode(),
            "x-amz-content-sha256": hashlib.sha256(body).hexdigest(),
            "x-amz-security-token": "token",
        }
        sound = all(self.headers[name] == value for name, value in wanted.items())
        sound = sound and "/eu-west-1/s3/aws4_request" in self.headers["Authorization"]
        statuses.append(400 if not sound else 200 if statuses else 409)
        self.send_response(statuses[-1])
        self.end_headers()

    def log_message(self, *_):
        pass


server = HTTPServer(("127.0.0.1", 0), Store)
threading.Thread(target=server.serve_forever, daemon=True).start()
settings = {
    "AWS_ENDPOINT_URL": f"http://127.0.0.1:{server.server_port}",
    "AWS_REGION": "eu-west-1",
    "AWS_ACCESS_KEY_ID": "id",
    "AWS_SECRET_ACCESS_KEY": "secret",
    "AWS_SESSION_TOKEN": "token",
}
subprocess.run(sys.argv[1:], env=os.environ | settings, check=True, stdout=subprocess.DEVNULL)
print(*statuses)
