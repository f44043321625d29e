// What Pyodide must find when it is first evaluated, so this is imported before it.

import { FILES_ADDRESS, readFile } from "./files.js";

Object.assign(self, {
  // Pyodide refuses classic workers because it could not load its parts in one, but they are all in this script.
  importScripts: undefined,
  // The worker has no use for a network: Pyodide's requests are answered from what the page sent.
  async fetch(/** @type {string | URL} */ address) {
    if (!String(address).startsWith(FILES_ADDRESS)) throw new TypeError("Python has no network here.");
    const bytes = await readFile(String(address).slice(FILES_ADDRESS.length));
    // Only the WebAssembly's reader looks at the type.
    return new Response(bytes, { headers: { "Content-Type": "application/wasm" } });
  },
});
