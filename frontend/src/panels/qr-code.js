/** A link as a QR code, large enough to scan from the back of a room. */
import { signal } from "@preact/signals";
import { encode } from "uqr";
import { Dialog } from "../controls/dialog.js";
import { html } from "../html.js";

/** What the largest QR code holds. A link is ASCII, so its characters are bytes. */
export const LONGEST_QR_LINK = 2953;

/** The link whose code is on show. */
export const qrLink = signal("");

function close() {
  qrLink.value = "";
}

export function QrCode() {
  if (!qrLink.value) return null;
  const { size, data } = encode(qrLink.value, { ecc: "L", border: 4 });
  const squares = data.flatMap((row, y) => row.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")));
  return html`
    <${Dialog} title="Scan to open this experiment" onClose=${close}>
      <svg class="qr-code" role="img" aria-label="QR code of the link" viewBox=${`0 0 ${size} ${size}`}><path d=${squares.join("")} /></svg>
    <//>`;
}
