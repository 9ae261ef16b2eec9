// Mock exams: starting one, its clock, handing it in, and the results of each.
import { attemptAt, attemptOn, conclude, examOf, exams, resultOf, sitting } from "./attempts.js";
import { $, $$, copy, counted, dated, fragment, row, total } from "./elements.js";
import { actions, at, go, screens } from "./navigation.js";
import { state } from "./storage.js";
import { cards, supply } from "./supply.js";

const MINUTE = 60_000;

const secondsLeft = () => Math.max(0, Math.ceil((state.exam.ends - Date.now()) / 1000));

export function clock() {
  const left = secondsLeft();
  return `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
}

function tick() {
  const timer = $("[role=timer]");
  if (!timer || !sitting()) return;
  timer.textContent = clock();
  timer.classList.toggle("short", secondsLeft() <= 60);
  if (!secondsLeft()) handIn();
}

setInterval(tick, 500);

async function handIn() {
  const papers = await Promise.all(state.exam.ids.map((id) => supply.content(id)));
  if (!sitting()) return;
  Object.assign(state.exam, { over: true, late: !secondsLeft(), time: Math.min(Date.now(), state.exam.ends) });
  questionsOf(state.exam).forEach((card, k) => {
    conclude($$(".part", fragment(papers[k] ?? "")), attemptOn(card), true);
  });
  await go({ view: "exam" });
}

function score(questions) {
  const parts = questions.flatMap((card) => attemptAt(card)?.parts ?? []);
  return {
    earned: total(parts.map((part) => part.earned ?? 0)),
    points: total(questions.map((card) => card.points)),
    unmarked: !questions.every(resultOf),
  };
}

const questionsOf = (exam) => exam.ids.map((id) => cards.get(id));

function wireStart(form, offer) {
  const { questions, minutes } = form.elements;
  Object.assign(questions, { max: offer.minutes.length, value: Math.min(offer.usual, offer.minutes.length) });
  questions.oninput = () => (minutes.value = total(offer.minutes.slice(0, questions.valueAsNumber)));
  questions.oninput();
  minutes.oninput = () => (questions.oninput = null);
  form.onsubmit = async (event) => {
    event.preventDefault();
    $("button", form).disabled = true;
    const ids = (await supply.examCards(questions.valueAsNumber))?.map((card) => card.id);
    $("button", form).disabled = false;
    if (!ids || !form.isConnected) return;
    if (state.exam) state.past.push(state.exam);
    state.exam = { ids, current: ids[0], ends: Date.now() + minutes.value * MINUTE };
    go({ view: "problem", id: ids[0], examined: true });
  };
}

/** `id` is that of a question of the exam to show; without it, the latest is shown. */
screens.exam = ({ id }) => {
  const taken = exams();
  const exam = examOf(id) ?? taken.at(-1);
  const sat = exam ? questionsOf(exam) : [];
  const offer = supply.examOffer();
  const screen = copy("exam", {
    sat: exam, unsat: !exam, late: exam?.late, ...score(sat), source: offer.source,
    several: taken.length > 1, nth: taken.indexOf(exam) + 1,
    available: offer.minutes.length, spent: !offer.minutes.length,
  });
  $(".results", screen).append(...sat.map((card, k) =>
    row("result", { title: card.title, number: k + 1, ...score([card]) }, card.id, resultOf(card))));
  $(".past", screen).append(...taken.map((each, k) => {
    const about = [counted(each.ids.length, "question"), dated(each.time ?? each.ends)].join(" · ");
    return row("past", { nth: k + 1, about, ...score(questionsOf(each)) }, each.ids[0]);
  }).reverse());
  wireStart($("form", screen), offer);
  return { screen };
};

Object.assign(actions, {
  handIn,
  review: ({ dataset }) => go({ view: "problem", id: dataset.id, examined: true }),
  results: ({ dataset }) => go({ view: "exam", id: dataset.id ?? at.id }),
  step({ dataset }) {
    const { ids } = examOf(at.id);
    const id = ids[ids.indexOf(at.id) + Number(dataset.by)];
    if (id) return go({ ...at, id });
    return sitting() ? actions.confirm() : go({ view: "exam", id: at.id });
  },
});
