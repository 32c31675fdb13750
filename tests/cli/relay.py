"""Stands between a client and the server on loopback, to watch or to spoil what passes."""

import http.server
import threading
from dataclasses import dataclass

from server import checksum


@dataclass
class Request:
    method: str
    target: str
    headers: dict
    body: bytes


def with_body(answer, body):
    """As a dishonest server would send it, with a checksum that matches."""
    answer.body = body
    del answer.headers["Gapless-CRC32"]
    answer.headers["Gapless-CRC32"] = checksum(body)["Gapless-CRC32"]
    return answer


class Relay:
    """`meddle(request, forward)` returns the answer, or None to hang up. `forward()` asks the
    server. Of an answer with `cut_at`, only so many bytes of the body are sent."""

    def __init__(self, server, meddle=lambda request, forward: forward()):
        requests = self.requests = []

        class Handler(http.server.BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def pass_on(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                request = Request(self.command, self.path, dict(self.headers), body)
                request.headers.pop("Expect", None)
                requests.append(request)
                answer = meddle(
                    request,
                    lambda: server.request(
                        request.method, request.target, request.body, request.headers
                    ),
                )
                self.close_connection = True
                if answer is None:
                    return
                self.send_response(answer.status)
                self.send_header("Connection", "close")
                self.send_header("Content-Length", str(len(answer.body)))
                if "Gapless-CRC32" in answer.headers:
                    self.send_header("Gapless-CRC32", answer.headers["Gapless-CRC32"])
                self.end_headers()
                self.wfile.write(answer.body[: getattr(answer, "cut_at", None)])

            do_GET = do_POST = do_PUT = do_DELETE = pass_on

            def log_message(self, *_):
                pass

        self.listener = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.listener.server_port}"

    def __enter__(self):
        threading.Thread(target=self.listener.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.listener.shutdown()
        self.listener.server_close()
