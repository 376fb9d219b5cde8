/** Joins the socket to the state: opens the address's experiment, and takes it up again after a drop. */
/** @import { Hello, Message, Request, Setup } from "../connection/protocol.js" */
import { computed, effect } from "@preact/signals";
import { connect, greet, request, send } from "../connection/socket.js";
import { beginLesson } from "../lessons/state.js";
import { fragment, keepAddress, spareAddress, swapToken, writeAddress } from "./address.js";
import { change } from "./changes.js";
import { forgetCurves } from "./curves.js";
import { receiveFrame } from "./frames.js";
import { closeRepeats, receiveRepeats } from "./seeds.js";
import { frame, hello, notice, outage, playing, problem, ran, readableFrame, setup, status, steps } from "./store.js";
import { adviceShown, choice, layer, pageHidden, selected, speed, tableShown, viewedCell } from "./view.js";

/** As text, so that it is sent only when it really differs. */
const view = computed(() =>
  JSON.stringify({
    type: "view",
    layer: layer.value?.name,
    choice: choice.value,
    cell: viewedCell.value,
    table: tableShown.value,
    advice: adviceShown.value,
    hidden: pageHidden.value,
  }),
);
const online = computed(() => Boolean(setup.value) && !outage.value);

export function startSession() {
  connect({
    onMessage,
    onFrame: receiveFrame,
    onDrop: (reason) => {
      outage.value = reason || "The connection to the server was lost.";
    },
  });
  keepAddress();
  effect(() => {
    if (online.value) send(JSON.parse(view.value));
  });
  effect(() => {
    if (online.value) send({ type: "speed", rate: speed.value });
  });
  document.addEventListener("visibilitychange", () => {
    pageHidden.value = document.hidden;
  });
  addEventListener("hashchange", async ({ newURL }) => {
    const link = new URL(newURL).hash.slice(1);
    if (!link || !(await change({ type: "open", link }))) writeAddress();
  });
}

/** @param {Message} message @param {Request | undefined} asked */
function onMessage(message, asked) {
  if (message.type === "hello") onHello(message);
  else if (message.type === "experiment") onExperiment(message, asked);
  else if (message.type === "status") status.value = message.phase === "ready" ? null : message;
  else if (message.type === "notice") notice.value = message;
  else if (message.type === "seeds") receiveRepeats(message);
  else if (message.type === "ran") ran.value = message;
  else if (message.type === "error" && !asked) problem.value = { message: message.message, path: null };
}

/** @param {Hello} message */
function onHello(message) {
  hello.value = message;
  status.value = null;
  const link = fragment.value || location.hash.slice(1) || undefined;
  const resume = playing.value;
  greet({ type: "open", link, token: swapToken(message.token) }, (reply) => {
    if (reply.type === "error") openDefault(reply.message);
    else if (resume) send({ type: "play" });
  });
}

/** @param {string} refusal why the address could not be opened */
function openDefault(refusal) {
  problem.value = { message: `This link could not be opened, so here is the default world. ${refusal}`, path: null };
  request({ type: "open" }, (reply) => {
    if (reply.type === "experiment") spareAddress(`${reply.link}&t=0`);
  });
}

/** @param {Setup} message @param {Request | undefined} asked */
function onExperiment(message, asked) {
  if (asked?.type === "open" && !outage.value) {
    frame.value = readableFrame.value = selected.value = null;
    forgetCurves();
    closeRepeats();
    playing.value = false;
  }
  if ((asked?.type === "open" && !outage.value) || asked?.type === "lesson") beginLesson(message);
  setup.value = message;
  ran.value = null;
  steps.value = message.steps;
  outage.value = null;
}
