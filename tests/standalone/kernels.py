"""The kernels under Node.js, in place of the module `browser` that a phone's Python has."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from platformdirs import user_cache_path

from sweepkeeper.standalone import compiler
from sweepkeeper.standalone.bundles import HERE
from sweepkeeper.standalone.parts import Parts, program


class _Kernels:
    def __init__(self, node):
        self._node = node
        self.firstFree = int(node.stdout.readline())
        self.exports = self

    def _send(self, name, *numbers, data=b""):
        words = json.dumps([name, *(json.dumps(float(number)) for number in numbers)]).encode()
        self._node.stdin.write(len(words).to_bytes(4, "little") + words + data)
        self._node.stdin.flush()

    def _call(self, name, *numbers):
        self._send(name, *numbers)
        return json.loads(self._node.stdout.readline())

    def __getattr__(self, name):
        return partial(self._call, name)

    def write(self, address, array):
        assert array.flags.c_contiguous
        self._send("write", address, array.nbytes, data=array.tobytes())

    def read(self, address, array):
        self._send("read", address, array.nbytes)
        assert self._node.stdout.readinto(array) == array.nbytes


@contextmanager
def running_kernels(scratch):
    """Within this, `standalone.reader` and the stand-ins can be imported."""
    cache = user_cache_path("sweepkeeper", appauthor=False, ensure_exists=True)
    (scratch / "kernels.wasm").write_bytes(compiler.kernels(Parts(cache, print)))
    (scratch / "package.json").write_text('{"type": "module"}')
    shutil.copytree(HERE / "browser", scratch / "browser")
    shutil.copy(Path(__file__).with_suffix(".mjs"), scratch)
    command = [program("node"), "kernels.mjs", "kernels.wasm"]
    with subprocess.Popen(command, cwd=scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as node:
        sys.modules["browser"] = SimpleNamespace(kernels=_Kernels(node))
        try:
            yield
        finally:
            for name in [name for name in sys.modules if name == "browser" or ".standalone.reader." in name]:
                del sys.modules[name]
