/** uPlot, set up for a live curve, its ghost and the marks of edits. */
/** @import { Theme } from "../state/theme.js" */
import uPlot from "uplot";
import { brief } from "../format.js";

/**
 * @typedef {[number[], (number | null)[]]} Line
 * @typedef {{line: Line, ghost: Line, edits: number[]}} Drawing
 */

const WHOLE_STEPS = Array.from({ length: 15 }, (_, power) => [1, 2, 5].map((digit) => digit * 10 ** power)).flat();

/** uPlot's types describe only its first mode. @param {Line[]} lines */
const dataOf = (...lines) => /** @type {uPlot.AlignedData} */ (/** @type {unknown} */ ([null, ...lines]));

/** @param {uPlot} plot @param {number[]} edits @param {string} color */
function markEdits(plot, edits, color) {
  const { ctx, bbox } = plot;
  const columns = new Set(edits.map((at) => Math.round(plot.valToPos(at, "x", true))));
  const unit = devicePixelRatio;
  ctx.save();
  ctx.fillStyle = color;
  for (const x of columns) {
    if (!(x >= bbox.left && x <= bbox.left + bbox.width)) continue;
    ctx.globalAlpha = 0.35;
    ctx.fillRect(x, bbox.top, unit, bbox.height);
    ctx.globalAlpha = 1;
    ctx.fillRect(x - 2 * unit, bbox.top - 2 * unit, 5 * unit, 4 * unit);
  }
  ctx.restore();
}

/** @param {HTMLElement} holder @param {Theme} theme */
export function createPlot(holder, theme) {
  /** @type {number[]} */
  let edits = [];
  /** @type {uPlot.Axis} */
  const axis = {
    stroke: theme.muted,
    font: `11px ${theme.font}`,
    ticks: { show: false },
    values: (_, ticks) => ticks.map(brief),
    gap: 3,
  };
  // Each line has its own x values, which is what uPlot's second mode is for.
  const series = { facets: ["x", "y"].map((scale) => ({ scale, auto: true })), points: { show: false } };
  const plot = new uPlot(
    {
      mode: 2,
      width: 0,
      height: 0,
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_, __, high) => [0, high || 1] },
        y: { range: (_, low, high) => (low === null ? [0, 1] : uPlot.rangeNum(low, high, 0.05, true)) },
      },
      axes: [
        { ...axis, size: 18, space: 40, grid: { show: false }, incrs: WHOLE_STEPS },
        { ...axis, size: 42, space: 26, grid: { stroke: theme.line, width: 1 } },
      ],
      series: [
        {},
        { ...series, stroke: theme.slate, width: 1.25, dash: [4, 3], alpha: 0.8 },
        { ...series, stroke: theme.accent, width: 1.75 },
      ],
      hooks: { draw: [(drawn) => markEdits(drawn, edits, theme.bad)] },
    },
    dataOf([[], []], [[], []]),
    holder,
  );
  return {
    /** @param {Drawing} drawing */
    draw(drawing) {
      edits = drawing.edits;
      plot.setData(dataOf(drawing.ghost, drawing.line));
    },
    resize: (/** @type {{width: number, height: number}} */ size) => plot.setSize(size),
    destroy: () => plot.destroy(),
  };
}
