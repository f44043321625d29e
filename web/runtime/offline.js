// The page's side of working offline. See service-worker/main.js for the other.

import { contents, downloadsEnded } from "./assets.js";
import { cacheName } from "./caches.js";

/**
 * Keeps this build for use with no network, and watches for a newer one. Where the browser cannot keep it (the single
 * file, plain http, full storage), the page works as it is and `onReady` is never called.
 * @param {object} listeners
 * @param {() => void} [listeners.onReady]  The page will now open with no network.
 * @param {(apply: () => void) => void} [listeners.onUpdate]  A newer build is complete; `apply` reloads into it.
 */
export async function keepOffline({ onReady = () => {}, onUpdate = () => {} } = {}) {
  const { build } = contents;
  if (build === null || !("serviceWorker" in navigator)) return;
  // This build's files stay for as long as a page holds the lock, even after another tab has moved on.
  const name = cacheName(new URL(".", location.href).href, build);
  navigator.locks.request(name, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});

  let ready = false;
  let offered = build;
  /** @param {ServiceWorkerRegistration} registration */
  async function review(registration) {
    if (registration.active?.state === "activated" && !ready) {
      ready = true;
      onReady();
    }
    const newest = registration.waiting ?? registration.active;
    if (!newest || registration.installing) return;
    const newestBuild = await buildOf(newest);
    if (newestBuild === offered || newestBuild === build) return;
    offered = newestBuild;
    onUpdate(() => switchOver(registration));
  }

  // Starting after Python has arrived lets the service worker take those files from the browser's own cache.
  await Promise.resolve();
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
 * @returns {Promise<string>}
 */
function buildOf(worker) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage("which build", [port2]);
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
