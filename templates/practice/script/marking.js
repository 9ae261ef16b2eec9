// Marks an answer against the rule that came with its part, as treedrill.marking.rule does.
import { need, negative, otherForms, plus, readings, times } from "./reading.js";

// A name before the number, as in SSE = 4, ln(x) < 1.5 or home value ≤ 30.
const LEAD_IN = /^'?([√\p{L}_][\p{L}\p{N}_()^]*( [\p{L}_][\p{L}\p{N}_]*)* ?([<>]=?|[=≈≤≥])|[=≈~])? ?/u;

function markChoice(rule, text) {
  const letters = [...text.replace(/\b(and|or)\b|[ ,;/&+.:()[\]]/g, "").toUpperCase()].sort();
  need(letters.length && letters.every((each, k) => each in rule.choices && each !== letters[k + 1]));
  if (letters.join("") === rule.answer) return { verdict: "right" };
  const chosen = rule.several || letters.length === 1 ? letters : [];
  const mistakes = chosen.filter((each) => !rule.answer.includes(each)).map((each) => rule.choices[each]);
  return { verdict: "wrong", mistake: mistakes.find(Boolean) };
}

function markValue(rule, value) {
  const beyond = (end) => plus(value, negative(end.split("/").map(BigInt)))[0];
  const within = ([low, high]) => beyond(low) >= 0n && beyond(high) <= 0n;
  if (rule.accepted.some(within)) return { verdict: "right" };
  return { verdict: "wrong", mistake: rule.mistakes.find(([, ends]) => within(ends))?.[0] };
}

/** The verdict on what was typed, and the name of its mistake if it has one. */
export function mark(rule, typed) {
  const text = typed
    .replace(/[¼-¾⅐-⅟]/g, " $&")
    .replace(/[¼-¾⅐-⅟！-～]/g, (letter) => letter.normalize("NFKC"))
    .replace(/[−–—]/g, "-").replace(/⁄/g, "/").replace(/[\u200b\ufeff]/g, "")
    .replace(/\s+/g, " ").trim().toLowerCase();
  if (/^(-{0,2}|n\/?a|blank)$/.test(text)) return { verdict: "blank" };
  try {
    if (rule.kind === "choice") return markChoice(rule, text);
    const bare = text.replace(LEAD_IN, "");
    const scale = [1n, bare.endsWith("%") && !rule.percent ? 100n : 1n];
    const known = (values) => values
      .map((value) => markValue(rule, value))
      .filter(({ verdict, mistake }) => verdict === "right" || mistake);
    const meant = known(readings(bare.replace(/ ?%$/, "")).map((value) => times(value, scale)));
    need(meant.every(({ mistake }) => mistake === meant[0].mistake));
    return meant[0] ?? known(otherForms(bare, rule.percent))[0] ?? { verdict: "wrong" };
  } catch (error) {
    if (error instanceof RangeError) return { verdict: "unreadable" };
    throw error;
  }
}
