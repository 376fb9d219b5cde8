/** A card that charts one curve of every agent, with a choice of curve and of axis. */
/** @import { Curve } from "../connection/protocol.js" */
/** @import { Drawing } from "./plot.js" */
import { useComputed, useSignal, useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";
import { Select } from "../controls/inputs.js";
import { html } from "../html.js";
import { lives } from "../state/curves.js";
import { opened } from "../state/store.js";
import { theme } from "../state/theme.js";
import { useSize } from "../use-size.js";
import { createPlot } from "./plot.js";

/** @typedef {"steps" | "episodes"} Axis */

/** Where on an axis a curve was at a step. @param {Curve} curve @param {Axis} axis @param {number} step @param {number} born */
function positionOf(curve, axis, step, born) {
  if (step < born) return Number.NaN;
  if (axis === "steps") return step - born;
  return curve.episodes[curve.steps.findIndex((reached) => reached >= step)] ?? Number.NaN;
}

/**
 * Counted from where its agent started afresh, so that a curve lies over its ghost.
 * @param {Curve | undefined} curve @param {Axis} axis @returns {Drawing["line"]}
 */
const lineOf = (curve, axis, born = 0) => [
  Array.from(curve?.[axis] ?? [], (at) => (axis === "steps" ? at - born : at)),
  Array.from(curve?.values ?? [], (value) => (Number.isFinite(value) ? value : null)),
];

/** @param {Curve | undefined} curve */
const hasLine = (curve) => (curve?.values.filter(Number.isFinite).length ?? 0) > 1;

/** @param {{slot: number}} props which of the agent's curves to show until the user picks one */
export function Chart({ slot }) {
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  const size = useSize(holder);
  const wantedCurve = useSignal("");
  const wantedAxis = useSignal(/** @type {Axis} */ ("steps"));
  const acts = useComputed(() => opened.value.agents[0].acts);
  const unit = useComputed(() => opened.value.agents[0].unit);
  const axis = useComputed(() => (acts.value ? wantedAxis.value : "steps"));
  const curves = useComputed(() => lives.value.at(0)?.now.curves ?? []);
  const curve = useComputed(() => curves.value.find(({ name }) => name === wantedCurve.value) ?? curves.value.at(slot));
  const ghost = useComputed(() => lives.value.at(0)?.ghost?.curves.find(({ name }) => name === curve.value?.name));
  const plot = useSignal(/** @type {ReturnType<typeof createPlot> | null} */ (null));

  useSignalEffect(() => {
    if (!holder.current) return undefined;
    const made = createPlot(holder.current, theme.value);
    plot.value = made;
    return made.destroy;
  });
  useSignalEffect(() => plot.value?.resize(size.value));
  useSignalEffect(() => {
    const shown = curve.value;
    const life = lives.value.at(0);
    const born = life?.now.born ?? 0;
    plot.value?.draw({
      line: lineOf(shown, axis.value, born),
      ghost: lineOf(ghost.value, axis.value, life?.ghost?.born),
      edits: shown ? opened.value.experiment.edits.map(({ step }) => positionOf(shown, axis.value, step, born)) : [],
    });
  });

  /** @param {{value: unknown}} signal */
  const into = (signal) => (/** @type {unknown} */ value) => {
    signal.value = value;
  };
  const axes = acts.value
    ? ["steps", "episodes"].map((value) => ({ value, label: value }))
    : [{ value: "steps", label: `${unit.value}s` }];
  return html`
    <section class="card chart">
      <div class="chart-title">
        <${Select} label=${`Chart ${slot + 1}`} value=${curve.value?.name ?? ""} onPick=${into(wantedCurve)}
          options=${curves.value.map(({ name, title }) => ({ value: name, label: title }))} />
      </div>
      <div class="plot" ref=${holder} role="img" aria-label=${`${curve.value?.title ?? "Empty"} chart`} />
      ${![curve.value, ghost.value].some(hasLine) && html`<p class="note empty">Nothing to plot yet</p>`}
      <div class="chart-foot">
        <span class="clipped">${ghost.value && html`<i class="key-ghost" />${lives.value[0].ghost?.title}, before`}</span>
        <${Select} label=${`Axis of chart ${slot + 1}`} value=${axis.value} options=${axes} onPick=${into(wantedAxis)} />
      </div>
    </section>`;
}
