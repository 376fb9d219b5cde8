/** Each agent's curves, and those of its last life as ghosts. */
/** @import { Curve, Frame } from "../connection/protocol.js" */
import { signal } from "@preact/signals";
import { opened } from "./store.js";

/** @typedef {{title: string, generation: number, curves: Curve[]}} Life */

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
  recorded = agents.map(({ curves, generation }, index) => {
    const last = recorded.at(index);
    const now = { title: opened.value.agents[index]?.title, generation, curves: curves ?? last?.now.curves ?? [] };
    const ended = last && last.now.generation !== generation && last.now.curves.some(({ values }) => values.length > 1);
    return { now, ghost: ended ? last.now : (last?.ghost ?? null) };
  });
}
