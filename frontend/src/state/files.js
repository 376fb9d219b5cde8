/** Opening and saving files. */
/** @import { Results } from "../connection/protocol.js" */
import { request } from "../connection/socket.js";
import { change } from "./changes.js";
import { opened, problem } from "./store.js";

/** The server would refuse a larger file too, but only after all of it had been sent. */
const LARGEST_FILE_MB = 16;

/** Rejects with the reason in words. @param {File} file */
export async function readText(file) {
  if (file.size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`It is larger than ${LARGEST_FILE_MB} MB.`);
  return file.text().catch(() => Promise.reject(new Error("The browser could not read it.")));
}

/** @param {File | undefined} file */
export async function openFile(file) {
  if (!file) return;
  /** @param {string | undefined} reason */
  const refuse = (reason) => {
    problem.value = { message: `${file.name} could not be opened. ${reason}`, path: null };
  };
  try {
    if (!(await change({ type: "open", file: await readText(file) }))) refuse(problem.value?.message);
  } catch (error) {
    refuse(/** @type {Error} */ (error).message);
  }
}

export function listenForFiles() {
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
}

/** @param {string} name @param {Blob} blob */
export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {string} name @param {string} text */
export const download = (name, text, type = "application/json") => save(name, new Blob([text, "\n"], { type }));

export const saveExperiment = () => download("experiment.json", JSON.stringify(opened.value.experiment, null, 2));

/** @param {(results: Results["results"]) => void} use */
export function withResults(use) {
  request({ type: "results" }, (reply) => {
    if (reply.type === "results") use(reply.results);
    else if (reply.type === "error") problem.value = { message: reply.message, path: null };
  });
}

export const saveResults = () => withResults((results) => download("results.json", JSON.stringify(results)));
