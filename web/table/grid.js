// The table as a grid that draws only what is in sight, and in which cells can be corrected.
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { isTyped } from "../state/document.js";
import { set, state } from "../state/store.js";
import { html } from "../widgets/html.js";
import { addRow, deleteRow, pendingText, renameColumn, setCell } from "./corrections.js";
import { Head, roleOf } from "./head.js";
import { useCells } from "./window.js";

// Pixels, as in table.css.
const ROW = 26;
const HEAD = 84;
const TALLEST = 10_000_000; // Browsers cap an element's height, so a longer table scrolls in proportion.
const HEAD_ROW = -1;

/** @typedef {{row: number, column: number}} Place */

/** @type {(from: number, to: number) => number[]} */
const range = (from, to) => Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

/**
 * Where each column begins, after the rows' numbers, and where the last ends.
 * @param {import("../state/answers.js").TableAnswer} table
 */
function edgesOf({ columns, length }) {
  const edges = [26 + 7 * Math.max(2, String(length).length)];
  for (const { name, characters } of columns) {
    edges.push(edges[edges.length - 1] + clamp(18 + 7 * Math.max(name.length + 1, characters), 88, 160));
  }
  return edges;
}

/** @param {{table: import("../state/answers.js").TableAnswer, path: string | null}} props */
export function Grid({ table, path }) {
  const box = useRef(/** @type {HTMLElement | null} */ (null));
  const editor = useRef(/** @type {HTMLInputElement | null} */ (null));
  const isNew = isTyped(state.doc) && !state.doc.corrections.length;
  const length = useRef(table.length);
  const [frame, setFrame] = useState({ top: 0, left: 0, width: 400, height: 400 });
  const [active, setActive] = useState({ row: isNew ? HEAD_ROW : 0, column: 0 });
  const [editing, setEditing] = useState(/** @type {{start: string} | null} */ (null));

  const inSight = Math.max(1, Math.floor((frame.height - HEAD) / ROW));
  const travel = Math.min(TALLEST, Math.max(0, length.current - inSight) * ROW);
  const rowHeight = travel ? travel / (length.current - inSight) : ROW;
  const first = clamp(Math.round(frame.top / rowHeight), 0, length.current - inSight);
  const edges = useMemo(() => edgesOf(table), [table]);
  const columnAt = (/** @type {number} */ x) =>
    clamp(
      edges.findLastIndex((edge) => edge <= x),
      0,
      edges.length - 2,
    );
  const left = columnAt(frame.left);
  const columns = range(left, columnAt(frame.left + frame.width + 100) + 1);
  const cells = useCells(path, [first, first + inSight], [left, columns.at(-1) ?? left]);
  length.current = cells.total ?? 0;
  const rows = range(first, Math.min(length.current, first + inSight + 1));

  const measure = () => {
    const { scrollTop = 0, scrollLeft = 0, clientWidth = 0, clientHeight = 0 } = box.current ?? {};
    setFrame({ top: scrollTop, left: scrollLeft, width: clientWidth, height: clientHeight });
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (box.current) observer.observe(box.current);
    if (isNew) box.current?.focus();
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => box.current?.scrollTo({ top: 0 }), [path]);
  useLayoutEffect(() => {
    if (!editing || !editor.current) return;
    editor.current.value = editing.start;
    editor.current.focus({ preventScroll: true });
  }, [editing]);

  /** @type {(row: number, column: number) => string} */
  const textAt = (row, column) => {
    if (row === HEAD_ROW) return table.columns[column]?.name ?? "";
    return pendingText(cells.tableRow(row), column) ?? cells.cell(row, column).text;
  };
  /** @param {Place} place @param {number} [lastRow] */
  const moveTo = (place, lastRow = length.current - 1) => {
    const [row, column] = [clamp(place.row, HEAD_ROW, lastRow), clamp(place.column, 0, table.columns.length - 1)];
    setActive({ row, column });
    const top = row === HEAD_ROW ? frame.top : clamp(first, row - inSight + 1, row) * rowHeight;
    box.current?.scrollTo(clamp(frame.left, edges[column + 1] - frame.width, edges[column] - edges[0]), top);
  };
  /** Goes on as a spreadsheet does, and past the last row adds one. @param {Place} place */
  const advance = ({ row, column }) => {
    const wrapped = column >= table.columns.length ? { row: row + 1, column: 0 } : { row, column };
    if (wrapped.row >= length.current && path === null) addRow();
    moveTo(wrapped, path === null ? wrapped.row : undefined);
  };
  const write = (/** @type {string} */ text) => {
    const row = cells.tableRow(active.row);
    if (text === textAt(active.row, active.column)) return;
    if (active.row === HEAD_ROW) renameColumn(active.column, text);
    else if (row !== undefined) setCell(row, active.column, text);
  };
  const edit = (start = textAt(active.row, active.column)) => setEditing({ start });
  const finish = (/** @type {boolean} */ keep) => {
    const input = editor.current;
    editor.current = null; // Losing the focus must not write the cell a second time.
    if (keep && input) write(input.value);
    setEditing(null);
  };
  const openColumn = (/** @type {number} */ column) => set({ panel: "column", column });
  const remove = (/** @type {number} */ row) => deleteRow(cells.tableRow(row));

  const onKeyDown = (/** @type {KeyboardEvent} */ event) => {
    const { row, column } = active;
    const command = event.ctrlKey || event.metaKey;
    /** @type {(down: number, across: number) => () => void} */
    const step = (down, across) => () => moveTo({ row: row + down, column: column + across });
    const leave =
      (/** @type {boolean} */ keep, then = () => {}) =>
      () => {
        finish(keep);
        box.current?.focus({ preventScroll: true });
        then();
      };
    const erase = () => row === HEAD_ROW || (event.shiftKey ? remove(row) : write(""));
    /** @type {Record<string, () => unknown>} */
    const keys = editing
      ? {
          Enter: leave(true, () => advance({ row: row + 1, column })),
          Tab: leave(true, event.shiftKey ? step(0, -1) : () => advance({ row, column: column + 1 })),
          ArrowUp: leave(true, step(-1, 0)),
          ArrowDown: leave(true, step(1, 0)),
          Escape: leave(false),
        }
      : {
          ArrowUp: step(command ? -Infinity : -1, 0),
          ArrowDown: step(command ? Infinity : 1, 0),
          ArrowLeft: step(0, -1),
          ArrowRight: step(0, 1),
          PageUp: step(-inSight, 0),
          PageDown: step(inSight, 0),
          Home: step(0, -Infinity),
          End: step(0, Infinity),
          Enter: () => (row === HEAD_ROW ? openColumn(column) : edit()),
          F2: () => edit(),
          Delete: erase,
          Backspace: erase,
          ...([...event.key].length === 1 && !command && { [event.key]: () => edit(event.key) }),
        };
    if (!Object.hasOwn(keys, event.key) || event.isComposing) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  };
  /** One value goes into the cell. Anything larger is a table, which the page as a whole takes. */
  const onPaste = (/** @type {ClipboardEvent} */ event) => {
    const text = event.clipboardData?.getData("text/plain").trim() ?? "";
    if (editing || !text || /[\t\r\n{|]/.test(text)) return;
    event.stopPropagation();
    write(text);
  };

  /** @type {(row: number, column: number) => unknown} */
  const drawCell = (row, column) => {
    const info = table.columns[column];
    const here = active.row === row && active.column === column;
    const unread = row !== HEAD_ROW && cells.cell(row, column).unread;
    const classes = ["cell", info.kind, roleOf(info.name).replace(" ", "-"), here && "active", unread && "unread"];
    const content = row === HEAD_ROW ? html`<${Head} column=${info} />` : textAt(row, column);
    const onClick = () => {
      if (here && editing) return;
      setActive({ row, column });
      if (row === HEAD_ROW) openColumn(column);
      else if (here) edit();
    };
    return html`<div key=${column} role=${row === HEAD_ROW ? "columnheader" : "gridcell"} aria-colindex=${column + 2}
      id=${here ? "active-cell" : undefined} class=${classes.filter(Boolean).join(" ")} onClick=${onClick}
      title=${unread ? "Read as a blank" : undefined} style=${{ left: `${edges[column]}px`, width: `${edges[column + 1] - edges[column]}px` }}>
      ${here && editing ? html`<input ref=${editor} aria-label="${info.name}, row ${row + 1}" onBlur=${() => finish(true)} />` : content}
    </div>`;
  };
  const activeInSight = columns.includes(active.column) && (active.row === HEAD_ROW || rows.includes(active.row));

  return html`<div class="grid" role="grid" aria-label="The table" tabindex="0" ref=${box} aria-rowcount=${length.current + 1}
    aria-colcount=${table.columns.length + 1} aria-activedescendant=${activeInSight ? "active-cell" : undefined}
    onScroll=${measure} onKeyDown=${onKeyDown} onPaste=${onPaste}>
    <div role="presentation" style=${{ height: `${travel + frame.height}px`, width: `${edges.at(-1)}px`, "--numbers": `${edges[0]}px` }}>
      <div class="sight" role="rowgroup" style=${{ height: `${frame.height}px` }}>
        <div class="row heads" role="row" aria-rowindex="1">
          <div class="row-number" role="columnheader" aria-colindex="1"><span class="unseen">Row</span></div>
          ${columns.map((column) => drawCell(HEAD_ROW, column))}
        </div>
        ${rows.map(
          (row) => html`<div class="row" role="row" key=${row} aria-rowindex=${row + 2}>
          <div class="row-number" role="rowheader" aria-colindex="1">
            ${
              row === active.row &&
              html`<button type="button" tabindex="-1" class="remove" title="Delete this row (Shift+Delete)"
              aria-label="Delete this row" onClick=${() => remove(row)}>×</button>`
            }
            ${(cells.tableRow(row) ?? -1) + 1 || ""}
          </div>
          ${columns.map((column) => drawCell(row, column))}
        </div>`,
        )}
      </div>
    </div>
  </div>`;
}
