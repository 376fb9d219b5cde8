// Runs before the page's own scripts. It counts the frames that are drawn, and times the answer to each stroke.
window.watched = { repaints: 0, onAnswer: () => {} };

let releasedAt = 0;
let strokeId = null;
let strokeRevision = null;
let repaintDue = false;

addEventListener("pointerup", (event) => (releasedAt = event.timeStamp), { capture: true });

/** A task queued during a repaint runs once that repaint's drawing is done. */
const afterRepaint = (action) => requestAnimationFrame(() => setTimeout(action));

async function onFrame(buffer) {
  if (!repaintDue) {
    repaintDue = true;
    requestAnimationFrame(() => {
      repaintDue = false;
      watched.repaints++;
    });
  }
  if (strokeRevision === null) return;
  const { decodeFrame } = await import("/src/connection/frame.js");
  const { revision, agents } = decodeFrame(buffer);
  if (revision !== strokeRevision) return;
  strokeRevision = null;
  const received = performance.now() - releasedAt;
  afterRepaint(() =>
    watched.onAnswer({ received, drawn: performance.now() - releasedAt, cells: [...agents[0].layer.cells] }),
  );
}

window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    this.addEventListener("message", ({ data }) => {
      if (typeof data !== "string") onFrame(data);
      else if (strokeId !== null) {
        const { id, revision } = JSON.parse(data);
        if (id === strokeId) [strokeId, strokeRevision] = [null, revision];
      }
    });
  }

  send(text) {
    const { type, id } = JSON.parse(text);
    if (type === "paint") strokeId = id;
    super.send(text);
  }
};
