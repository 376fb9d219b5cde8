/** @import { InputEvent } from "../controls/inputs.js" */
import { useRef } from "preact/hooks";
import { Menu } from "../controls/menu.js";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { change } from "../state/changes.js";
import { openFile, saveExperiment, saveResults } from "../state/files.js";
import { hello, opened } from "../state/store.js";
import { Worksheet } from "../worksheet/worksheet.js";
import { Share } from "./share.js";
import { StepCounter, Transport } from "./transport.js";

export function Header() {
  return html`
    <header>
      <div class="group"><h1>Gridsight</h1><${Worlds} /><${OpenButton} /><${Worksheet} /></div>
      <${Transport} />
      <div class="group end"><${StepCounter} /><${Export} /><${Share} /></div>
    </header>`;
}

function Worlds() {
  const presets = hello.value?.presets ?? [];
  const current = presets.find(({ name }) => name === opened.value.preset);
  const face = html`<span class="unseen">World: </span><span class="clipped">${current?.title ?? "Your own"}</span><${Icon} name="down" />`;
  return html`
    <${Menu} kind="worlds" face=${face}>
      ${presets.map(
        ({ name, title, source, rules }) => html`
          <button class="item" aria-current=${name === current?.name} onClick=${() => change({ type: "open", preset: name })}>
            <b>${title}</b><span>${rules}</span><cite>${source}</cite>
          </button>`,
      )}
    <//>`;
}

function OpenButton() {
  const input = useRef(/** @type {HTMLInputElement | null} */ (null));
  /** @param {InputEvent} event */
  function open({ currentTarget }) {
    openFile(currentTarget.files?.[0]);
    // Otherwise choosing the same file again would not count as a change.
    currentTarget.value = "";
  }
  return html`
    <button title="Open an experiment file, or drop one on the page" onClick=${() => input.current?.click()}>Open</button>
    <input type="file" hidden ref=${input} onChange=${open} />`;
}

function Export() {
  return html`
    <${Menu} kind="export" face=${html`Export<${Icon} name="down" />`}>
      <button class="item" onClick=${saveExperiment}><b>Experiment file</b><span>The world, agent, seed and edits, to open again.</span></button>
      <button class="item" onClick=${saveResults}><b>Results</b><span>Values, Q-table, policy and returns so far, as JSON.</span></button>
    <//>`;
}
