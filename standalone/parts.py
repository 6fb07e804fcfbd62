"""Fetches the pinned parts with npm and pip, checks them against their hashes, and keeps them for the next build."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sweepkeeper.standalone.errors import BuildError

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Package:
    """One from npm."""

    name: str
    version: str
    sha256: str


PYODIDE = Package("pyodide", "314.0.7", "66b7949e5a0cba2250b586d7e368bf12fb482800748d182c4618254b685ffaa0")
ASSEMBLYSCRIPT = Package(
    "assemblyscript", "0.28.20", "26696c1bbb716bd85a0fbd38c7efbda186c83bc648ba4f78369d432081b4b1cb"
)
BINARYEN = Package(
    "binaryen", "131.0.0-nightly.20260721", "ed375d90d259924799147788d66ed70ce6e65454b69df577e09f2c4d17c00f6c"
)
LONG = Package("long", "5.3.2", "68033e466773df7d52c9e59341bb729d83716cd920c56460395724456d646b26")
JPEG = Package("@jsquash/jpeg", "1.6.0", "b546f01dce888337bf132c5113b78a91a8ad76c1fe54740b2632546dda3b41b8")

WHEELS = Path(__file__).with_name("wheels.txt")
_FOR_PYODIDE = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux2014_x86_64")


@dataclass(frozen=True)
class Parts:
    cache: Path
    say: Progress

    def files(self, package: Package, names: Iterable[str]) -> dict[str, bytes]:
        wanted = {f"package/{name}": name for name in names}
        with tarfile.open(self._archive(package), "r|gz") as archive:
            return {
                wanted[member.name]: file.read()
                for member in archive
                if member.name in wanted and (file := archive.extractfile(member))
            }

    def wheels(self) -> list[Path]:
        pinned = {line.rpartition(":")[2] for line in WHEELS.read_text().splitlines() if "--hash" in line}
        folder = self.cache / "wheels"

        def sound() -> list[Path]:
            return [path for path in sorted(folder.glob("*.whl")) if _sha256(path) in pinned]

        if len(sound()) < len(pinned):
            self.say(f"Fetching {len(pinned)} Python packages with pip")
            pip = [sys.executable, "-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"]
            flags = ["--require-hashes", "--only-binary=:all:", *_FOR_PYODIDE]
            run([*pip, *flags, "-r", str(WHEELS), "-d", str(folder)], "pip could not fetch the Python packages")
        return sound()

    def _archive(self, package: Package) -> Path:
        path, spec = self.cache / f"{package.sha256}.tgz", f"{package.name}@{package.version}"
        if path.exists() and _sha256(path) == package.sha256:
            return path
        self.say(f"Fetching {spec} with npm")
        with tempfile.TemporaryDirectory(dir=self.cache) as scratch:
            run([program("npm"), "pack", "--loglevel=error", spec], f"npm could not fetch {spec}", Path(scratch))
            (fetched,) = Path(scratch).glob("*.tgz")
            if _sha256(fetched) != package.sha256:
                raise BuildError(f"npm gave another {spec} than the one that is pinned, so it was not used.")
            return fetched.replace(path)


def program(name: str) -> str:
    # Some releases of Python 3.12 would find the shell script that lies beside npm.cmd, which Windows cannot run.
    endings = (".exe", ".cmd") if sys.platform == "win32" else ("",)
    if found := next(filter(None, (shutil.which(name + ending) for ending in endings)), None):
        return found
    raise BuildError(f"The build needs {name}, which is not on the PATH. Install Node.js 20 or later, with npm.")


def run(command: Sequence[str], failure: str, folder: Path | None = None) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise BuildError(f"{failure}. It said: {done.stderr.strip()[-600:]}")


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
