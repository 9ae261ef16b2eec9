// The screen of one problem, in practice, in a mock exam, or in the review of one.
import { attemptAt, attemptOn, conclude, examOf, isAnswered, resultOf, sitting } from "./attempts.js";
import { $, $$, copy, counted, fill, fragment, row } from "./elements.js";
import { clock } from "./exam.js";
import { actions, at, go, goWhenReady, repaint, screens } from "./navigation.js";
import { paintPart, wirePart } from "./part.js";
import { save, state } from "./storage.js";
import { cards, supply } from "./supply.js";
import { wireTheorem } from "./threshold.js";

// More chips than this are folded away.
const OPEN_CHIPS = 20;

/** A chip shows how the very problem that it opens has gone. */
function paintChips(nav, numbered, current) {
  numbered.forEach(([number, card], k) => {
    const status = (sitting() ? isAnswered(card) && "answered" : resultOf(card)) || "fresh";
    const chip = nav.children[k] ?? nav.appendChild(row("chip", { chip: number }, card.id));
    chip.className = status;
    fill(chip, { right: false, helped: false, missed: false, answered: false, [status]: true });
    if (card.id === current.id) chip.setAttribute("aria-current", "true");
  });
}

/** What to know before handing in. */
function warnings(questions) {
  const which = (test) => {
    const numbers = questions.filter(([, card]) => test(card)).map(([number]) => `${number}`);
    const list = new Intl.ListFormat("en-US").format(numbers);
    return list && `${numbers.length > 1 ? "questions" : "question"} ${list}`;
  };
  const unanswered = which((card) => !isAnswered(card));
  const garbled = which((card) => attemptAt(card)?.parts.some((part) => part.unreadable));
  return { unanswered, garbled, complete: !unanswered && !garbled };
}

screens.problem = async ({ id, again, examined }) => {
  const card = cards.get(id);
  const html = await supply.content(id);
  const screen = document.createElement("div");
  screen.append(copy("problem", { gone: !html }));
  $(".card", screen).append(fragment(html ?? ""));
  const [forms, steps, map] = [$$(".part", screen), $$(".step", screen), $(".map", screen)];
  const attempt = attemptOn(card);
  if (!examined) supply.entered(card, again);
  if (sitting()) state.exam.current = id;

  const exam = examined && examOf(id);
  const numbered = exam ? exam.ids.map((each, k) => [k + 1, cards.get(each)]) : supply.chips(card);
  const variants = exam ? [] : supply.variants(card);
  const place = exam ? { number: exam.ids.indexOf(id) + 1, count: exam.ids.length } : supply.place(card);
  map.hidden = numbered.length < 2 && !exam;
  map.open = numbered.length <= OPEN_CHIPS;
  map.classList.toggle("short", map.open);
  map.ontoggle = () => map.open && paintChips($(".chips", map), numbered, card);
  $("[data-do=lesson]", screen).dataset.id = card.topic;
  forms.forEach((form, k) => wirePart(form, attempt.parts[k], attempt));
  $$(".theorem", screen).forEach(wireTheorem);

  const paint = () => {
    const { explained, result } = attempt;
    const last = exam ? place.number === place.count : supply.isLast(card);
    fill(screen, {
      count: 0, variant: 0, ...place, title: card.heading, again, examined, practicing: !examined,
      sitting: sitting(), studying: !sitting(), reviewing: examined && !sitting(),
      worth: counted(card.points, "point"), variants: variants.length > 1,
      first: place.number === 1 && !place.variant, lesson: !sitting() && supply.lessons[card.topic],
      working: steps.length && (explained || attempt.steps), explained,
      unexplained: html && !explained && !sitting(), hints: steps.length - 1,
      hint: !result && attempt.steps < steps.length - 1 && attempt.steps + 1,
      previous: examined && place.number > 1, last, more: !last,
      ...(sitting() && { ...warnings(numbered), time: clock() }),
    });
    steps.forEach((step, k) => (step.hidden = !explained && k >= attempt.steps));
    forms.forEach((form, k) => paintPart(form, attempt.parts[k], attempt));
    $(".next", screen).classList.toggle("main", Boolean(result || examined));
    map.ontoggle();
    paintChips($(".variants nav", screen), variants, card);
    supply.painted(screen, card);
  };
  return { screen, paint };
};

function openSteps(change) {
  const attempt = state.attempts[at.id];
  const first = $$(".step")[attempt.steps] ?? $(".step") ?? $(".verdict");
  change(attempt);
  save();
  repaint();
  first.focus();
}

Object.assign(actions, {
  practice: () => go({ view: "problem", id: state.current }),
  pick: ({ dataset }) => go({ view: "problem", id: dataset.id, examined: at.examined }),
  hint: () => openSteps((attempt) => attempt.steps++),
  reveal: () => openSteps((attempt) => conclude($$(".part"), attempt)),
  another: () => goWhenReady(supply.another(cards.get(at.id))),
  next() {
    if (at.examined) return actions.step({ dataset: { by: 1 } });
    return goWhenReady(supply.next(cards.get(at.id)));
  },
});
