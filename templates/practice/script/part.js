// One part of a problem: a form with choices, a number or a written answer.
import { check, compare, isWritten, markOwn, ruleOf, settle, sitting } from "./attempts.js";
import { $, $$, fill } from "./elements.js";
import { mark } from "./marking.js";
import { actions, repaint } from "./navigation.js";
import { save } from "./storage.js";

const cannotRead = (form, { typed }) => !isWritten(form) && mark(ruleOf(form), typed).verdict === "unreadable";

/** `verdict` is that of a Check just now. */
export function paintPart(form, part, { explained }, verdict) {
  const { result, typed, wrong, compared, ticks = [] } = part;
  const tried = result && result !== "missed" ? undefined : wrong.at(-1);
  // An exam gives no feedback, but nobody should lose marks to a slip of typing.
  const judged = verdict || result || (sitting() && !form.classList.contains("changing"));
  const unreadable = judged && cannotRead(form, part);
  fill(form, {
    open: !result && !sitting(), typing: !result, earned: part.earned, marked: "earned" in part,
    solved: result && result !== "missed", missed: result === "missed", compared, writing: !compared,
    wrong: tried && verdict !== "blank" && !unreadable, blank: verdict === "blank", unreadable, typed,
    tried: ruleOf(form).several ? [...(tried?.typed ?? "")].join(", ") : tried?.typed,
  });
  const key = ruleOf(form).answer;
  for (const option of $$(".option", form)) {
    const [input, why] = [$("input", option), $(".why", option)];
    const right = key.includes(input.value);
    const refuted = !right && wrong.some((each) => each.typed.includes(input.value));
    Object.assign(input, { checked: typed.includes(input.value), disabled: Boolean(result) });
    option.classList.toggle("missed", refuted);
    option.classList.toggle("right", Boolean(result) && right);
    if (why) why.hidden = !refuted && !explained;
  }
  for (const why of $$(".verdict .why", form)) why.hidden = why.dataset.mistake !== tried?.mistake;
  $$("[name=point]", form).forEach((box, k) => (box.checked = ticks.includes(k)));
  if (!key) Object.assign(form.answer, { value: typed, readOnly: Boolean(result || compared) });
}

function entered(form) {
  const chosen = $$(".option :checked", form).map((input) => input.value);
  return $(".option", form) ? chosen.join("") : form.answer.value;
}

export function wirePart(form, part, attempt) {
  form.oninput = () => {
    if (part.compared) {
      part.ticks = $$("[name=point]", form).flatMap((box, k) => (box.checked ? k : []));
      if (part.result) markOwn(form, part);
      settle(attempt);
    } else {
      Object.assign(part, { typed: entered(form), steps: attempt.steps });
      if (sitting()) part.unreadable = cannotRead(form, part);
      form.classList.add("changing");
    }
    save();
    if (sitting() || part.result) repaint();
  };
  // The keys stay when the focus leaves, or a button would move from under the finger on it.
  form.addEventListener("focusin", ({ target }) => {
    if (target.name === "answer") for (const each of $$(".part")) each.classList.toggle("active", each === form);
  });
  const stopChanging = () => {
    form.classList.remove("changing");
    if (sitting()) paintPart(form, part, attempt);
  };
  form.addEventListener("focusout", stopChanging);
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.target.type !== "checkbox") return;
    event.preventDefault();
    event.target.click();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    stopChanging();
    if (!sitting() && !part.result) submit(form, part, attempt);
  };
}

function submit(form, part, attempt) {
  let verdict;
  if (!isWritten(form)) verdict = check(form, part, attempt);
  else if (part.compared) markOwn(form, part);
  else compare(part, attempt);
  settle(attempt);
  save();
  repaint();
  paintPart(form, part, attempt, verdict);
  if (isWritten(form) && !part.result) return $(".answer", form).focus();
  if (part.result) $(".verdict", form).focus({ preventScroll: true });
  $(".verdict", form).scrollIntoView({ block: "nearest" });
  if (!part.result) $(".option.missed:has(:checked)", form)?.scrollIntoView({ block: "nearest" });
}

actions.key = (button) => {
  const input = button.form.answer;
  input.setRangeText(button.textContent, input.selectionStart, input.selectionEnd, "end");
  input.focus();
  button.form.oninput();
};
