/** What stands for an agent wherever several are shown. */
import { html } from "../html.js";
import { LOOKS } from "../state/agents.js";

/** @param {number} index */
export const tint = (index) => ({ "--tint": `var(--${LOOKS[index].color})` });

/** Its letter, and a piece of its line in the charts. @param {{index: number}} props */
export function AgentKey({ index }) {
  const { letter, dash } = LOOKS[index];
  return html`
    <span class="agent-key" style=${tint(index)}>
      <b>${letter}</b><svg aria-hidden="true"><path d="M0 2H20" stroke-dasharray=${dash.join(" ")} /></svg>
    </span>`;
}
