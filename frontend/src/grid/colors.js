/** The blue-to-orange scale. A colour is packed as ImageData keeps it, so that a large grid costs one look-up a cell. */
/** @import { Scale } from "../connection/protocol.js" */
import { computed } from "@preact/signals";
import { theme } from "../state/theme.js";

const SHADES = 64;
const OPAQUE = 0xff000000;
const GROUP_TINTS = ["#3d8bfd", "#f59f00", "#37b24d", "#e64980", "#7950f2", "#15aabf", "#94b816", "#e8590c", "#868e96"];

/** @param {string} hex such as #1f5fc4 */
export function pack(hex) {
  const rgb = Number.parseInt(hex.slice(1), 16);
  return (OPAQUE | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16)) >>> 0;
}

/** @param {number} color */
export const css = (color) => `rgb(${color & 0xff} ${(color >> 8) & 0xff} ${(color >> 16) & 0xff})`;

/** @param {number} from @param {number} to @param {number} share */
export function mix(from, to, share) {
  let color = OPAQUE;
  for (let shift = 0; shift < 24; shift += 8) {
    color |= Math.round(((from >> shift) & 0xff) * (1 - share) + ((to >> shift) & 0xff) * share) << shift;
  }
  return color >>> 0;
}

const ramp = computed(() => {
  const { negative, floor, positive } = theme.value;
  return Uint32Array.from({ length: 2 * SHADES + 1 }, (_, shade) =>
    mix(pack(floor), pack(shade < SHADES ? negative : positive), Math.abs(shade - SHADES) / SHADES),
  );
});

/** The function from a number to its colour. No number gives bare floor. @param {Pick<Scale, "low" | "high">} scale */
export function colorScale({ low, high }) {
  const colors = ramp.value;
  const palest = Math.min(Math.max(0, low), high);
  const up = high > palest ? SHADES / (high - palest) : 0;
  const down = low < palest ? SHADES / (palest - low) : 0;
  return (/** @type {number} */ value) => {
    const distance = value - palest;
    const shade = distance > 0 ? Math.min(distance * up, SHADES) : Math.max(distance * down, -SHADES);
    return colors[SHADES + (Math.round(shade) || 0)];
  };
}

export const groupTints = computed(() => GROUP_TINTS.map((tint) => mix(pack(theme.value.floor), pack(tint), 0.35)));
