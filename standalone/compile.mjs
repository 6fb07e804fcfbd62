// node compile.mjs PYODIDE FOLDER LEVEL: writes bytecode beside the Python files in FOLDER.
// Only Pyodide's own Python can make bytecode for it.

import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [runtime, root, level] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(runtime, "pyodide.mjs")));
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } }); // columns for tracebacks are a tenth of the bytecode
pyodide.mountNodeFS("/sources", root);
pyodide.runPython(`
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for path in sorted(Path("/sources").rglob("*.py")):
    name = str(path.relative_to("/sources"))
    level = 0 if name.startswith(("_pyodide/", "pyodide/")) else ${Number(level)}  # Pyodide reads its docstrings
    compile(path, f"{path}c", name, True, level, PycInvalidationMode.UNCHECKED_HASH)
`);
