"""Writes the static site."""

import json
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from flask import Flask, render_template
from jinja2 import FileSystemLoader

from sweepkeeper.service.card_styles import FAMILIES
from sweepkeeper.standalone import bundles, compiler, notices, release
from sweepkeeper.standalone.bundles import HERE, TOP, Files
from sweepkeeper.standalone.errors import BuildError
from sweepkeeper.standalone.parts import JPEG, PYODIDE, Parts, Progress, program
from sweepkeeper.web.http.context import context
from sweepkeeper.web.i18n.language import LANGUAGES
from sweepkeeper.web.present.cards import sprite_url
from sweepkeeper.web.settings import Settings

TEMPLATES = FileSystemLoader([TOP / "templates/standalone", TOP / "templates"])
"""Those in `templates/standalone/` take the place of any of the same name."""

_PYODIDE_FILES = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_JPEG_FILES = tuple(f"codec/{way}/mozjpeg_{way}.{kind}" for way in ("dec", "enc") for kind in ("js", "wasm"))


def build(folder: Path, cache: Path, create_app: Callable[[Settings], Flask], say: Progress) -> None:
    _check(folder)
    program("node")
    cache.mkdir(parents=True, exist_ok=True)
    parts = Parts(cache, say)
    pyodide = parts.files(PYODIDE, [*_PYODIDE_FILES, "python_stdlib.zip"])
    _check_for_iphones(pyodide)
    pixels = {f"reader/{Path(name).name}": data for name, data in parts.files(JPEG, _JPEG_FILES).items()}
    pixels["reader/kernels.wasm"] = compiler.kernels(parts)
    reader = {"reader/weights.tar": bundles.weights(), "reader/sample.jpg": (HERE / "sample.jpg").read_bytes()}
    with tempfile.TemporaryDirectory() as runtime, _phone_app(create_app) as app:
        bundles.write(Path(runtime), pyodide)
        python = bundles.libraries(parts, Path(runtime)) | {name: pyodide[name] for name in _PYODIDE_FILES}
        say("Compiling the app")
        python["app.tar"] = bundles.app(app.jinja_env, Path(runtime))
        python = {f"python/{name}": data for name, data in python.items()} | pixels
        sprites = _sprites(app)
        plain = _plain_files() | {"licences.txt": notices.licences(parts)}
        version = release.version_of({**plain, **python, **sprites, **reader, "index.html": _shell(app, "")})
        plain["index.html"] = _shell(app, version)
    say("Compressing")
    service_worker = {"service-worker.js": plain.pop("browser/service-worker.js"), ".nojekyll": b""}
    files = service_worker | plain | release.published(version, {"app": plain | python | sprites, "reader": reader})
    bundles.write(folder, files)  # release.json comes last, so a folder that is being served never lists what it lacks
    for piece in (folder / "pieces").iterdir():
        if f"pieces/{piece.name}" not in files:
            piece.unlink()
    say(f"Wrote version {version} to {folder}: {sum(map(len, files.values())) / 1e6:.1f} MB.")


def _check(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise BuildError(f"{folder} is a file, not a folder.")
    visible = [path.name for path in folder.glob("[!.]*")]
    if visible and "service-worker.js" not in visible:
        raise BuildError(
            f"{folder} holds other files. Name a new folder, an empty one, or one that this command wrote."
        )


def _check_for_iphones(pyodide: Files) -> None:
    """Two of Pyodide's scripts use wasm-GC, which has crashed tabs on iOS. Not every release avoids it there."""
    if not all(b"iPhone" in pyodide[name] for name in ("pyodide.mjs", "pyodide.asm.mjs")):
        raise BuildError(f"Pyodide {PYODIDE.version} would use wasm-GC on iPhones. Pin a release that does not.")


@contextmanager
def _phone_app(create_app: Callable[[Settings], Flask]) -> Iterator[Flask]:
    """The app, for its templates and drawings."""
    with tempfile.TemporaryDirectory() as scratch:
        app = create_app(Settings(database=f"sqlite:///{scratch}/unused.db", joinable=False))
        app.jinja_env.loader = TEMPLATES
        with closing(context(app).store):
            yield app


def _plain_files() -> Files:
    """What a first visit needs, before there is a service worker to put pieces together."""
    static = TOP / "static"
    files = {f"app/static/{path.relative_to(static).as_posix()}": path for path in static.rglob("*") if path.is_file()}
    files |= {f"browser/{path.name}": path for path in (HERE / "browser").iterdir()}
    manifest = json.loads((static / "manifest.json").read_bytes()) | {"start_url": "./", "scope": "./"}
    manifest["icons"] = [icon | {"src": f"app/static/{icon['src']}"} for icon in manifest["icons"]]
    return {name: path.read_bytes() for name, path in files.items()} | {"manifest.json": json.dumps(manifest).encode()}


def _sprites(app: Flask) -> Files:
    """By their addresses. Drawn on the phone, they would hold up its first page."""
    addresses = set()
    for code in LANGUAGES:
        with app.test_request_context(query_string={"lang": code}):
            addresses |= set(map(sprite_url, FAMILIES))
    return {f"app{address}": app.test_client().get(address).data for address in sorted(addresses)}


def _shell(app: Flask, version: str) -> bytes:
    """One page for every language, since a static host cannot choose."""
    spoken = {}
    for code in LANGUAGES:
        with app.test_request_context(query_string={"lang": code}):
            spoken[code] = render_template("shell_words.html")
    with app.test_request_context():
        return render_template("shell.html", version=version, spoken=spoken).encode()
