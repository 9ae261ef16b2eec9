// The student's progress, and keeping it. docs/formats.md describes the format.
import { $, fill } from "./elements.js";
import { cards, supply } from "./supply.js";

export const FORMAT = 1;
export let state;
let keeping = true;

const isPart = (part) => typeof part?.typed === "string" && Array.isArray(part.wrong);
const isAttempt = (attempt) => Array.isArray(attempt?.parts) && attempt.parts.every(isPart);
export const isSound = (stored) =>
  Boolean(stored?.format === FORMAT && stored.attempts) && Object.values(stored.attempts).every(isAttempt);
export const isWhole = (exam) => Array.isArray(exam?.ids) && exam.ids.every((id) => cards.has(id));

export function adopt(stored = {}) {
  state = { format: FORMAT, attempts: {}, exam: null, past: [], ...supply.afresh(), ...stored };
  supply.opened();
  if (!isWhole(state.exam)) state.exam = null;
}

export function load() {
  let stored;
  try {
    stored = JSON.parse(localStorage.getItem(supply.key));
    // What a later release stored is left as it is.
    keeping = !(stored?.format > FORMAT);
  } catch (error) {
    keeping = error instanceof SyntaxError;
  }
  adopt(isSound(stored) ? stored : {});
}

export function save() {
  try {
    if (keeping) localStorage.setItem(supply.key, JSON.stringify(state));
  } catch {
    keeping = false;
  }
  fill($("header"), { unsaved: !keeping });
}
