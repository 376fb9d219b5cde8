import { count as counted } from "../format.js";
import { html } from "../html.js";

/**
 * @param {{what: string, first: number, count: number, total: number, page: number, turnTo: (first: number) => () => void}} props
 *   `turnTo` makes the handler that shows the page from that index.
 */
export function Pager({ what, first, count, total, page, turnTo }) {
  const last = Math.floor((total - 1) / page) * page;
  const current = first - (first % page);
  /** @param {string} name @param {string} sign @param {number} to */
  const button = (name, sign, to) =>
    html`<button aria-label=${`${name} ${what.toLowerCase()}`} disabled=${to < 0 || to > last || to === current} onClick=${turnTo(to)}>${sign}</button>`;
  return html`
    <div class="pager">
      ${button("First", "«", 0)}${button("Earlier", "‹", current - page)}
      <span>${what} ${counted(first + 1)}–${counted(first + count)} of ${counted(total)}</span>
      ${button("Later", "›", current + page)}${button("Last", "»", last)}
    </div>`;
}
