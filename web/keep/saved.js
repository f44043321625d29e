// Work kept in this browser's IndexedDB: a record for each table or tree, and the tables' bytes apart from them.
import { newId } from "../state/document.js";
import { WORK_VERSION } from "./work-format.js";

/** @import { Doc, Source } from "../state/document.js" */
/**
 * @typedef {Omit<Doc, "source" | "test"> & {source: string | null, test: string | null}} StoredDoc
 * @typedef {{id: string, version: number, name: string, savedAt: number, doc: StoredDoc}} Saved
 */

export const MOST_KEPT = 20;
const OPEN_HERE = "pastetree-open-work"; // In sessionStorage, so that each tab reloads its own work.

/** The record that this tab writes for each table. */
const records = /** @type {Map<string, string>} */ (new Map());
let database = /** @type {Promise<IDBDatabase> | undefined} */ (undefined);

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs in one transaction, so that a full disk leaves what was saved before.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(works: IDBObjectStore, sources: IDBObjectStore) => Promise<T>} job
 */
async function transact(mode, job) {
  if (!database) {
    const request = indexedDB.open("pastetree", 1);
    request.onupgradeneeded = () => {
      for (const name of ["works", "sources"]) request.result.createObjectStore(name, { keyPath: "id" });
    };
    database = answer(request);
  }
  const transaction = (await database).transaction(["works", "sources"], mode);
  const committed = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const [result] = await Promise.all([
    job(transaction.objectStore("works"), transaction.objectStore("sources")),
    committed,
  ]);
  return result;
}

/**
 * @param {IDBObjectStore} works
 * @returns {Promise<Saved[]>}
 */
async function newestFirst(works) {
  return (await answer(works.getAll())).sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * @param {IDBObjectStore} works
 * @param {IDBObjectStore} sources
 */
async function tidy(works, sources) {
  const all = await newestFirst(works);
  for (const old of all.slice(MOST_KEPT)) works.delete(old.id);
  const used = new Set(all.slice(0, MOST_KEPT).flatMap(({ doc }) => [doc.source, doc.test]));
  for (const id of await answer(sources.getAllKeys())) if (!used.has(String(id))) sources.delete(id);
}

/**
 * Holds the record until the tab closes. A second tab that opens the same work then writes to a copy.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
function claim(id) {
  return new Promise((resolve) => {
    if (!navigator.locks) return resolve(false);
    const hold = (/** @type {Lock | null} */ lock) => {
      resolve(Boolean(lock));
      return lock && new Promise(() => {});
    };
    navigator.locks.request(`pastetree-${id}`, { ifAvailable: true }, hold).catch(() => resolve(false));
  });
}

/** @param {Doc} doc */
function subject(doc) {
  return doc.source?.id ?? doc.model ?? "";
}

export function listSaved() {
  return transact("readonly", newestFirst);
}

/** @param {Doc} doc */
export async function save(doc) {
  const id = records.get(subject(doc)) ?? newId();
  if (!records.has(subject(doc))) claim(id);
  records.set(subject(doc), id);
  await transact("readwrite", async (works, sources) => {
    for (const source of [doc.source, doc.test]) {
      if (source && !(await answer(sources.count(source.id)))) sources.put(source);
    }
    const stored = { ...doc, source: doc.source?.id ?? null, test: doc.test?.id ?? null };
    works.put({ id, version: WORK_VERSION, name: doc.source?.name ?? "A tree", savedAt: Date.now(), doc: stored });
    await tidy(works, sources);
  });
  sessionStorage.setItem(OPEN_HERE, id);
}

/**
 * @param {string} [id] Without one: what this tab had open, or else the latest.
 * @returns {Promise<Doc | null>}
 */
export async function restore(id) {
  const found = await transact("readonly", async (works, sources) => {
    const all = (await newestFirst(works)).filter((work) => work.version <= WORK_VERSION);
    const work = all.find((each) => each.id === (id ?? sessionStorage.getItem(OPEN_HERE))) ?? (id ? null : all[0]);
    if (!work) return null;
    /** @type {(key: string | null) => Promise<Source | null>} */
    const load = async (key) => (key ? await answer(sources.get(key)) : null);
    return { id: work.id, doc: { ...work.doc, source: await load(work.doc.source), test: await load(work.doc.test) } };
  });
  if (!found) return null;
  if (await claim(found.id)) records.set(subject(found.doc), found.id);
  sessionStorage.setItem(OPEN_HERE, found.id);
  return found.doc;
}

/** @param {string} [id] Without one: everything. */
export function forget(id) {
  return transact("readwrite", async (works, sources) => {
    if (id) works.delete(id);
    else works.clear();
    await tidy(works, sources);
  });
}

/**
 * Drops the record of a paste that turned out not to be a table.
 * @param {Doc} doc
 */
export async function discard(doc) {
  const id = records.get(subject(doc));
  if (id) await forget(id);
}
