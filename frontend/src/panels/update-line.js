/** The algorithm's formula, and the same with this step's numbers. */
import { html } from "../html.js";
import { opened, readableFrame } from "../state/store.js";
import { Formula } from "./formula.js";

/** @param {{index: number}} props */
export function UpdateLine({ index }) {
  const { unit, summary } = opened.value.agents[index];
  const { working, seen, converged } = readableFrame.value?.agents[index] ?? {};
  return html`
    <section class="card update scrolls" tabindex="0" aria-label="Update line">
      <h2>This ${unit}${converged && html`<span class="converged">${converged}</span>`}</h2>
      <p class="story">${working?.story ?? summary}</p>
      ${working?.lines.map((line) => html`<${Formula} text=${line} />`)}
      ${seen?.text && html`<p class="story seen-text">${seen.text}</p>`}
    </section>`;
}
