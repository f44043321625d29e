// From the page's files to a Python that has imported the bridge.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { gunzip } from "../gunzip.js";
import { FILES_ADDRESS, readFile } from "./files.js";

/** @import { PyodideAPI } from "pyodide" */
/** @import { Bytes } from "../messages.js" */

/** @param {string[]} names  The files that the page is sending. */
export async function startPyodide(names) {
  const starting = loadPyodide({
    indexURL: FILES_ADDRESS,
    packageBaseUrl: FILES_ADDRESS,
    lockFileContents: JSON.stringify({ info, packages: {} }),
    createPyodideModule,
  });
  const wheel = names.find((name) => name.endsWith(".whl")) ?? "";
  const [pyodide, numpy, micropip, ours] = await Promise.all([
    starting,
    readFile("numpy.zip"),
    readFile("micropip.zip"),
    readFile(wheel),
  ]);
  // Unlike loadPackage, this leaves each of NumPy's compiled parts unloaded until it is imported.
  const extractDir = pyodide.runPython("__import__('site').getsitepackages()[0]");
  for (const archive of [numpy, micropip]) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.pyimport("micropip");
  await installWheel(pyodide, wheel, ours);
  pyodide.pyimport("numpy");
  pyodide.pyimport("pastetree.bridge").destroy();
  return pyodide;
}

/** @type {Set<string>} */
const installed = new Set();

/**
 * Installs an on-demand wheel, once however many calls ask for it.
 * @param {PyodideAPI} pyodide
 * @param {string} name
 * @param {Bytes} gzipped
 */
export async function install(pyodide, name, gzipped) {
  if (installed.has(name)) return;
  installed.add(name);
  await installWheel(pyodide, name, await gunzip(gzipped));
}

/**
 * @param {PyodideAPI} pyodide
 * @param {string} name
 * @param {Bytes} bytes
 */
async function installWheel(pyodide, name, bytes) {
  const path = `/tmp/${name}`;
  pyodide.FS.writeFile(path, bytes);
  await pyodide.pyimport("micropip").install.callKwargs(`emfs:${path}`, { deps: false });
  pyodide.FS.unlink(path);
}
