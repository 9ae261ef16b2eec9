// node compile.mjs WORK SCRIPT: runs a Python script under Pyodide, with the folder WORK at /site.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [work, script] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${work}/node_modules/pyodide/pyodide.mjs`));
// The columns that a traceback would underline only make the bytecode larger.
const pyodide = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
pyodide.mountNodeFS("/site", work);
try {
  pyodide.runPython(readFileSync(script, "utf8"));
} catch (error) {
  process.stderr.write(error.message);
  process.exitCode = 1;
}
