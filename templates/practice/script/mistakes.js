// The list of a student's mistakes, each in the words of its feedback.
import { attemptAt } from "./attempts.js";
import { $, $$, fragment, inWords, row } from "./elements.js";
import { cards, supply } from "./supply.js";

// How long a screen waits for words that may have to be made again.
const PATIENCE = 500;
const FIRST_SHOWN = 20;

/** Each named mistake once, the commonest first, with the problems in which it was made. */
export function mistakesMade() {
  const made = new Map();
  for (const card of cards.values()) {
    attemptAt(card)?.parts.forEach((part, index) => {
      for (const { mistake, typed } of part.wrong.filter((each) => each.mistake)) {
        const key = `${card.kind} ${mistake}`;
        const problems = (made.get(key)?.problems ?? new Set()).add(card.id);
        made.set(key, { card, index, typed, mistake, problems });
      }
    });
  }
  return [...made.values()].reverse().sort((a, b) => b.problems.size - a.problems.size);
}

async function addFeedback(line, { card, index, typed, mistake }) {
  const form = $$(".part", fragment((await supply.content(card.id)) ?? ""))[index];
  const chosen = (why) => typed.includes(why.closest(".option")?.querySelector("input").value ?? "");
  const why = form && $$(".why", form).find((each) => each.dataset.mistake === mistake && chosen(each));
  $(".feedback", line).append(...(why?.childNodes ?? [inWords(mistake)]));
}

function addRows(list, made) {
  return Promise.all(made.map((slip) => {
    const problems = slip.problems.size;
    const line = row("slip", { title: slip.card.title, problems, repeated: problems > 1 }, slip.card.id);
    return addFeedback(list.appendChild(line), slip);
  }));
}

export function listMistakes(section) {
  const [made, list, more] = [mistakesMade(), $(".slips", section), $(".more", section)];
  section.hidden = !made.length;
  more.hidden = made.length <= FIRST_SHOWN;
  more.onclick = () => {
    more.hidden = true;
    addRows(list, made.slice(FIRST_SHOWN));
  };
  const waited = new Promise((done) => setTimeout(done, PATIENCE));
  return Promise.race([addRows(list, made.slice(0, FIRST_SHOWN)), waited]);
}
