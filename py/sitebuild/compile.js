// Runs compile_sources.py in Pyodide under Node, with this program's input and output. See bytecode.py.

import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { loadPyodide } from "pyodide";

const request = await text(process.stdin);
// Tracebacks keep their line numbers. The columns that they could underline would be a fifth of the download.
const pyodide = await loadPyodide({ env: { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" } });
try {
  pyodide.runPython(readFileSync(new URL("compile_sources.py", import.meta.url), "utf8"));
  process.stdout.write(pyodide.globals.get("compile_sources")(request));
} catch (error) {
  // Left uncaught, a syntax error would be buried under a megabyte of Pyodide's own source.
  console.error(error.message);
  process.exitCode = 1;
}
