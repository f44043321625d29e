// Every change to the document goes through here, which gives it undo and autosave.
import { save } from "../keep/saved.js";
import { isShaped, patched, regrown, sameTree } from "./document.js";
import { isCurrent, redraw, refresh } from "./refresh.js";
import { set, state, subscribe } from "./store.js";

/** @import { Doc, View } from "./document.js" */
/**
 * @typedef {object} How
 * @property {string} [gesture] Changes in a row with the same one, such as one drag of a slider, are undone together.
 * @property {boolean} [shaped] The change is a hand edit, on which those that are waiting will build.
 * @property {Parameters<typeof refresh>[0]} [onUnreadable]
 */

const MOST_UNDONE = 200;
let lastGesture = "";

/** The document with the tree on show written into it, so that it opens as it is in any later release. */
export function pinned() {
  return isCurrent() && state.shown?.model ? { ...state.doc, model: state.shown.model } : state.doc;
}

let untouched = /** @type {Doc | null} */ (null);
let saved = /** @type {unknown[]} */ ([]);
subscribe(() => {
  const { doc, shown } = state;
  const settled = shown?.draft ? doc : pinned();
  if (doc === untouched || doc === state.opening || (!doc.source && !doc.model)) return;
  if (saved[0] === doc && (saved[1] === settled.model || settled.model === null)) return;
  saved = [doc, settled.model];
  save(settled).then(
    () => state.unsaved && set({ unsaved: false }),
    () => set({ unsaved: true }),
  );
});

/**
 * @param {Doc} doc
 * @param {How} [how]
 */
function become(doc, { shaped, onUnreadable } = {}) {
  const same = sameTree(doc, state.doc);
  const redrawOnly = same && isCurrent();
  const elsewhere = doc.source !== state.doc.source;
  const panel = state.panel === "settings" ? state.panel : null;
  set({ doc, error: null, ...(elsewhere && { selected: null, lit: null, newRows: null, panel }) });
  if (!same && !shaped) dropShaping();
  if (redrawOnly) redraw();
  else refresh(onUnreadable);
}

/** Gives up the hand edits that the wheel has not yet made. */
export function dropShaping() {
  state.shaping?.abort();
  set({ shaping: null });
}

/**
 * Shows a document without saving it, until the user changes it.
 * @param {Doc} doc
 */
export function visit(doc) {
  const past = state.doc.source || state.doc.model ? [...state.past, state.doc] : state.past;
  set({ past, future: [] });
  untouched = doc;
  become(doc);
}

/**
 * @param {Doc} doc
 * @param {How} [how]
 */
export function change(doc, { gesture = "", ...how } = {}) {
  const continues = gesture !== "" && gesture === lastGesture;
  lastGesture = gesture;
  set({ past: continues ? state.past : [...state.past.slice(-MOST_UNDONE), state.doc], future: [] });
  // The address would bring back the link's tree on a reload, in place of the work that has now begun.
  if (location.hash && !state.embedded) history.replaceState(null, "", location.pathname + location.search);
  untouched = state.embedded ? doc : null;
  become(doc, how);
}

export function undo() {
  if (state.shaping) return dropShaping();
  const doc = state.past.at(-1);
  if (!doc) return;
  lastGesture = "";
  set({ past: state.past.slice(0, -1), future: [state.doc, ...state.future] });
  become(doc);
}

export function redo() {
  const [doc, ...future] = state.future;
  if (!doc) return;
  set({ past: [...state.past, state.doc], future });
  become(doc);
}

/** @param {Record<string, any>} changes */
export function changeSettings(changes) {
  change({ ...regrown(state.doc), settings: patched(state.doc.settings, changes) });
}

/** @param {string} target */
export function changeTarget(target) {
  const { ignore = [], weights = null } = state.doc.settings;
  const others = ignore.filter((/** @type {string} */ name) => name !== target);
  changeSettings({
    target,
    task: null,
    costs: null,
    balanced: null,
    ignore: others,
    weights: weights === target ? null : weights,
  });
}

/**
 * @param {string} name
 * @param {boolean} used
 */
export function setColumnUsed(name, used) {
  const { ignore = [], keep = [] } = state.doc.settings;
  const without = (/** @type {string[]} */ names) => names.filter((other) => other !== name);
  const setAside = state.shown?.setAside.includes(name);
  changeSettings({
    ignore: used ? without(ignore) : [...without(ignore), name],
    keep: used && setAside ? [...without(keep), name] : without(keep),
  });
}

/** @param {Record<string, any>} changes */
export function changeReading(changes) {
  // Another sheet, separator or header gives other columns and rows, which the rest of the document names.
  const reshaped = ["sheet", "separator", "header", "encoding", "keep_rows"].some((key) => key in changes);
  if (!reshaped) return change({ ...regrown(state.doc), reading: patched(state.doc.reading, changes) });
  const settings = patched(state.doc.settings, {
    target: null,
    ignore: null,
    keep: null,
    weights: null,
    costs: null,
    task: null,
  });
  const reading = patched(state.doc.reading, { ...changes, kinds: null });
  const lost = state.doc.corrections.length
    ? { text: "The table was read afresh, without your corrections. Undo brings them back." }
    : null;
  change({ ...regrown(state.doc), reading, settings, corrections: [] });
  set({ notice: lost });
}

/**
 * A tree that was shaped by hand or brought from elsewhere keeps its splits, and its counts follow.
 * @param {Record<string, any>[]} corrections
 * @param {Partial<Doc>} [also]
 */
export function correct(corrections, also = {}) {
  const base = isShaped(state.doc) ? state.doc : regrown(state.doc);
  change({ ...base, ...also, corrections: [...state.doc.corrections, ...corrections] });
}

/** @param {Partial<View>} changes */
export function changeView(changes) {
  change({ ...state.doc, view: { ...state.doc.view, ...changes } });
}

/**
 * @param {string} path
 * @param {boolean} fold
 */
export function setFolded(path, fold) {
  const [opened, folded] = [state.doc.view.opened, state.doc.view.folded].map((paths) =>
    paths.filter((each) => each !== path),
  );
  (fold ? folded : opened).push(path);
  changeView({ opened, folded });
}
