/** Each agent's curves, and those of its last life as ghosts. */
/** @import { Curve, Frame } from "../connection/protocol.js" */
import { signal } from "@preact/signals";
import { opened } from "./store.js";

/** @typedef {{title: string, unit: string, born: number, generation: number, curves: Curve[]}} Life */

/** @type {{now: Life, ghost: Life | null}[]} */
let recorded = [];
/** What the charts show. It follows what is recorded at the pace of the page's text, since drawing them is costly. */
export const lives = signal(recorded);

export function showCurves() {
  lives.value = recorded;
}

export function forgetCurves() {
  recorded = [];
  showCurves();
}

/** @param {Frame} frame */
export function recordCurves({ agents }) {
  if (agents.every(({ curves }) => !curves)) return;
  recorded = agents.map(({ curves, generation, born }, index) => {
    const last = recorded.at(index);
    const { title, unit } = opened.value.agents[index] ?? {};
    const now = { title, unit, born, generation, curves: curves ?? last?.now.curves ?? [] };
    const ended = last && last.now.generation !== generation && last.now.curves.some(({ values }) => values.length > 1);
    const ghost = ended ? last.now : last?.ghost;
    // Sweeps and steps share no axis.
    return { now, ghost: ghost?.unit === unit ? ghost : null };
  });
}
