import { html } from "./html.js";

/** Text with each letter like T̂ given a drawn hat, since many fonts all but hide their own. @param {string} text */
export const withHats = (text) =>
  text
    .split(/(\p{L}\u0302)/u)
    .map((part, index) => (index % 2 ? html`<var class="hatted">${part.slice(0, -1)}</var>` : part));
