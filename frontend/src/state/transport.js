/** Moving through time. */
import { send } from "../connection/socket.js";
import { change } from "./changes.js";
import { playing, status } from "./store.js";

export function togglePlay() {
  send({ type: playing.value ? "pause" : "play" });
  // Frames say whether the run is playing, but none may come during a wait.
  if (status.value) playing.value = !playing.value;
}

export const pause = () => send({ type: "pause" });
export const step = () => send({ type: "step" });
export const finishEpisode = () => send({ type: "episode" });
export const reset = () => change({ type: "reset" });

/** @param {string} action */
export const move = (action) => send({ type: "move", action });
