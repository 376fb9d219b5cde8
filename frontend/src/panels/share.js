/** The link to this moment. */
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Menu } from "../controls/menu.js";
import { count } from "../format.js";
import { html } from "../html.js";
import { fragment, linkTo } from "../state/address.js";
import { saveExperiment } from "../state/files.js";
import { opened, steps } from "../state/store.js";

/** Many servers and chat programs cut a longer link. */
const LONGEST_LINK = 8 * 1024;

export const Share = () => html`<${Menu} kind="share" face="Share"><${Offer} /><//>`;

function Offer() {
  // The moment of the click: the run may go on while the panel is open.
  const now = useMemo(() => ({ link: linkTo(fragment.peek()), step: steps.peek(), setup: opened.peek() }), []);
  const worldAlone = useSignal(false);
  if (now.link.length <= LONGEST_LINK) {
    return html`<${CopiedLink} link=${now.link} about=${`It opens this experiment, paused at step ${count(now.step)}.`} />`;
  }
  const edited = now.setup.experiment.edits.length > 0;
  const chooseWorld = () => {
    worldAlone.value = true;
  };
  return html`
    <p>${edited ? "With its edits, this" : "This"} link is ${Math.ceil(now.link.length / 1024)} KB long, and some programs would cut it.</p>
    <button onClick=${saveExperiment}>Save the experiment as a file</button>
    ${
      worldAlone.value
        ? html`<${CopiedLink} link=${linkTo(now.setup.present_link)} about="It opens the present world, with nothing learned yet." />`
        : html`<button onClick=${chooseWorld}>Copy a link to the present world alone</button>`
    }`;
}

/** @param {{link: string, about: string}} props */
function CopiedLink({ link, about }) {
  const copied = useSignal(false);
  const field = useRef(/** @type {HTMLInputElement | null} */ (null));
  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      copied.value = true;
    } catch {
      // The clipboard is closed to a page served without HTTPS, so the user copies the link.
      field.current?.select();
    }
  }
  useEffect(() => void copy(), [link]);
  return html`
    <p role="status"><b>${copied.value ? "Link copied." : "Copy this link."}</b> ${about}</p>
    <input type="text" readonly aria-label="Link" value=${link} ref=${field} onFocus=${() => field.current?.select()} />`;
}
