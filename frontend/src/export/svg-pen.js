/** A pen that writes SVG shapes where a canvas would set pixels. */
/** @import { Outline, Pen } from "../grid/pen.js" */
import { css } from "../grid/colors.js";

const NAMESPACE = "http://www.w3.org/2000/svg";
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/** @param {number[]} numbers */
const listed = (...numbers) => numbers.map((number) => Number(number.toFixed(2))).join(" ");

/** @param {number} x @param {number} y @param {number} width @param {number} height */
const box = (x, y, width, height) => `M${listed(x, y)}h${listed(width)}v${listed(height)}h${listed(-width)}z`;

/** @param {string} name @param {Record<string, unknown>} attributes those that are undefined or empty are left out */
function element(name, attributes) {
  const made = document.createElementNS(NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== "") made.setAttribute(key, String(value));
  }
  return made;
}

/** @implements {Pen} */
export class SvgPen {
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  globalAlpha = 1;
  /** As `setText` writes it: weight, size and family. */
  font = "";
  /** @type {CanvasTextAlign} */
  textAlign = "center";
  dashes = "";
  transform = "";
  #path = "";
  /** @type {object[]} */
  #saved = [];
  #root;

  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    const corners = { "stroke-linecap": "round", "stroke-linejoin": "round" };
    this.#root = element("svg", { width, height, viewBox: `0 0 ${width} ${height}`, fill: "none", ...corners });
  }

  toString() {
    return new XMLSerializer().serializeToString(this.#root);
  }

  save() {
    this.#saved.push({ ...this });
  }
  restore() {
    Object.assign(this, this.#saved.pop());
  }
  /** @type {Pen["translate"]} */
  translate(x, y) {
    this.transform += `translate(${listed(x, y)})`;
  }
  /** @type {Pen["rotate"]} */
  rotate(angle) {
    this.transform += `rotate(${listed((angle * 180) / Math.PI)})`;
  }
  /** @type {Pen["scale"]} */
  scale(x, y) {
    this.transform += `scale(${listed(x, y)})`;
  }
  /** @type {Pen["setLineDash"]} */
  setLineDash(dashes) {
    this.dashes = listed(...dashes);
  }

  beginPath() {
    this.#path = "";
  }
  /** @type {Pen["moveTo"]} */
  moveTo(x, y) {
    this.#path += `M${listed(x, y)}`;
  }
  /** @type {Pen["lineTo"]} */
  lineTo(x, y) {
    this.#path += `${this.#path ? "L" : "M"}${listed(x, y)}`;
  }
  /** @type {Pen["quadraticCurveTo"]} */
  quadraticCurveTo(...points) {
    this.#path += `Q${listed(...points)}`;
  }
  /** The grid's arcs are all whole circles. @type {Pen["arc"]} */
  arc(x, y, radius) {
    this.roundRect(x - radius, y - radius, 2 * radius, 2 * radius, radius);
  }
  /** @type {Pen["roundRect"]} */
  roundRect(x, y, width, height, radius) {
    const [across, down] = [width - 2 * radius, height - 2 * radius];
    const turn = (/** @type {number} */ dx, /** @type {number} */ dy) =>
      `a${listed(radius, radius, 0, 0, 1, dx * radius, dy * radius)}`;
    this.moveTo(x + radius, y);
    this.#path += `h${listed(across)}${turn(1, 1)}v${listed(down)}${turn(-1, 1)}`;
    this.#path += `h${listed(-across)}${turn(-1, -1)}v${listed(-down)}${turn(1, -1)}z`;
  }

  /** @param {Outline} [outline] */
  fill(outline) {
    this.#add("path", { d: outline?.text ?? this.#path, fill: this.fillStyle });
  }
  /** @param {Outline} [outline] */
  stroke(outline) {
    this.#add("path", { d: outline?.text ?? this.#path, ...this.#line });
  }
  /** @type {Pen["fillRect"]} */
  fillRect(...bounds) {
    this.#add("path", { d: box(...bounds), fill: this.fillStyle, "shape-rendering": "crispEdges" });
  }
  /** @type {Pen["strokeRect"]} */
  strokeRect(...bounds) {
    this.#add("path", { d: box(...bounds), ...this.#line });
  }

  /** @type {Pen["measureText"]} */
  measureText(text) {
    ruler.font = this.font;
    return ruler.measureText(text);
  }
  /** @type {Pen["fillText"]} */
  fillText(...lettering) {
    this.#write({ fill: this.fillStyle }, ...lettering);
  }
  /** @type {Pen["strokeText"]} */
  strokeText(...lettering) {
    this.#write(this.#line, ...lettering);
  }

  /** Each pixel becomes a square, and the squares of one colour one path. @type {Pen["drawImage"]} */
  drawImage(image, x, y, width, height) {
    const source = /** @type {OffscreenCanvasRenderingContext2D} */ (image.getContext("2d"));
    const pixels = new Uint32Array(source.getImageData(0, 0, image.width, image.height).data.buffer);
    const [across, down] = [width / image.width, height / image.height];
    /** @type {Map<number, string>} */
    const paths = new Map();
    pixels.forEach((color, at) => {
      const square = box(x + (at % image.width) * across, y + Math.floor(at / image.width) * down, across, down);
      paths.set(color, (paths.get(color) ?? "") + square);
    });
    for (const [color, d] of paths) this.#add("path", { d, fill: css(color), "shape-rendering": "crispEdges" });
  }

  get #line() {
    return { stroke: this.strokeStyle, "stroke-width": this.lineWidth, "stroke-dasharray": this.dashes };
  }

  /** @param {object} paint @param {string} text @param {number} x @param {number} y */
  #write(paint, text, x, y, widest = Infinity) {
    const [weight, size, ...family] = this.font.split(" ");
    const squeezed = this.measureText(text).width > widest;
    this.#add("text", {
      x: listed(x),
      // Slide programs ignore `dominant-baseline`, so the baseline is placed by hand.
      y: listed(y + 0.3 * Number.parseFloat(size)),
      "text-anchor": this.textAlign === "center" ? "middle" : this.textAlign === "right" ? "end" : "start",
      "font-weight": weight,
      "font-size": size,
      "font-family": family.join(" "),
      ...(squeezed && { textLength: listed(widest), lengthAdjust: "spacingAndGlyphs" }),
      ...paint,
      // XML cannot hold control characters, even escaped.
    }).textContent = text.replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, " ");
  }

  /** @param {string} name @param {Record<string, unknown>} attributes */
  #add(name, attributes) {
    const opacity = this.globalAlpha < 1 ? this.globalAlpha : undefined;
    return this.#root.appendChild(element(name, { ...attributes, opacity, transform: this.transform }));
  }
}
