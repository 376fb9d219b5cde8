/** How the page itself is shown. */
/** @import { Signal } from "@preact/signals" */
import { effect, signal } from "@preact/signals";

export const presenting = signal(false);
/** While presenting, the right-hand column gives its room to the grid until it is asked for. */
export const settingsShown = signal(false);
export const keysShown = signal(false);

/** @param {Signal<boolean>} flag */
const toggle = (flag) => () => {
  flag.value = !flag.value;
};

export const togglePresenting = toggle(presenting);
export const toggleSettings = toggle(settingsShown);
export const toggleKeys = toggle(keysShown);

effect(() => {
  document.body.classList.toggle("presenting", presenting.value);
  document.body.classList.toggle("with-settings", settingsShown.value);
});
