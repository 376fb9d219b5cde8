/** The page's layout. */
import { computed } from "@preact/signals";
import { Chart } from "../charts/chart.js";
import { Grid } from "../grid/grid.js";
import { html } from "../html.js";
import { setup } from "../state/store.js";
import { AgentSettings } from "./agent-settings.js";
import { Brushes, BrushOptions } from "./brushes.js";
import { Header } from "./header.js";
import { Inspector, Scores } from "./inspector.js";
import { LayerBar, LayerPanels } from "./layers.js";
import { Messages, Warnings } from "./messages.js";
import { UpdateLine } from "./update-line.js";
import { WorldSettings } from "./world-settings.js";

const ready = computed(() => Boolean(setup.value));

export function App() {
  if (!ready.value)
    return html`<main class="waiting"><h1>Gridsight</h1><p>Opening the world…</p><${Messages} /></main>`;
  return html`
    <${Header} />
    <${Brushes} />
    <main>
      <${LayerBar} />
      <div class="stage">
        <${Grid} index=${0} />
        <${LayerPanels} index=${0} />
        <${Messages} />
      </div>
      <div class="under-stage"><${BrushOptions} /><${Warnings} /></div>
      <div class="cards">
        <${UpdateLine} index=${0} />
        <${Chart} slot=${0} />
        <${Chart} slot=${1} />
      </div>
    </main>
    <aside class="sidebar" aria-label="Settings and readings">
      <${AgentSettings} index=${0} />
      <${WorldSettings} />
      <${Inspector} index=${0} />
      <${Scores} index=${0} />
    </aside>`;
}
