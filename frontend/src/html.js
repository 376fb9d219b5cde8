import htm from "htm";
import { h } from "preact";

/** JSX-like templates with no build step. */
export const html = htm.bind(h);
