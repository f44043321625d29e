// The size of the tree, with a slider on the curve of score against size; or which of a forest's trees is shown.
import { useEffect, useRef, useState } from "preact/hooks";
import { changeView } from "../state/changes.js";
import { isCurrent } from "../state/refresh.js";
import { resize } from "../state/shape.js";
import { set, state } from "../state/store.js";
import { useAnswer } from "../state/worker.js";
import { inputOf } from "../widgets/fields.js";
import { html } from "../widgets/html.js";
import { IconButton } from "../widgets/icon.js";
import { Awaited, Chart, counted } from "../widgets/parts.js";

/** @import { Shown } from "../state/store.js" */

/** @param {{shown: Shown}} props */
export function Members({ shown }) {
  const { member } = shown;
  const go = (/** @type {number} */ step) => () => changeView({ member: member + step, opened: [], folded: [] });
  return html`<div class="members">
    <${IconButton} name="previous" label="Previous tree" disabled=${member === 0} onClick=${go(-1)} />
    <span aria-live="polite">Tree ${member + 1} of ${shown.members}</span>
    <${IconButton} name="next" label="Next tree" disabled=${member === shown.members - 1} onClick=${go(1)} />
  </div>`;
}

/** @param {{shown: Shown}} props */
export function SizeButton({ shown }) {
  const open = state.panel === "size";
  const leaves = counted(shown.leaves, "leaf", "leaves");
  if (!shown.hasRows) return html`<span class="hint">${leaves}</span>`;
  return html`<button type="button" aria-expanded=${open} onClick=${() => set({ panel: open ? null : "size" })}>Size: ${leaves}</button>`;
}

export function SizePanel() {
  const { shown } = state;
  const asked = useAnswer("sizes", {});
  const sizes = asked.answer ?? asked.previous;
  // The thumb follows the hand at once, and the tree catches up.
  const [dragged, setDragged] = useState(/** @type {number | null} */ (null));
  const pending = useRef(0);
  useEffect(() => void (asked.answer && !pending.current && isCurrent() && setDragged(null)), [asked.answer]);
  if (!sizes) return html`<${Awaited} asked=${asked} />`;
  const index = dragged ?? sizes.current;
  const words = sizes.captions[index];
  const slide = async (/** @type {number} */ to) => {
    setDragged(to);
    pending.current++;
    await resize(to);
    pending.current--;
  };
  return html`<p>A tree that is too small misses patterns, and one that is too large learns noise. The curve shows how each size does on held-out rows.</p>
    <div class="size">
      <${Chart} svg=${sizes.svg} />
      <input type="range" aria-label="Number of leaves" aria-valuetext=${words} min="0" max=${sizes.captions.length - 1} value=${index}
        style=${{ marginLeft: `calc(${100 * sizes.span[0]}% - 8px)`, width: `calc(${100 * (sizes.span[1] - sizes.span[0])}% + 16px)` }}
        onInput=${(/** @type {Event} */ event) => slide(Number(inputOf(event).value))} />
    </div>
    <p><b>${words}</b></p>
    ${index !== sizes.best && html`<button type="button" onClick=${() => slide(sizes.best)}>Go to the best-scoring size</button>`}
    ${shown?.origin !== "trained" && html`<p class="hint">The slider goes back to the grown tree. Undo brings this one back.</p>`}
    <p class="hint">The best point of a curve looks a little better than it is, so the sentence above the tree comes from a test of its own.</p>`;
}
