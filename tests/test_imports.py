"""Imports run one way: app, cli, standalone, web, service, then vision or store, then scorer."""

import ast
import subprocess
import sys
import tempfile
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

TOP = Path(__file__).parent.parent
MAY_IMPORT = {
    "scorer": {"scorer"},
    "store": {"store", "scorer"},
    "vision": {"vision", "scorer"},
    "service": {"service", "vision", "store", "scorer"},
    "web": {"web", "service", "vision", "store", "scorer"},
    "standalone": {"standalone", "web", "service", "vision", "store", "scorer"},
    "cli": {"cli", "standalone", "web", "service", "vision", "store", "scorer"},
}


def imports_of(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module or ''}.{alias.name}" for alias in node.names)


def imports_in(folder):
    found = {(path, name) for path in (TOP / folder).rglob("*.py") for name in imports_of(path.read_bytes())}
    assert found
    return sorted((str(path.relative_to(TOP)), name.split(".")) for path, name in found)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_layer_imports_only_the_layers_below_it(folder):
    upward = [
        (path, name)
        for path, name in imports_in(folder)
        if name[0] in ("", *MAY_IMPORT) or (name[0] == "sweepkeeper" and name[1] not in MAY_IMPORT[folder])
    ]
    assert upward == []


def test_the_scorer_needs_nothing_but_python():
    assert {name[0] for _, name in imports_in("scorer")} <= {"sweepkeeper", *sys.stdlib_module_names}


@pytest.mark.parametrize("folder", ["service", "store", "vision"])
def test_only_the_web_layer_knows_flask(folder):
    assert not {name[0] for _, name in imports_in(folder)} & {"flask", "werkzeug", "jinja2"}


def test_scoring_a_round_does_not_load_the_reader():
    script = "import sys, sweepkeeper.app as app; app.main(sys.argv[1:]); sys.exit('cv2' in sys.modules)"
    scoring = ["score", "--game", "scopa", "--pile", "7D", "--pile", "rest"]
    done = subprocess.run([sys.executable, "-P", "-c", script, *scoring], capture_output=True, text=True)
    assert (done.returncode, "Points" in done.stdout) == (0, True)


def test_no_modules_import_each_other_in_a_circle():
    needs = {}
    for path, name in (found for folder in MAY_IMPORT for found in imports_in(folder)):
        modules = (Path(*name[1:length]).with_suffix(".py") for length in range(2, len(name) + 1))
        needs.setdefault(Path(path), set()).update(module for module in modules if (TOP / module).exists())
    assert Path("scorer/cards.py") in needs[Path("web/pages/matches.py")]
    TopologicalSorter(needs).prepare()


def test_reasoning_over_the_deck_and_wording_a_fault_need_no_opencv():
    script = (
        "import sys, sweepkeeper.vision.inference.resolve, sweepkeeper.app as app\n"
        "app = app.create_app(app.Settings(sys.argv[1]))\n"
        "app.add_url_rule('/fault', view_func=lambda: 1 / 0)\n"
        "print(app.test_client().get('/fault').status_code, 'cv2' in sys.modules)"
    )
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run([sys.executable, "-P", "-c", script, f"sqlite:///{folder}/a.db"], capture_output=True)
    assert done.stdout.split() == [b"500", b"False"]


def test_every_folder_of_source_ships_as_a_package():
    listed = tomllib.loads((TOP / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    folders = {path.parent.relative_to(TOP) for folder in MAY_IMPORT for path in (TOP / folder).rglob("*.py")}
    shipped = {".".join(("sweepkeeper", *folder.parts)) for folder in folders if "training" not in folder.parts}
    assert set(listed) == {"sweepkeeper", *shipped}


def test_the_command_loads_neither_the_pages_nor_the_store_in_order_to_read():
    script = "import sys, sweepkeeper.app as app; app.main(['read', 'missing.jpg']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-P", "-c", script], capture_output=True, text=True)
    assert "missing.jpg" in done.stderr
    assert not {"flask", "sqlalchemy", "marshmallow"} & set(done.stdout.split())
