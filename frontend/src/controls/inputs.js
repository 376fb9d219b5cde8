/** Plain inputs, which know nothing of the experiment. */
/** @import { Option, Swatch } from "../connection/protocol.js" */
import { useSignal } from "@preact/signals";
import { html } from "../html.js";

/** @typedef {Event & {currentTarget: HTMLInputElement}} InputEvent */

/**
 * A typed number. It shows `value` again once `onCommit` has settled, so a refused number does not linger.
 * @param {{label: string, value: number | null, onCommit: (value: number | null) => unknown, blank?: string}} props
 *   `blank` says what an empty box means; without it, an empty box is ignored.
 */
export function NumberBox({ label, value, onCommit, blank }) {
  const draft = useSignal(/** @type {string | null} */ (null));
  /** @param {InputEvent} event */
  const type = ({ currentTarget }) => {
    draft.value = currentTarget.value;
  };
  /** @param {InputEvent} event */
  async function commit({ currentTarget: { value: text, valueAsNumber, validity } }) {
    if (Number.isFinite(valueAsNumber)) await onCommit(valueAsNumber);
    else if (blank && !validity.badInput) await onCommit(null);
    if (draft.value === text) draft.value = null;
  }
  // A number as somebody typed it stays whole; a third is cut to fit the box.
  const isShort = Number.isInteger(value) || String(value).length <= 10;
  const shown = value === null ? "" : isShort ? value : Number(value.toPrecision(4));
  return html`<input type="number" step="any" aria-label=${label} placeholder=${blank} value=${draft.value ?? shown}
    onInput=${type} onChange=${commit} />`;
}

/**
 * @param {{label: string, text: string, value: number, min: number, max: number, step: number,
 *   onInput: (value: number) => void, onRelease?: (value: number) => void}} props
 */
export function Slider({ label, text, value, min, max, step, onInput, onRelease }) {
  const filled = Math.min(Math.max((value - min) / (max - min), 0), 1);
  return html`<input type="range" aria-label=${label} aria-valuetext=${text} min=${min} max=${max} step=${step} value=${value}
    style=${{ "--filled": filled }}
    onInput=${(/** @type {InputEvent} */ event) => onInput(event.currentTarget.valueAsNumber)}
    onChange=${(/** @type {InputEvent} */ event) => onRelease?.(event.currentTarget.valueAsNumber)} />`;
}

/** @param {{label: string, value: unknown, options: (Swatch & Partial<Option>)[], onPick: (value: unknown) => void}} props */
export function Select({ label, value, options, onPick }) {
  const key = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));
  /** @param {string | null | undefined} name */
  const optionsIn = (name) =>
    options
      .filter(({ group }) => group === name)
      .map(
        ({ value, label, refused }) =>
          html`<option value=${key(value)} disabled=${Boolean(refused)} title=${refused}>${label}</option>`,
      );
  /** @param {InputEvent} event */
  const pick = ({ currentTarget }) => onPick(options.find(({ value }) => key(value) === currentTarget.value)?.value);
  return html`
    <select aria-label=${label} value=${key(value)} onChange=${pick}>
      ${[...new Set(options.map(({ group }) => group))].map((name) =>
        name ? html`<optgroup label=${name}>${optionsIn(name)}</optgroup>` : optionsIn(name),
      )}
    </select>`;
}
