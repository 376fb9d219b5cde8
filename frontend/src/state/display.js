/** How the page itself is shown. */
import { effect, signal } from "@preact/signals";

export const presenting = signal(false);
export const keysShown = signal(false);

export function togglePresenting() {
  presenting.value = !presenting.value;
}

export function toggleKeys() {
  keysShown.value = !keysShown.value;
}

effect(() => {
  document.body.classList.toggle("presenting", presenting.value);
});
