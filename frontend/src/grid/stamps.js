/** Thousands of tiny shapes, copied as pixels: filling a path for each takes longer than a frame. */
/** @import { Scene } from "./scene.js" */
import { eachOpenCell } from "./scene.js";

/** @param {number} width @param {number} height */
const blank = (width, height) =>
  /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true })
  );

let sheet = new ImageData(1, 1);
let holder = blank(1, 1);

/**
 * Draws each different cell once, and copies it to every cell with the same key. A key of 0 is left empty.
 * @param {Scene} scene @param {(index: number) => number} keyOf
 * @param {(scene: Scene, key: number, x: number, y: number) => void} draw gets the cell's middle
 */
export function stampCells(scene, keyOf, draw) {
  const { size, left, top, rows, cols } = scene.camera;
  const side = Math.round(size * devicePixelRatio);
  const width = cols * side;
  if (sheet.width !== width || sheet.height !== rows * side) {
    sheet = new ImageData(width, rows * side);
    holder = blank(sheet.width, sheet.height);
  }
  const pixels = new Uint32Array(sheet.data.buffer).fill(0);
  const pen = blank(side, side);
  pen.scale(side / size, side / size);
  /** @type {Map<number, Uint32Array>} */
  const stamps = new Map();

  /** @param {number} key */
  function carve(key) {
    pen.clearRect(0, 0, size, size);
    draw({ ...scene, pen }, key, size / 2, size / 2);
    const stamp = new Uint32Array(pen.getImageData(0, 0, side, side).data.buffer);
    stamps.set(key, stamp);
    return stamp;
  }

  eachOpenCell(scene, (index) => {
    const key = keyOf(index);
    if (!key) return;
    const stamp = stamps.get(key) ?? carve(key);
    const corner = Math.floor(index / cols) * side * width + (index % cols) * side;
    for (let down = 0; down < side; down++) {
      for (let across = 0; across < side; across++)
        pixels[corner + down * width + across] = stamp[down * side + across];
    }
  });
  holder.putImageData(sheet, 0, 0);
  scene.pen.drawImage(holder.canvas, left, top, cols * size, rows * size);
}
