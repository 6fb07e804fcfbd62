"""Compiles the kernels to WebAssembly."""

import hashlib
import tempfile
from pathlib import Path

from sweepkeeper.standalone.bundles import HERE, write
from sweepkeeper.standalone.parts import ASSEMBLYSCRIPT, BINARYEN, LONG, Parts, program, run

_COMPILER = {
    ASSEMBLYSCRIPT: ("package.json", "bin/asc.js", "dist/asc.js", "dist/assemblyscript.js"),
    BINARYEN: ("package.json", "index.js"),
    LONG: ("package.json", "index.js"),
}
_MOST_PAGES = 4096  # 256 MB. A phone may refuse a memory that could grow to gigabytes, however little of it is used
_FLAGS = ("-O3", "--noAssert", "--runtime=stub", "--enable=simd", f"--maximumMemory={_MOST_PAGES}")


def kernels(parts: Parts) -> bytes:
    """They change seldom, so they are cached."""
    sources = {path.name: path.read_bytes() for path in sorted((HERE / "kernels").iterdir())}
    built = parts.cache / f"kernels-{hashlib.sha256(repr((sources, _COMPILER, _FLAGS)).encode()).hexdigest()[:16]}.wasm"
    if not built.exists():
        with tempfile.TemporaryDirectory(dir=parts.cache) as scratch:
            folder = Path(scratch)
            write(folder, sources)
            for package, names in _COMPILER.items():
                write(folder / "node_modules" / package.name, parts.files(package, names))
            parts.say("Compiling the reader's kernels, once")
            command = [program("node"), "node_modules/assemblyscript/bin/asc.js", "index.ts", "-o", "built.wasm"]
            run([*command, *_FLAGS], "Node.js could not run AssemblyScript, which needs version 20 or later", folder)
            (folder / "built.wasm").replace(built)
    return built.read_bytes()
