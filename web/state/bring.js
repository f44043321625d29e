// Whatever the user brings: a paste, a file, an example, a link, or work saved earlier.
import { isEmbed, readLink } from "../keep/link.js";
import { discard, restore } from "../keep/saved.js";
import { looksLikeWork, readWork, Unreadable } from "../keep/work-format.js";
import { readAsset } from "../runtime/assets.js";
import { change, visit } from "./changes.js";
import { emptyDocument, makeSource, regrown } from "./document.js";
import { refresh } from "./refresh.js";
import { set, state } from "./store.js";
import { ask, sentence } from "./worker.js";

/** @import { Doc, Source } from "./document.js" */
/** @typedef {{file: string, title: string, blurb: string, credit: string, licence: string, settings?: object}} Example */

const LARGEST_FILE = 1_000_000_000; // The wheel has a lower limit and its own sentence; this spares the tab's memory.
const LONGEST_TYPED = 200_000;
const PASTED = "Pasted table";

/** What to do if a paste is no table. One that was overtaken may be returned to before that is known. */
const fallbacks = /** @type {WeakMap<Doc, (error: Error) => void>} */ (new WeakMap());

/** @returns {Promise<Example[]>} */
export async function listExamples() {
  return JSON.parse(new TextDecoder().decode(await readAsset("examples/index.json")));
}

/**
 * @param {Example} example
 * @returns {Promise<Doc>}
 */
export async function exampleDocument({ file, title, credit, licence, settings }) {
  const text = new TextDecoder().decode(await readAsset(`examples/${file}`));
  return { ...emptyDocument(), source: makeSource(title, text, `${credit} ${licence}.`), settings: { ...settings } };
}

export async function showOpeningExample() {
  const before = state.doc;
  const preview = document.querySelector("#example")?.innerHTML ?? "";
  set({ preview, shown: null });
  const opening = await exampleDocument((await listExamples())[0]);
  if (state.doc !== before) return;
  set({ opening });
  visit(opening);
}

/** What the page opens on: the link, or else the saved work, or else an example. */
export async function start() {
  if (location.hash.length > 1) return openLink();
  const before = state.doc;
  const saved = await restore().catch(() => null); // Private windows may have no storage.
  if (state.doc !== before) return;
  return saved ? visit(saved) : showOpeningExample();
}

export async function openLink() {
  const fragment = location.hash;
  set({ embedded: isEmbed(fragment), preview: "", shown: null });
  try {
    const doc = await readLink(fragment);
    if (location.hash === fragment) visit(doc);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    visit(emptyDocument());
    set({
      error: { text: `This link ${error.message}. Ask whoever sent it for the whole link, or for the saved file.` },
    });
  }
}

/** @param {File} file */
export async function sourceOfFile(file) {
  if (file.size > LARGEST_FILE)
    throw new Error(`${file.name} is too large for a browser tab. Use a sample of its rows.`);
  return makeSource(file.name, new Uint8Array(await file.arrayBuffer()));
}

/**
 * Runs one of the user's requests, and says so if it fails.
 * @param {() => Promise<unknown>} request
 */
export async function reporting(request) {
  try {
    await request();
  } catch (error) {
    set({ error: { text: sentence(error) } });
  }
}

/** @param {File} file */
export function bringFile(file) {
  return reporting(async () => bring(await sourceOfFile(file)));
}

/** @param {string} text */
export function bringText(text) {
  return reporting(() => bring(makeSource(PASTED, text)));
}

/** @param {Source} source */
async function bring(source) {
  set({ typed: "", notice: null });
  if (looksLikeWork(source.bytes)) return openWork(source);
  const before = { doc: state.doc, past: state.past, future: state.future };
  const alone = !state.doc.source && state.shown?.origin === "imported" ? state.doc.model : null;
  const doc = { ...emptyDocument(), source };
  const onUnreadable = (/** @type {Error} */ error) => reporting(() => bringOther(source, doc, before, error.message));
  fallbacks.set(doc, onUnreadable);
  // It is taken for a table at once, so that it is saved and a later paste overtakes it.
  change(doc, { onUnreadable });
  if (!alone) return;
  const run = () => {
    change({ ...regrown(state.doc), model: alone });
    set({ notice: null });
  };
  set({
    notice: { text: "Is this the table of the tree that you pasted?", offer: { label: "Complete that tree", run } },
  });
}

/**
 * What is not a table may be a tree. If it is neither, the user gets back what they had.
 * @param {Source} source
 * @param {Doc} tried
 * @param {{doc: Doc, past: Doc[], future: Doc[]}} before
 * @param {string} cause
 */
async function bringOther(source, tried, before, cause) {
  const own = before.doc === state.opening ? emptyDocument() : before.doc;
  const found = await ask("imported", { doc: own, rows: source }).catch((error) => ({ error: sentence(error) }));
  if (state.doc !== tried) return;
  await discard(tried).catch(() => {});
  if (state.doc !== tried) return;
  set({ ...before, notice: null });
  if (found && "model" in found) {
    const base = found.target
      ? { ...regrown(own), settings: { ...own.settings, target: found.target } }
      : emptyDocument();
    change({ ...base, model: found.model });
    return set({ notice: found.notice ? { text: found.notice } : null });
  }
  if (before.doc.source || before.doc.model) refresh(fallbacks.get(before.doc));
  else await showOpeningExample();
  const readAnyway = () => {
    change(tried);
    set({ panel: "reading", typed: "" });
  };
  set({
    error: found ? { text: found.error } : { text: cause, offer: { label: "Choose how to read it", run: readAnyway } },
    typed: source.pasted && source.bytes.length < LONGEST_TYPED ? new TextDecoder().decode(source.bytes) : "",
  });
}

/** @param {Source} source */
function openWork(source) {
  try {
    change(readWork(new TextDecoder().decode(source.bytes)));
  } catch (error) {
    throw error instanceof Unreadable ? new Error(`The saved work in ${source.name} ${error.message}.`) : error;
  }
}

export function newTable() {
  change({ ...emptyDocument(), source: makeSource("Typed table", "") });
  set({ wideTable: true, panel: null });
}

/** Back to the first visit, with nothing of the user's left in the page or its undo history. */
export async function startAfresh() {
  await showOpeningExample();
  set({
    past: [],
    future: [],
    typed: "",
    panel: null,
    notice: { text: "Everything that was kept on this device is forgotten." },
  });
}
