/** @import { ComponentChildren } from "preact" */
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { html } from "../html.js";

/**
 * A button that opens a small panel. Escape, a press elsewhere, or a click on an `.item` inside closes it.
 * @param {{face: ComponentChildren, kind: string, buttonClass?: string, children: ComponentChildren}} props
 */
export function Menu({ face, kind, buttonClass, children }) {
  const open = useSignal(false);
  const root = useRef(/** @type {HTMLDivElement | null} */ (null));
  const toggle = () => {
    open.value = !open.value;
  };

  useEffect(() => {
    /** @param {Event} event */
    function dismiss({ target }) {
      if (!root.current?.contains(/** @type {Node} */ (target))) open.value = false;
    }
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, dismiss, { signal: listening.signal });
    return () => listening.abort();
  }, []);

  /** @param {Event} event */
  function close(event) {
    const picked = event.type === "click" && /** @type {Element} */ (event.target).closest(".item");
    if (!picked && /** @type {KeyboardEvent} */ (event).key !== "Escape") return;
    open.value = false;
    root.current?.querySelector("button")?.focus();
  }

  return html`
    <div class=${`menu ${kind}`} ref=${root} onKeyDown=${close}>
      <button class=${buttonClass} aria-expanded=${open.value} onClick=${toggle}>${face}</button>
      ${open.value && html`<div class="popup scrolls" onClick=${close}>${children}</div>`}
    </div>`;
}
