// Serves the site with no network. Each build has its own cache, which is complete and checked before it is used.

import { cacheName } from "../caches.js";

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const OWN_CACHE = cacheName(scope, BUILD);

worker.addEventListener("install", (event) => event.waitUntil(fillCache()));

worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim().then(dropUnusedCaches)));

worker.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(worker.skipWaiting());
  if (event.data === "which build") {
    event.ports[0]?.postMessage(BUILD);
    event.waitUntil(dropUnusedCaches());
  }
  // The browser, or another site on this origin, may have emptied the cache.
  if (event.data === "complete the copy") {
    const filling = Promise.allSettled([fillCache()]);
    event.waitUntil(filling.then(([{ status }]) => event.ports[0]?.postMessage(status === "fulfilled")));
  }
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.method !== "GET" || !address.startsWith(scope)) return;
  const path = address.slice(scope.length) || "index.html";
  if (Object.hasOwn(FILES, path) || isNamedByContent(path)) {
    const kept = find(path).catch(() => undefined);
    event.respondWith(kept.then((response) => response ?? fetch(event.request)));
  }
});

/** @param {string} path */
function isNamedByContent(path) {
  return path.startsWith("assets/");
}

/**
 * A file that is named by its content may come from any build's cache. So an older page that is still open finds its
 * own files, and an update downloads only what has changed.
 * @param {string} path
 */
function find(path) {
  return caches.match(scope + path, isNamedByContent(path) ? {} : { cacheName: OWN_CACHE });
}

/** Fails, and keeps nothing, if the site is half deployed or the storage is full. The browser tries again later. */
async function fillCache() {
  const cache = await caches.open(OWN_CACHE);
  const kept = new Set((await cache.keys()).map((request) => request.url));
  const missing = Object.entries(FILES).filter(([path]) => !kept.has(scope + path));
  const outcomes = await Promise.allSettled(
    missing.map(async ([path, hash]) => cache.put(scope + path, (await find(path)) ?? (await download(path, hash)))),
  );
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) {
    await caches.delete(OWN_CACHE);
    throw failure.reason;
  }
}

/**
 * @param {string} path
 * @param {string} integrity
 */
async function download(path, integrity) {
  const response = await fetch(scope + path, { integrity, cache: isNamedByContent(path) ? "default" : "no-cache" });
  // Some hosts redirect index.html to its folder, and a response that remembers so may not answer a navigation.
  return new Response(response.body, { headers: { "Content-Type": response.headers.get("Content-Type") ?? "" } });
}

async function dropUnusedCaches() {
  const [names, { held = [] }] = await Promise.all([caches.keys(), navigator.locks.query()]);
  // While two builds are installed, neither knows the other's name.
  if (worker.registration.installing || worker.registration.waiting) return;
  const inUse = [OWN_CACHE, ...held.map((lock) => lock.name)];
  const unused = names.filter((name) => name.startsWith(cacheName(scope)) && !inUse.includes(name));
  await Promise.all(unused.map((name) => caches.delete(name)));
}
