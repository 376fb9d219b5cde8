/** Each agent's curves, and those of its last life as ghosts. */
/** @import { Curve, Frame } from "../connection/protocol.js" */
import { signal } from "@preact/signals";
import { opened } from "./store.js";

/** @typedef {{title: string, generation: number, curves: Curve[]}} Life */

export const lives = signal(/** @type {{now: Life, ghost: Life | null}[]} */ ([]));

/** @param {Frame} frame */
export function recordCurves({ agents }) {
  if (agents.every(({ curves }) => !curves)) return;
  lives.value = agents.map(({ curves, generation }, index) => {
    const last = lives.value.at(index);
    const now = { title: opened.value.agents[index]?.title, generation, curves: curves ?? last?.now.curves ?? [] };
    const ended = last && last.now.generation !== generation && last.now.curves.some(({ values }) => values.length > 1);
    return { now, ghost: ended ? last.now : (last?.ghost ?? null) };
  });
}
