// Changes made in the grid. The table's source stays as it was, and the document lists what was done to it.
import { correct } from "../state/changes.js";
import { set, state } from "../state/store.js";

/**
 * What was just typed in a cell, which the worker may not have caught up with.
 * @param {number | undefined} row
 * @param {number} column
 * @returns {string | undefined}
 */
export function pendingText(row, column) {
  const { corrections } = state.doc;
  const sinceRowsMoved = corrections.slice(corrections.findLastIndex(({ action }) => action === "delete-row") + 1);
  return sinceRowsMoved.findLast((each) => each.action === "set" && each.row === row && each.column === column)?.text;
}

/**
 * @param {number} row
 * @param {number} column
 * @param {string} text
 */
export function setCell(row, column, text) {
  correct([{ action: "set", row, column, text }]);
}

/** The number of rows, counting those added or deleted since the worker last read the table. */
export function rowCount() {
  const { table, doc } = state;
  const net = (/** @type {Record<string, any>[]} */ corrections) =>
    corrections.reduce((sum, { action }) => sum + Number(action === "add-row") - Number(action === "delete-row"), 0);
  return table ? table.length + net(doc.corrections) - net(table.doc.corrections) : 0;
}

/** The columns' names, with those typed since the worker last read the table. */
function names() {
  const { table, doc } = state;
  const known = table?.columns.map(({ name }) => name) ?? [];
  for (const { action, column, text } of doc.corrections.slice(table?.doc.corrections.length)) {
    if (action === "rename") known[column] = text;
  }
  return known;
}

export function addRow() {
  correct([{ action: "add-row" }]);
}

/** @param {number | undefined} row */
export function deleteRow(row) {
  if (row !== undefined && rowCount() > 1) correct([{ action: "delete-row", row }]);
}

/** The tree goes on predicting what it did, although that is no longer the last column. */
export function addColumn() {
  const { doc, shown } = state;
  const target = doc.settings.target ?? (shown?.doc.source === doc.source ? names().at(-1) : undefined);
  correct([{ action: "add-column" }], target ? { settings: { ...doc.settings, target } } : {});
}

/**
 * The settings and kinds follow the column to its new name. The tree is grown again, since it names columns too.
 * @param {number} column
 * @param {string} text
 */
export function renameColumn(column, text) {
  const { doc } = state;
  const [old, name] = [names()[column], text.trim()];
  if (name === old) return;
  if (!name || names().includes(name))
    return set({ error: { text: "A column needs a name that no other column has." } });
  const renamed = (/** @type {string} */ each) => (each === old ? name : each);
  const settings = { ...doc.settings };
  for (const key of ["target", "weights"]) if (key in settings) settings[key] = renamed(settings[key]);
  for (const key of ["ignore", "keep"]) if (key in settings) settings[key] = settings[key].map(renamed);
  const kinds = Object.entries(doc.reading.kinds ?? {}).map(([each, kind]) => [renamed(each), kind]);
  const reading = kinds.length ? { ...doc.reading, kinds: Object.fromEntries(kinds) } : doc.reading;
  correct([{ action: "rename", column, text: name }], { settings, reading, model: null });
}
