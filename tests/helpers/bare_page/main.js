// Leaves the runtime where tests can reach it. Python takes seconds to start, so it waits until it is first used.

import * as assets from "../../../web/runtime/assets.js";
import { keepOffline } from "../../../web/runtime/offline.js";
import { startPython } from "../../../web/runtime/python.js";

const heard = { loading: [], restarts: [], offline: false, updates: [] };
let started;
function python() {
  started ??= startPython({
    onLoading: (share, words) => heard.loading.push([share, words]),
    onRestart: (reason) => heard.restarts.push(reason),
  });
  return started;
}
keepOffline({
  onReady: () => Object.assign(heard, { offline: true }),
  onUpdate: (apply) => heard.updates.push(apply),
});

/** Runs Python source through bridge.py, and gives its result or what went wrong. */
function run(source, options) {
  return python()
    .call("run", { source }, options)
    .then(
      (result) => ({ result }),
      ({ kind, message }) => ({ kind, message }),
    );
}

Object.assign(window, { assets, heard, run });
Object.defineProperty(window, "python", { get: python });
