// From the document to what is shown: the table, a first tree, the better tree, and then its scores.
import { PythonError } from "../runtime/python.js";
import { isTyped, sameTable, sameTree } from "./document.js";
import { set, state } from "./store.js";
import { ask, python, sentence, wasStopped } from "./worker.js";

/** @import { Doc } from "./document.js" */
/** @import { Shown } from "./store.js" */

let running = new AbortController();
let drawing = new AbortController();

/**
 * The room that layout.css gives the picture with no panel open, from which it chooses its direction. Its true size
 * would not do: the tree would turn round as panels and notes come and go.
 * @param {Doc} doc
 */
function space(doc) {
  const side = state.embedded || innerWidth <= 760 ? 0 : doc.source ? Math.min(560, 0.28 * innerWidth) : 250;
  return [Math.round(innerWidth - side - 34), Math.max(300, innerHeight - (state.embedded ? 80 : 220))];
}

/**
 * @param {Doc} doc
 * @param {boolean} draft
 * @param {import("./worker.js").Watch} watch
 * @returns {Promise<Shown>}
 */
async function askTree(doc, draft, watch) {
  const answer = await ask("tree", { doc, draft }, { space: space(doc) }, watch);
  return { ...answer, doc, draft: draft && !answer.final, hasRows: doc.source !== null };
}

/** @param {Shown} shown */
function show(shown) {
  const selected = shown.outline.some((item) => item.path === state.selected) ? state.selected : null;
  const panel = state.panel === "node" && selected === null ? null : state.panel;
  set({ shown, selected, panel, better: null, preview: "" });
  if (shown.doc.view !== state.doc.view) redraw();
}

/** Whether the tree on show is the one that the document describes. */
export function isCurrent() {
  return state.shown !== null && sameTree(state.shown.doc, state.doc);
}

/**
 * Starts over on the current document, dropping whatever was under way.
 * @param {(error: PythonError) => void} [onUnreadable] Called, in place of showing the error, if there is no table.
 */
export async function refresh(onUnreadable) {
  const { doc } = state;
  const signal = restart();
  const watch = { signal, onProgress: (/** @type {any} */ growing) => signal.aborted || set({ growing }) };
  let read = false;
  set({
    growing: { stage: "Working", done: 0 },
    scores: null,
    scoresError: "",
    better: null,
    stopped: false,
    unfinished: "",
  });
  try {
    if (!doc.source) set({ table: null });
    else if (!state.table || !sameTable(state.table.doc, doc)) {
      set({ table: { ...(await ask("table", { doc }, {}, watch)), doc } });
    }
    read = true;
    if (!doc.source && !doc.model) return set({ shown: null, preview: "", growing: null });
    // The opening example is already drawn as the better tree, which a first tree would only interrupt.
    const first = await askTree(doc, !state.preview || doc !== state.opening, watch);
    show(first);
    if (first.draft) {
      const better = await askTree(doc, false, watch);
      if (state.selected !== null && better.svg !== first.svg) return set({ better, growing: null });
      show(better);
    }
    set({ growing: null });
  } catch (error) {
    if (signal.aborted) return;
    if (!read && onUnreadable && error instanceof PythonError && error.kind === "input") return onUnreadable(error);
    return fail(error, read);
  }
  await score();
}

function restart() {
  running.abort();
  running = new AbortController();
  set({ growing: null, scoring: null });
  return running.signal;
}

/**
 * @param {unknown} error
 * @param {boolean} read Whether the table itself was read.
 */
function fail(error, read) {
  const kind = error instanceof PythonError ? error.kind : "fault";
  set({ selected: null, panel: state.panel === "node" ? null : state.panel });
  if (kind === "input" && read && isTyped(state.doc)) {
    // A table that is being typed in is not wrong, only unfinished.
    return set({ growing: null, shown: null, unfinished: sentence(error) });
  }
  const offer = kind === "input" ? undefined : { label: "Try again", run: tryAgain };
  const preview = state.doc === state.opening ? state.preview : "";
  const shown = isCurrent() ? state.shown : null;
  const advice = kind === "memory" ? " Your work is kept. The pastetree command can train on larger tables." : "";
  set({
    error: { text: sentence(error) + advice, offer },
    growing: null,
    shown,
    preview,
    table: read ? state.table : null,
  });
}

export function tryAgain() {
  set({ error: null });
  python.retry();
  refresh();
}

export async function score() {
  const { shown } = state;
  if (!shown?.hasRows) return;
  const signal = restart();
  set({ scoring: { stage: "Testing on held-out rows", done: 0 }, stopped: false, scoresError: "" });
  try {
    const onProgress = (/** @type {any} */ scoring) => signal.aborted || set({ scoring });
    set({ scores: await ask("scores", shown, {}, { signal, onProgress }), scoring: null });
  } catch (error) {
    if (!signal.aborted) set({ scoresError: sentence(error), scoring: null });
  }
}

export function stop() {
  restart();
  set({ stopped: true, shown: isCurrent() ? state.shown : null, preview: "" });
}

export function showBetter() {
  if (!state.better) return;
  set({ selected: null });
  show(state.better);
  score();
}

/** Draws the same tree for a changed view, and leaves other work running. */
export async function redraw() {
  if (!state.shown || !isCurrent()) return;
  const { key, draft } = state.shown;
  drawing.abort();
  drawing = new AbortController();
  try {
    const shown = await askTree(state.doc, draft, { signal: drawing.signal });
    if (state.shown?.key === key) set({ shown });
  } catch (error) {
    if (!wasStopped(error)) set({ error: { text: sentence(error) } });
  }
}
