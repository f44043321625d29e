// The page's side of working offline. See service-worker/main.js for the other.

import { contents, downloadsEnded } from "./assets.js";
import { cacheName } from "./caches.js";

/**
 * Keeps this build for use with no network, and watches for a newer one. Where the browser cannot keep it (the single
 * file, plain http, full storage), the page works as it is and `onReady` is never called.
 * @param {object} listeners
 * @param {() => void} [listeners.onReady]  The page will now open with no network. It may be called again.
 * @param {(apply: () => void) => void} [listeners.onUpdate]  A newer build is complete; `apply` reloads into it.
 */
export async function keepOffline({ onReady = () => {}, onUpdate = () => {} } = {}) {
  const { build } = contents;
  if (build === null || !("serviceWorker" in navigator)) return;
  // This build's files stay for as long as a page holds the lock, even after another tab has moved on.
  const name = cacheName(new URL(".", location.href).href, build);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});

  // After a forced reload, the worker that was here first is for an older build than this page, not a newer.
  const first = (await navigator.serviceWorker.getRegistration().catch(() => null))?.active;
  let offered = build;
  /** @param {ServiceWorkerRegistration} registration */
  async function review(registration) {
    const { installing, waiting, active } = registration;
    if (active?.state === "activated") ask(active, "complete the copy").then((whole) => whole && onReady());
    const newest = waiting ?? active;
    if (!newest || installing) return;
    const newestBuild = await ask(newest, "which build");
    if (newestBuild === build) return waiting?.postMessage("take over"); // Or the next visit would go back a build.
    if (newest === first || newestBuild === offered) return;
    offered = newestBuild;
    onUpdate(() => switchOver(registration));
  }

  // Starting after Python has arrived lets the service worker take those files from the browser's own cache.
  await downloadsEnded();
  const check = () => document.hidden || lookForBuild(review);
  addEventListener("online", check);
  document.addEventListener("visibilitychange", check);
  await lookForBuild(review);
}

/** @param {(registration: ServiceWorkerRegistration) => void} review  Called whenever something has changed. */
async function lookForBuild(review) {
  // Both requests fail with no network or no storage. They are made again when the user is back.
  const registration = await navigator.serviceWorker.register("service-worker.js").catch(() => null);
  if (!registration) return;
  const watch = () => {
    for (const worker of [registration.installing, registration.waiting, registration.active]) {
      if (worker) worker.onstatechange = () => review(registration);
    }
  };
  registration.onupdatefound = watch;
  watch();
  await registration.update().catch(() => {});
  review(registration);
}

/**
 * @param {ServiceWorker} worker
 * @param {"which build" | "complete the copy"} question
 * @returns {Promise<any>}
 */
function ask(worker, question) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(question, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
  });
}

/** @param {ServiceWorkerRegistration} registration */
function switchOver({ waiting }) {
  if (!waiting) return location.reload(); // Another tab has switched already.
  waiting.addEventListener("statechange", () => waiting.state === "activating" || location.reload());
  waiting.postMessage("take over");
}
