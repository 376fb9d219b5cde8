/** Moving through time. */
import { send } from "../connection/socket.js";
import { change, hasEditsAfter } from "./changes.js";
import { playing, status, steps } from "./store.js";

export function togglePlay() {
  send({ type: playing.value ? "pause" : "play" });
  // Frames say whether the run is playing, but none may come during a wait.
  if (status.value) playing.value = !playing.value;
}

export const pause = () => send({ type: "pause" });
export const step = () => send({ type: "step" });
export const back = () => send({ type: "back" });
export const reset = () => change({ type: "reset" });

/** @param {number} step */
export const seek = (step) => send({ type: "seek", step });

/** @param {"steps" | "episodes" | "converged"} until @param {number} count */
export const runUntil = (until, count = 1) => send({ type: "run", until, count });

/** A move is undoable only where it drops edits that were still to come. @param {string} action */
export const move = (action) => (hasEditsAfter(steps.value) ? change : send)({ type: "move", action });
