// Other things to open: a file, an empty table, an example, or work kept on this device.
import { useEffect, useState } from "preact/hooks";
import { forget, listSaved, MOST_KEPT, restore } from "../keep/saved.js";
import { bringFile, exampleDocument, listExamples, newTable, reporting, startAfresh } from "../state/bring.js";
import { change } from "../state/changes.js";
import { set } from "../state/store.js";
import { FileButton } from "../widgets/fields.js";
import { html } from "../widgets/html.js";

/** @import { Example } from "../state/bring.js" */

function Examples() {
  const [examples, setExamples] = useState(/** @type {Example[]} */ ([]));
  useEffect(() => void reporting(async () => setExamples(await listExamples())), []);
  return html`<h3>Examples</h3><ul class="cards">${examples.map(
    (
      example,
    ) => html`<li><button type="button" onClick=${() => reporting(async () => change(await exampleDocument(example)))}>
      <b>${example.title}</b><span>${example.blurb}</span><small>${example.credit} ${example.licence}.</small></button></li>`,
  )}</ul>`;
}

function SavedWork() {
  const [works, setWorks] = useState(/** @type {import("../keep/saved.js").Saved[]} */ ([]));
  const list = () => listSaved().then(setWorks, () => setWorks([]));
  useEffect(() => void list(), []);
  const open = async (/** @type {string} */ id) => {
    const doc = await restore(id);
    if (doc) change(doc);
    set({ panel: null });
  };
  const forgetAll = async () => {
    await forget();
    await startAfresh();
  };
  const when = (/** @type {number} */ time) =>
    new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return html`<h3>Kept on this device</h3>
    <p class="hint">${works.length ? `Your latest ${MOST_KEPT} pieces of work stay in this browser, and nowhere else.` : "Nothing is kept in this browser."}</p>
    <ul class="cards" data-testid="saved">${works.map(
      ({ id, name, savedAt }) => html`<li key=${id}>
        <button type="button" onClick=${() => reporting(() => open(id))}><b>${name}</b><span>${when(savedAt)}</span></button>
        <button type="button" class="link" aria-label="Forget ${name}" onClick=${() => reporting(() => forget(id).then(list))}>Forget</button>
      </li>`,
    )}</ul>
    ${works.length > 0 && html`<button type="button" onClick=${() => reporting(forgetAll)}>Forget everything</button>`}`;
}

export function OpenPanel() {
  return html`<div class="actions">
      <${FileButton} label="Open a file" onFile=${bringFile} />
      <button type="button" onClick=${newTable}>Type in a table</button>
    </div>
    <p class="hint">CSV, Excel, OpenDocument, ARFF or JSON; saved work; or a model file. You can also drop it anywhere on the page.</p>
    <${Examples} /><${SavedWork} />`;
}
