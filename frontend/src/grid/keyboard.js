/** The keyboard on a grid that has the focus: a cursor that inspects and draws. */
/** @import { Cell } from "../connection/protocol.js" */
/** @import { Camera } from "./camera.js" */
import { brush, INSPECT } from "../state/brushes.js";
import { ARROW_KEYS, DIRECTIONS } from "../state/directions.js";
import { cancelStroke, finishStroke, strokeTo } from "../state/strokes.js";
import { hovered, onBoard, selected } from "../state/view.js";
import { clamp, moveCamera, reveal, showWhole } from "./camera.js";

export const ZOOM_STEP = 1.5;

/** @param {Cell[]} cells */
function drawThrough(...cells) {
  if (brush.value !== INSPECT) for (const cell of cells) strokeTo(cell);
}

/** @param {KeyboardEvent} event @param {Camera} camera */
export function onKeyDown(event, camera) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const cursor = onBoard(selected.value) ?? [0, 0];
  const direction = ARROW_KEYS[event.key];
  if (direction) {
    const [down, across] = DIRECTIONS[direction].step;
    /** @type {Cell} */
    const next = [clamp(cursor[0] + down, 0, camera.rows - 1), clamp(cursor[1] + across, 0, camera.cols - 1)];
    if (event.shiftKey) drawThrough(cursor, next);
    selected.value = next;
    hovered.value = null;
    reveal(camera, next);
  } else if (event.key === "Enter" || event.key === " ") {
    drawThrough(cursor);
    finishStroke();
  } else if (event.key === "Escape") {
    cancelStroke();
    selected.value = null;
    /** @type {HTMLElement} */ (event.currentTarget).blur();
  } else if (event.key === "+" || event.key === "=") moveCamera(camera, { factor: ZOOM_STEP });
  else if (event.key === "-") moveCamera(camera, { factor: 1 / ZOOM_STEP });
  else if (event.key === "0") showWhole();
  else return;
  event.preventDefault();
}

/** A stroke drawn with Shift held ends when Shift is let go. @param {KeyboardEvent} event */
export function onKeyUp({ key }) {
  if (key === "Shift") finishStroke();
}

export function onFocus() {
  selected.value = onBoard(selected.value) ?? [0, 0];
}
