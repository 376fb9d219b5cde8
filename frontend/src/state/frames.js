/** Takes frames in, and shows the newest one at each repaint. */
/** @import { Frame } from "../connection/protocol.js" */
import { batch } from "@preact/signals";
import { send } from "../connection/socket.js";
import { recordCurves, showCurves } from "./curves.js";
import { frame, playing, readableFrame, setup, steps } from "./store.js";

const READING_GAP_MS = 250;

/** @type {Frame[]} */
let arrived = [];
let readAt = 0;
let readTimer = 0;

/** @param {Frame} next */
export function receiveFrame(next) {
  // Curves come only when they change, so they are kept even from a frame that is never drawn.
  recordCurves(next);
  if (arrived.push(next) === 1) requestAnimationFrame(showNewest);
}

function showNewest() {
  const frames = arrived;
  arrived = [];
  for (const _ of frames) send({ type: "ack" });
  const newest = frames[frames.length - 1];
  if (newest.revision !== setup.value?.revision) return;
  batch(() => {
    frame.value = newest;
    playing.value = newest.playing;
    steps.value = newest.steps;
    // The timer shows the last frame of a run that goes idle, since no later one will.
    clearTimeout(readTimer);
    const wait = newest.playing ? readAt + READING_GAP_MS - performance.now() : 0;
    if (wait > 0) readTimer = setTimeout(showText, wait);
    else showText();
  });
}

function showText() {
  readAt = performance.now();
  readableFrame.value = frame.value;
  showCurves();
}
