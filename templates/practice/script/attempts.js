// A student's attempt at a problem, and how it comes to be right, helped or missed.
import { $, $$, total } from "./elements.js";
import { mark } from "./marking.js";
import { isWhole, state } from "./storage.js";
import { cards } from "./supply.js";

// A missed kind returns after two other problems, and one solved with help after four.
export const TURNS_AWAY = { missed: 2, helped: 4 };

export const attemptAt = (card) => state.attempts[card.id];
export const resultOf = (card) => attemptAt(card)?.result;
export const finished = () =>
  [...cards.values()].filter(resultOf).sort((a, b) => attemptAt(a).turn - attemptAt(b).turn);
export const lastTurn = () =>
  Object.values(state.attempts).reduce((last, { turn }) => Math.max(last, turn ?? 0), 0);

export const sitting = () => Boolean(state.exam && !state.exam.over);
export const exams = () => [...state.past, state.exam].filter(isWhole);
export const examOf = (id) => exams().findLast((exam) => exam.ids.includes(id));
export const isAnswered = (card) => attemptAt(card)?.parts.every(({ typed }) => typed.trim());

export const ruleOf = (form) => JSON.parse(form.dataset.rule);
export const isWritten = (form) => Boolean($("textarea", form));

/** A problem that was only looked at is as good as new. */
export function untried(card) {
  const { steps = 0, parts = [] } = attemptAt(card) ?? {};
  return !steps && !parts.some((part) => part.typed || part.wrong.length || part.result || part.compared);
}

export function attemptOn(card) {
  const parts = Array.from({ length: card.parts }, () => ({ typed: "", wrong: [] }));
  const attempt = (state.attempts[card.id] ??= { steps: 0, parts });
  if (untried(card)) attempt.opened = lastTurn();
  return attempt;
}

export function settle(attempt) {
  const results = attempt.parts.map((part) => part.result);
  if (!results.every(Boolean)) return;
  if (!attempt.result) Object.assign(attempt, { turn: lastTurn() + 1, time: Date.now() });
  attempt.result = ["missed", "helped", "right"].find((result) => results.includes(result));
}

/** The hints that had been taken when the answer was typed. */
const hintsBefore = (part, attempt) => part.steps ?? attempt.steps;

/** Marks a choice or a number. Points are earned only at the first try, and without a hint. */
export function check(form, part, attempt) {
  const { verdict, mistake } = mark(ruleOf(form), part.typed);
  if (verdict === "right") {
    part.result = part.wrong.length || hintsBefore(part, attempt) ? "helped" : "right";
    part.earned = part.result === "right" ? Number(form.dataset.points) : 0;
  } else if (verdict === "wrong") {
    part.wrong = part.wrong.filter(({ typed }) => typed !== part.typed);
    part.wrong.push({ typed: part.typed, mistake: mistake ?? null });
  }
  return verdict;
}

export function compare(part, attempt) {
  Object.assign(part, { compared: true, helped: hintsBefore(part, attempt) > 0 });
}

export function markOwn(form, part) {
  const weights = $$("[name=point]", form).map((box) => Number(box.dataset.weight ?? 1));
  const share = total(weights.filter((_, k) => part.ticks?.includes(k))) / total(weights);
  part.earned = total([share * form.dataset.points]);
  part.result = share < 0.5 ? "missed" : share < 1 || part.helped ? "helped" : "right";
}

/** Opens the solution. Whatever was entered before it is marked, whether or not it was checked. */
export function conclude(forms, attempt, examined = false) {
  attempt.explained = true;
  forms.forEach((form, k) => {
    const part = attempt.parts[k];
    if (part.result || part.compared) return;
    if (!isWritten(form)) {
      if (check(form, part, attempt) !== "right") part.result = "missed";
      return;
    }
    compare(part, attempt);
    // An exam's answer may be on paper. Any other blank is missed, until a tick says otherwise.
    if (!part.typed.trim() && !examined) markOwn(form, part);
  });
  settle(attempt);
}
