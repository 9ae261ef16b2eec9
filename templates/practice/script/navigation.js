// Moves between screens, and hands each button to its action.
import { examOf, sitting } from "./attempts.js";
import { $, $$, fill } from "./elements.js";
import { adopt, load, save, state } from "./storage.js";
import { cards, supply } from "./supply.js";

/** Each takes a target such as { view: "problem", id }, and gives a `screen` and maybe a `paint`. */
export const screens = {};
/** By a button's data-do. Each takes the button. */
export const actions = {};
export let at;
export let repaint = () => {};

const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };
let lastTap;

/** The history can outlive the problems that it names, and an exam cannot be left. */
function allowed(target) {
  if (sitting()) {
    const id = target.examined && state.exam.ids.includes(target.id) ? target.id : state.exam.current;
    return { view: "problem", id, examined: true };
  }
  if (target.examined && !examOf(target.id)) return { view: "exam" };
  const known = target.view === "problem" ? cards.has(target.id) : target.view in screens;
  return known ? target : supply.home();
}

/** The keyboard can scroll only what it can focus. */
export function makeScrollable(root) {
  for (const box of $$("table[style], pre, figure:not(label figure)", root)) box.tabIndex = 0;
}

async function show(wanted) {
  const target = (at = allowed(wanted));
  const { screen, paint = () => {} } = await screens[target.view](target);
  if (at !== target) return false;
  repaint = paint;
  repaint();
  makeScrollable(screen);
  $("main").replaceChildren(screen);
  fill($("header"), { studying: !sitting() });
  const tab = target.examined ? "exam" : target.view === "lesson" ? "lessons" : target.view;
  for (const button of $$("header nav button")) button.setAttribute("aria-current", button.dataset.tab === tab);
  return true;
}

/** A target with a `link` shows it in the address bar. */
export async function go(target, record = "pushState") {
  try {
    if (record) history[record](target, "", location.href.split("#")[0] + (target.link ?? ""));
  } catch {
    // Some previews forbid a history; only the Back button is lost.
  }
  if (!(await show(target))) return;
  save();
  scrollTo(0, 0);
  const heading = $$("main h2").find((each) => each.offsetParent);
  if (record === "replaceState" || !heading) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
}

/** Goes where a promise leads, unless the student has moved on meanwhile. */
export async function goWhenReady(promise) {
  const from = at;
  const target = await promise;
  if (target && at === from) await go(target);
  return target;
}

/** The second tap of a double one would press whatever the first brought under the finger. */
function dropSecondTap(event) {
  if (!event.detail) return;
  const { timeStamp, clientX, clientY } = event;
  const soon = lastTap && timeStamp - lastTap.timeStamp < DOUBLE_TAP.milliseconds;
  if (soon && Math.hypot(clientX - lastTap.clientX, clientY - lastTap.clientY) < DOUBLE_TAP.pixels) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = event.target.closest("button:not([data-do=key])") && { timeStamp, clientX, clientY };
}

Object.assign(actions, {
  go: ({ dataset }) => go({ view: dataset.tab }),
  confirm() {
    const box = $(".confirm");
    box.hidden = !box.hidden;
    $("[data-do=confirm]", box.hidden ? document : box).focus();
  },
  clear() {
    adopt();
    go({ view: "progress" });
  },
  print: () => print(),
});

export const isSupported = () => Boolean(window.DecompressionStream && window.MathMLElement);

export function start() {
  load();
  document.documentElement.classList.add("app");
  $("#app").hidden = false;
  $("#app").addEventListener("click", dropSecondTap, true);
  $("#app").onclick = ({ target }) => {
    const button = target.closest("[data-do]");
    if (button) actions[button.dataset.do](button);
  };
  // A key leaves the focus in its field, or a phone would put its keyboard away.
  $("#app").onmousedown = ({ target }) => !target.matches("[data-do=key]");
  addEventListener("popstate", (event) => event.state && go(event.state, null));
  addEventListener("storage", ({ key }) => key === supply.key && (load(), show(at)));
}
