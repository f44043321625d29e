// The column beside the tree: where a table is pasted, and the table itself.
import { bringFile, bringText } from "../state/bring.js";
import { sameTable } from "../state/document.js";
import { set, state } from "../state/store.js";
import { FileButton, inputOf } from "../widgets/fields.js";
import { html } from "../widgets/html.js";
import { IconButton } from "../widgets/icon.js";
import { counted } from "../widgets/parts.js";
import { addColumn, addRow } from "./corrections.js";
import { Grid } from "./grid.js";

function PasteBox() {
  const { typed } = state;
  return html`<div class="paste-box ${typed ? "filled" : ""}">
    <textarea data-testid="table-input" aria-label="Paste a table here" spellcheck=${false} wrap=${typed ? "off" : "soft"} value=${typed}
      placeholder=${"Paste a table here\nCopy the cells, with the column names."}
      onInput=${(/** @type {Event} */ event) => set({ typed: inputOf(event).value })} />
    <div class="actions">
      ${
        typed
          ? html`<button type="button" class="primary" onClick=${() => bringText(typed)}>Use this text</button>
          <button type="button" onClick=${() => set({ typed: "", error: null })}>Clear</button>`
          : html`<${FileButton} label="Open a file" onFile=${bringFile} />
          <button type="button" onClick=${() => set({ panel: "open" })}>Examples</button>`
      }
    </div>
  </div>`;
}

function TableView() {
  const { doc, table, selected, shown, wideTable } = state;
  if (!doc.source) {
    return (
      shown &&
      html`<p class="hint alone">This tree came without its table. You can read it, predict with it and export it.</p>`
    );
  }
  const ready = table?.doc.source === doc.source ? table : null;
  const path = ready && shown?.hasRows && sameTable(shown.doc, doc) ? selected : null;
  const notes = ready?.notes.length ?? 0;
  return html`<div class="table-title">
      <h2 title=${doc.source.name}>${doc === state.opening ? "An example" : doc.source.name}</h2>
      ${ready && html`<span class="hint">${counted(ready.length, "row")}, ${counted(ready.columns.length, "column")}</span>`}
      <${IconButton} name="widen" label="Widen the table" pressed=${wideTable} onClick=${() => set({ wideTable: !wideTable })} />
    </div>
    ${
      path !== null &&
      html`<div class="filter">
      <span>Only this node’s rows</span>
      <button type="button" class="link" onClick=${() => set({ selected: null, panel: state.panel === "node" ? null : state.panel })}>Show all</button>
    </div>`
    }
    ${ready ? html`<${Grid} key=${doc.source.id} table=${ready} path=${path} />` : html`<div class="grid" />`}
    ${
      notes > 0 &&
      html`<button type="button" class="reading-note" onClick=${() => set({ panel: "reading" })}>
      <span>${ready?.notes[0]}</span>${notes > 1 && html`<b>and ${counted(notes - 1, "more note")}</b>`}
    </button>`
    }
    <div class="table-foot">
      <button type="button" class="link" onClick=${() => set({ panel: "reading" })}>How it was read</button>
      ${
        ready &&
        html`<button type="button" class="link" onClick=${addRow}>Add a row</button>
        <button type="button" class="link" onClick=${addColumn}>Add a column</button>`
      }
    </div>
    ${doc.source.credit && html`<p class="hint credit" title=${doc.source.credit}>Data: ${doc.source.credit}</p>`}`;
}

export function Side() {
  return html`<section class="side" aria-label="Table"><${PasteBox} /><${TableView} /></section>`;
}
