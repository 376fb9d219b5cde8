/** The WebSocket: it reconnects by itself, and keeps each request until it is answered. */
/** @import { Frame, Message, Reply, Request } from "./protocol.js" */
import { batch } from "@preact/signals";
import { decodeFrame } from "./frame.js";

/**
 * @typedef {object} Listener
 * @property {(message: Message, asked: Request | undefined) => void} onMessage
 * @property {(frame: Frame) => void} onFrame
 * @property {(reason: string) => void} onDrop
 * @typedef {{message: Request, onReply: (reply: Reply) => void}} Question
 */

const TOO_BIG = 1009;
const GREETING_ID = 0;
const FIRST_RETRY_MS = 250;
const SLOWEST_RETRY_MS = 5000;

/** @type {WebSocket} */
let socket;
let greeted = false;
let lastId = GREETING_ID;
let retryMs = FIRST_RETRY_MS;
/** @type {Map<number, Question>} */
const unanswered = new Map();

/** @param {Listener} listener */
export function connect(listener) {
  const url = new URL("ws", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.binaryType = "arraybuffer";
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") batch(() => deliver(JSON.parse(data), listener));
    else listener.onFrame(decodeFrame(data));
  };
  socket.onclose = ({ code, reason }) => {
    greeted = false;
    unanswered.delete(GREETING_ID);
    // Sending it again would only drop the next socket too.
    if (code === TOO_BIG) {
      for (const id of [...unanswered.keys()]) {
        deliver({ type: "error", id, message: "That is too large for the server to accept.", path: null }, listener);
      }
    }
    listener.onDrop(reason);
    setTimeout(connect, retryMs, listener);
    retryMs = Math.min(2 * retryMs, SLOWEST_RETRY_MS);
  };
}

/** @param {Message} message @param {Listener} listener */
function deliver(message, listener) {
  let question;
  if ("id" in message && message.id !== null) {
    question = unanswered.get(message.id);
    unanswered.delete(message.id);
    question?.onReply(message);
    retryMs = FIRST_RETRY_MS;
  }
  listener.onMessage(message, question?.message);
}

/** Sends a new socket's first request, then those that the last socket left unanswered. @param {Request} message @param {Question["onReply"]} onReply */
export function greet(message, onReply) {
  greeted = true;
  const waiting = [...unanswered];
  unanswered.set(GREETING_ID, { message, onReply });
  send({ ...message, id: GREETING_ID });
  for (const [id, question] of waiting) send({ ...question.message, id });
}

/** Sends a message that is not worth keeping if the socket is down. @param {Request} message */
export function send(message) {
  if (greeted && socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/**
 * Sends a message that must arrive. `onReply` runs before the listener hears the reply, so it sees the state as it was.
 * @param {Request} message @param {Question["onReply"]} onReply
 */
export function request(message, onReply) {
  unanswered.set(++lastId, { message, onReply });
  send({ ...message, id: lastId });
}
