import { html } from "./html.js";

/** Text with each letter like T̂ set as in the formulas, since a sans font all but hides the hat. @param {string} text */
export const withHats = (text) =>
  text.split(/(\p{L}\u0302)/u).map((part, index) => (index % 2 ? html`<var class="hatted">${part}</var>` : part));
