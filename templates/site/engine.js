// The page's side of the worker: starting it, asking it for things, and saying how it stands.
import { $, fill } from "../practice/script/elements.js";
import { actions } from "../practice/script/navigation.js";
import { catalog } from "./catalog.js";

// Pyodide reports some failures only by never finishing.
const LONGEST_SILENCE = 120_000;
// A shorter wait is not worth a message.
const NOTICEABLE = 300;

/** `status` is "loading", "ready" or "failed". */
export const engine = { status: "loading", share: 0, whenReady: () => {} };
let worker;
let silence;
let waiting = 0;
/** The jobs not yet answered. Only the first has been sent. */
const queue = [];

function paintEngine(error = "") {
  const failed = engine.status === "failed";
  fill($("#engine"), {
    loading: waiting && engine.status === "loading", working: waiting && engine.status === "ready",
    failed, error,
  });
  $("#engine progress").value = engine.share;
  document.documentElement.dataset.engine = engine.status;
}

function halt() {
  worker?.terminate();
  for (const job of queue.splice(0)) job.done();
}

function fail(cause) {
  // For whoever hosts the site.
  console.warn("The engine did not load:", cause?.message ?? cause ?? "it stopped answering");
  halt();
  clearTimeout(silence);
  engine.status = "failed";
  paintEngine();
}

const sendNext = () => queue.length && engine.status === "ready" && worker.postMessage(queue[0].request);

function listen({ data: { share, ready, reply, failure } }) {
  if (failure !== undefined) return fail(failure);
  if (reply) {
    queue.shift().done(reply);
    return sendNext();
  }
  clearTimeout(silence);
  if (ready) {
    engine.status = "ready";
    sendNext();
    engine.whenReady();
  } else {
    engine.share = share;
    silence = setTimeout(fail, LONGEST_SILENCE);
  }
  paintEngine();
}

/** Jobs that were asked for before the first start wait for it. */
export function startEngine() {
  if (worker) halt();
  Object.assign(engine, { status: "loading", share: 0 });
  listen({ data: { share: 0 } });
  try {
    worker = Object.assign(new Worker(catalog.worker, { type: "module" }), { onmessage: listen, onerror: fail });
    worker.postMessage({ ...catalog.engine, base: new URL(".", location.href).href });
  } catch (error) {
    fail(error);
  }
}

/** The engine's reply, or nothing if it has failed. A job that nobody awaits yet is `spare`. */
export function ask(request, spare = false) {
  if (engine.status === "failed") return Promise.resolve();
  return new Promise((done) => {
    const sent = engine.status === "ready" ? 1 : 0;
    const place = spare ? -1 : queue.findIndex((job, k) => k >= sent && job.spare);
    queue.splice(place < 0 ? queue.length : place, 0, { request, done, spare });
    if (queue.length === 1) sendNext();
  });
}

/** Says so while the student is kept waiting for a promise. */
export async function awaited(promise) {
  let shown = false;
  const timer = setTimeout(() => {
    shown = true;
    waiting++;
    paintEngine();
  }, NOTICEABLE);
  const result = await promise;
  clearTimeout(timer);
  if (shown) waiting--;
  paintEngine();
  return result;
}

export const complain = (error) => paintEngine(error);

Object.assign(actions, {
  restart: startEngine,
  dismiss: () => fill($("#engine"), { failed: false, error: "" }),
});
