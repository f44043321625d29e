import htm from "htm";
import { h } from "preact";

/** Templates make DOM nodes, never markup, so users' text in them stays text. */
export const html = htm.bind(h);
