// Runs a Python file in Pyodide, with the current folder as /work.
const { readFileSync } = require("node:fs");
const { pathToFileURL } = require("node:url");

globalThis.require = require; // Or Pyodide would look for a WebSocket package, which it does not need here.

import(pathToFileURL("runtime/pyodide.mjs"))
  .then(async ({ loadPyodide }) => {
    // Bytecode with line numbers but no column numbers is much smaller.
    const python = await loadPyodide({ env: { PYTHONNODEBUGRANGES: "1" } });
    python.mountNodeFS("/work", process.cwd());
    python.runPython(readFileSync(process.argv[2], "utf8"));
  })
  .catch((error) => {
    console.error(error.message.trim());
    process.exit(1);
  });
