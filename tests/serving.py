"""Real servers on loopback, for the tests and benchmarks that need a socket or a process."""

import http.client
import json
import re
import socket
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass

COMMAND = (sys.executable, "-P", "-c", "from sweepkeeper.app import main; raise SystemExit(main())")


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


def send(connection, method, path, body=None, headers=None):
    with closing(connection):
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, path, data, headers or {})
        reply = connection.getresponse()
        return Answer(reply.status, reply.headers, reply.read())


def multipart(data, field="photo", **others):
    """The body and headers that upload a file."""
    part = "--edge-of-part\r\nContent-Disposition: form-data; name="
    texts = "".join(f'{part}"{name}"\r\n\r\n{value}\r\n' for name, value in others.items())
    head = f'{texts}{part}"{field}"; filename="file"\r\n\r\n'.encode()
    return head + data + b"\r\n--edge-of-part--\r\n", {"Content-Type": "multipart/form-data; boundary=edge-of-part"}


@dataclass
class Server:
    process: subprocess.Popen
    port: int

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def send(self, method, path, body=None, headers=None):
        return send(http.client.HTTPConnection("127.0.0.1", self.port, timeout=120), method, path, body, headers)

    @contextmanager
    def full_disk(self):
        """The kernel refuses the server's every write to a file. Linux only."""
        import resource

        usual = resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
        yield
        resource.prlimit(self.process.pid, resource.RLIMIT_FSIZE, usual)

    def api(self, method, path, body=None, headers=None):
        return self.send(method, f"/api/v1{path}", body, headers)


@contextmanager
def serving(database, *flags, command=COMMAND, **process_options):
    """Serves on a free port, with no rate limits unless flags are given. Waits until the address is printed."""
    words = [*command, "serve", "--host", "127.0.0.1", "--port", "0", "--database", database]
    words += flags or ("--no-rate-limits", "--quiet")
    with subprocess.Popen(words, stdout=subprocess.PIPE, **process_options) as process:
        try:
            announced = re.search(rb":(\d+)/", process.stdout.readline())
            assert announced, "the server did not start"
            yield Server(process, int(announced[1]))
        finally:
            process.kill()


def free_port():
    """For programs that cannot pick their own."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def reserved_port():
    """For a server that stops and starts again. Meanwhile connections are refused, and Linux gives nobody the port."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]
