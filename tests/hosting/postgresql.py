"""A PostgreSQL server of our own, on loopback, from Debian's package.

python -m sweepkeeper.tests.hosting.postgresql COMMAND…   runs it with $TEST_POSTGRESQL naming that server
"""

import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from sweepkeeper.tests.serving import free_port

OWNER = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root


@dataclass
class Cluster:
    folder: str
    port: int
    settings: str

    @property
    def url(self):
        return f"postgresql://keeper@127.0.0.1:{self.port}/postgres"

    def run(self, program, *words, check=True):
        path = max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=program)
        words = [path, "--pgdata", f"{self.folder}/data", *words]
        subprocess.run(words, user=OWNER, cwd=self.folder, stdout=subprocess.DEVNULL, check=check)

    def start(self):
        listening = f"-h 127.0.0.1 -p {self.port} -k {self.folder} {self.settings}"
        self.run("pg_ctl", "start", "--wait", "--log", f"{self.folder}/log", "--options", listening)

    def crash(self):
        self.run("pg_ctl", "stop", "--mode", "immediate", check=False)


@contextmanager
def postgresql(settings="", encoding="UTF8"):
    with tempfile.TemporaryDirectory() as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        cluster = Cluster(folder, free_port(), settings)
        cluster.run("initdb", "--username", "keeper", "--auth", "trust", "--no-sync", "-E", encoding, "--no-locale")
        cluster.start()
        try:
            yield cluster
        finally:
            cluster.crash()


if __name__ == "__main__":
    with postgresql("-c fsync=off") as started:  # each test makes a database, and would wait for the disk
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_POSTGRESQL": started.url}))
