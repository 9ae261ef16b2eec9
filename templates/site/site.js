// Starts the site. practice/scripts.py joins this and all that it imports into one script.
import { sitting } from "../practice/script/attempts.js";
import { $, fill } from "../practice/script/elements.js";
import "../practice/script/lessons.js";
import { at, go, goWhenReady, isSupported, start } from "../practice/script/navigation.js";
import "../practice/script/problem.js";
import { cards, supply } from "../practice/script/supply.js";
import { courseNamed } from "./catalog.js";
import { engine, startEngine } from "./engine.js";
import "./progress.js";
import { sheetTarget } from "./sheet.js";
import "./solve.js";
import { study } from "./topics.js";

// The engine's download waits this long for a first problem, which it would slow down.
const HEAD_START = 500;

/** Opens #quiz=srm&seed=7, #course=srm or #topic=pruning. */
async function followLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (given.has("quiz")) return go(sheetTarget(given), "replaceState");
  await go(supply.home(), "replaceState");
  if (sitting() || !(given.has("course") || given.has("topic"))) return undefined;
  return goWhenReady(study(courseNamed(given.get("course")?.toLowerCase()).name, given.get("topic") ?? ""));
}

/** After the engine, so that its files are downloaded once. It needs HTTPS, or this computer. */
async function keepOffline() {
  try {
    await navigator.serviceWorker.register("offline.js");
    await navigator.serviceWorker.ready;
    fill($("footer"), { offline: true });
  } catch {
    // The site still works while there is a connection.
  }
}

function startSite() {
  start();
  $(".unscripted").remove();
  engine.whenReady = () => {
    // So that the next problem is drawn ahead.
    if (at.view === "problem" && $(".gain")) supply.painted($("main"), cards.get(at.id));
    keepOffline();
  };
  addEventListener("hashchange", () => !history.state && followLink());
  setTimeout(startEngine, HEAD_START);
  if (history.state) go(history.state, "replaceState");
  else followLink();
}

if (isSupported() && location.protocol !== "file:") startSite();
