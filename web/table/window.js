// The cells that the grid can see, fetched from the worker a block at a time.
import { useEffect, useRef, useState } from "preact/hooks";
import { isCurrent } from "../state/refresh.js";
import { state } from "../state/store.js";
import { ask } from "../state/worker.js";
import { rowCount } from "./corrections.js";

/** @import { RowsAnswer } from "../state/answers.js" */

const BLOCK_ROWS = 100;
const BLOCK_COLUMNS = 24;
const MOST_BLOCKS = 60;

/**
 * @param {string | null} path Only the rows that reach this node.
 * @param {[number, number]} rows The first and last in sight.
 * @param {[number, number]} columns
 */
export function useCells(path, rows, columns) {
  const { table, shown } = state;
  const about = path !== null && shown && isCurrent() ? shown : table;
  const key = [table?.doc, path, path === null ? null : `${shown?.key} ${shown?.doc.view.member}`];
  const [, setArrivals] = useState(0);
  /** @type {() => Map<string, RowsAnswer>} */
  const noBlocks = () => new Map();
  const cache = useRef({ key, blocks: noBlocks(), earlier: noBlocks(), busy: false });
  if (key.some((part, index) => part !== cache.current.key[index])) {
    // After a correction the old cells stay in sight until the new ones come, so that typing does not flicker.
    const {
      blocks,
      earlier,
      key: [before, pathBefore],
    } = cache.current;
    const same = /** @type {any} */ (before)?.source === table?.doc.source && pathBefore === path;
    cache.current = {
      key,
      blocks: noBlocks(),
      earlier: same ? new Map([...earlier, ...blocks]) : noBlocks(),
      busy: false,
    };
  }
  const held = cache.current;
  /** @type {(row: number, column: number) => string} */
  const blockOf = (row, column) => `${Math.floor(row / BLOCK_ROWS)} ${Math.floor(column / BLOCK_COLUMNS)}`;

  // One request at a time, for what is in sight now: a fast scroll then asks for little.
  useEffect(() => {
    const wanted = rows
      .flatMap((row) => columns.map((column) => blockOf(row, column)))
      .find((name) => !held.blocks.has(name));
    if (!about || !wanted || held.busy || about.doc.source !== state.doc.source) return;
    const [down, across] = wanted.split(" ").map(Number);
    const span = (/** @type {number} */ index, /** @type {number} */ size) => [index * size, (index + 1) * size];
    held.busy = true;
    ask("rows", about, {
      path: about === table ? null : path,
      rows: span(down, BLOCK_ROWS),
      columns: span(across, BLOCK_COLUMNS),
    }).then(
      (block) => {
        if (held.blocks.size >= MOST_BLOCKS) held.blocks.delete([...held.blocks.keys()][0]);
        held.blocks.set(wanted, block);
        held.busy = false;
        setArrivals((count) => count + 1);
      },
      () => {}, // The same fault stops the tree, which reports it; the next refresh asks again.
    );
  });

  /** @type {(row: number, column: number) => RowsAnswer | undefined} */
  const block = (row, column) => held.blocks.get(blockOf(row, column)) ?? held.earlier.get(blockOf(row, column));
  return {
    total: path === null ? rowCount() : [...held.blocks.values(), ...held.earlier.values()][0]?.total,
    /** Where a row of the grid stands in the table. */
    tableRow: (/** @type {number} */ row) => (path === null ? row : block(row, columns[0])?.rows[row % BLOCK_ROWS]),
    /** @type {(row: number, column: number) => {text: string, unread: boolean}} */
    cell: (row, column) => {
      const found = block(row, column)?.columns[column % BLOCK_COLUMNS];
      return { text: found?.texts[row % BLOCK_ROWS] ?? "", unread: found?.unread[row % BLOCK_ROWS] ?? false };
    },
  };
}
