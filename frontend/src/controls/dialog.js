/** @import { ComponentChildren } from "preact" */
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { html } from "../html.js";
import { Icon } from "../icons.js";

/** A sheet over the page, open for as long as it exists. @param {{title: string, onClose: () => void, children: ComponentChildren}} props */
export function Dialog({ title, onClose, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const titleId = useId();
  useLayoutEffect(() => dialog.current?.showModal(), []);
  // The page behind would take keys for its shortcuts.
  const keep = (/** @type {Event} */ event) => event.stopPropagation();
  return html`
    <dialog class="sheet card" closedby="any" ref=${dialog} aria-labelledby=${titleId} onClose=${onClose} onKeyDown=${keep}>
      <div class="row">
        <h2 id=${titleId}>${title}</h2>
        <button class="square" aria-label="Close" onClick=${() => dialog.current?.close()}><${Icon} name="cross" /></button>
      </div>
      ${children}
    </dialog>`;
}
