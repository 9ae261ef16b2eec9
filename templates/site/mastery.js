// How well each skill is known, and when one that gave trouble comes back.
// All of it follows from the attempts, so progress from two devices can simply be joined.
import { attemptAt, finished, lastTurn, resultOf, TURNS_AWAY } from "../practice/script/attempts.js";
import { total } from "../practice/script/elements.js";

// After trouble a skill returns in the same sitting, and then after these gaps, if each goes well.
const DAYS_AWAY = [1, 3, 7];
const CREDIT = { right: 1, helped: 0.5, missed: 0 };
// Mastery is the credit of this many latest problems.
export const RUN = 3;

/** The count of days by the student's own calendar. */
export const dayOf = (time) => Math.floor((time / 60_000 - new Date(time).getTimezoneOffset()) / 1440);

/** The finished problems of each kind, oldest first. */
export function histories() {
  const byKind = new Map();
  for (const card of finished()) {
    if (!byKind.has(card.kind)) byKind.set(card.kind, []);
    byKind.get(card.kind).push(card);
  }
  return byKind;
}

/** From 0 to 1, for the skills together. */
export function mastery(skills, byKind) {
  const credits = skills.flatMap(({ kind }) => (byKind.get(kind) ?? []).slice(-RUN));
  return total(credits.map((card) => CREDIT[resultOf(card)])) / (RUN * skills.length);
}

function review(history) {
  const troubled = history.findLastIndex((card) => resultOf(card) !== "right");
  if (troubled < 0) return [];
  const [card, today] = [history.at(-1), dayOf(Date.now())];
  let [day, passed] = [dayOf(attemptAt(history[troubled]).time), 0];
  // A right answer before its day does not count as a review.
  for (const later of history.slice(troubled + 1).map((each) => dayOf(attemptAt(each).time))) {
    if (passed && later < day) continue;
    if (passed === DAYS_AWAY.length) return [];
    day = later + DAYS_AWAY[passed++];
  }
  const rested = passed || day < today || lastTurn() >= attemptAt(card).turn + TURNS_AWAY[resultOf(card)];
  return [{ card, days: Math.max(0, day - today), due: day <= today && Boolean(rested) }];
}

/** For each skill that is to come back: its latest `card`, the `days` until then, and if it is `due`. */
export const reviews = () => [...histories().values()].flatMap(review).sort((a, b) => a.days - b.days);

/** The days in a row, up to today or yesterday, on which a problem was finished. */
export function streak() {
  const days = new Set(finished().map((card) => dayOf(attemptAt(card).time)));
  const today = dayOf(Date.now());
  const last = days.has(today) ? today : today - 1;
  let count = 0;
  while (days.has(last - count)) count++;
  return count;
}
