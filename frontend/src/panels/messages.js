/** Waits, errors, notices and warnings, in words. */
/** @import { Signal } from "@preact/signals" */
/** @import { ComponentChildren } from "preact" */
import { useSignalEffect } from "@preact/signals";
import { html } from "../html.js";
import { Icon } from "../icons.js";
import { notice, outage, problem, readableFrame, status } from "../state/store.js";
import { pause } from "../state/transport.js";

const NOTICE_MS = 8000;

/** @param {Signal<unknown>} message */
const dismissal = (message) => () => {
  message.value = null;
};

/** @param {Signal<unknown>} message */
export const dismissButton = (message) =>
  html`<button aria-label="Dismiss" onClick=${dismissal(message)}><${Icon} name="cross" /></button>`;

/** @param {{children?: ComponentChildren}} props */
export function Messages({ children }) {
  useSignalEffect(() => {
    if (!notice.value) return undefined;
    const timer = setTimeout(dismissal(notice), NOTICE_MS);
    return () => clearTimeout(timer);
  });
  const wait = outage.value ? { text: `${outage.value} Reconnecting…`, progress: null } : status.value;
  return html`
    <div class="messages" aria-live="polite">
      ${
        wait &&
        html`<p class="message wait" role="status">
          ${wait.progress === null ? html`<i class="spinner" />` : html`<progress aria-label="Progress" value=${wait.progress} />`}
          ${wait.text}
          ${wait.progress !== null && html`<button onClick=${pause}><u>Stop here</u></button>`}
        </p>`
      }
      ${problem.value?.path === null && html`<p class="message error" role="alert"><span>${problem.value.message}</span>${dismissButton(problem)}</p>`}
      ${notice.value && html`<p class="message" role="status"><span>${notice.value.text}</span>${dismissButton(notice)}</p>`}
      ${children}
    </div>`;
}

export function Warnings() {
  const { warnings = [], agents = [] } = readableFrame.value ?? {};
  const texts = [...agents.map(({ halted }) => halted), ...warnings.map(({ text }) => text)].filter(Boolean);
  return html`<div class="warnings" aria-live="polite">${texts.length > 0 && html`<p>⚠ ${texts.join(" ")}</p>`}</div>`;
}
