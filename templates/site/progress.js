// The site's Progress screen, and progress as a file.
import { finished, resultOf } from "../practice/script/attempts.js";
import { $, copy, counted, fill, row } from "../practice/script/elements.js";
import { listMistakes } from "../practice/script/mistakes.js";
import { actions, go, goWhenReady, screens } from "../practice/script/navigation.js";
import { adopt, FORMAT, isSound, save, state } from "../practice/script/storage.js";
import { cards } from "../practice/script/supply.js";
import { course, topicsOf, topicTitle } from "./catalog.js";
import { obtain } from "./drawing.js";
import { histories, mastery, reviews, streak } from "./mastery.js";
import { clearShelf } from "./shelf.js";
import { another, opening } from "./study.js";
import { masteryRow } from "./topics.js";

const LARGEST_FILE = 20e6;
const SETTINGS = ["course", "topic", "difficulty", "style", "current"];

function topicDetails(topic, byKind) {
  const skills = course().skills[topic];
  const line = masteryRow("mastered", { title: topicTitle(topic) }, topic, mastery(skills, byKind));
  $("ul", line).append(...skills.map((skill) =>
    masteryRow("skill", { title: skill.title }, skill.kind, mastery([skill], byKind))));
  return line;
}

function reviewRow({ card, days }) {
  const when = ["today", "tomorrow"][days] ?? `in ${days} days`;
  return row("returning", { title: card.title, topic: topicTitle(card.topic), when }, card.id);
}

screens.progress = async ({ loaded }) => {
  const [done, byKind, coming] = [finished(), histories(), reviews()];
  const right = done.filter((card) => resultOf(card) === "right").length;
  const screen = copy("progress", {
    tried: done.length, untried: !done.length, percent: Math.round((100 * right) / done.length),
    streak: streak(), coming: coming.length, course: course().title, loaded,
  });
  $(".mastered", screen).append(...topicsOf(course()).map((topic) => topicDetails(topic, byKind)));
  $(".coming", screen).append(...coming.map(reviewRow));
  $("[type=file]", screen).onchange = ({ target }) => target.files.length && loadFile(target);
  await listMistakes($(".mistaken", screen));
  return { screen };
};

const areText = (...values) => values.every((value) => typeof value === "string" && value);
const isCard = (card) =>
  areText(card?.id, card?.kind, card?.topic, card?.title, card?.recipe?.quiz, card?.like?.type) &&
  Array.isArray(card.marks) && Number.isInteger(card.parts) && Number.isFinite(card.points);

function isProgress(other) {
  if (!isSound(other) || !Array.isArray(other.cards) || !other.cards.every(isCard)) return false;
  const fits = (card) => (other.attempts[card.id]?.parts.length ?? card.parts) === card.parts;
  return other.cards.every(fits) && Array.isArray(other.past);
}

/** Nothing here is lost: of two attempts at one problem, the one that got further stays. */
function join(other) {
  const effort = (attempt) => (attempt ? Number(Boolean(attempt.result)) * 1e6 + JSON.stringify(attempt).length : 0);
  const attempts = { ...state.attempts };
  for (const { id } of other.cards) {
    if (effort(other.attempts[id]) > effort(attempts[id])) attempts[id] = other.attempts[id];
  }
  Object.values(attempts).filter((attempt) => attempt.result).sort((a, b) => a.time - b.time)
    .forEach((attempt, k) => (attempt.turn = k + 1));
  const all = [...state.cards, ...other.cards.filter((card) => !cards.has(card.id))];
  const sat = [...other.past, other.exam, ...state.past, state.exam].filter((exam) => exam?.over);
  const past = [...new Map(sat.map((exam) => [exam.ends, exam])).values()].sort((a, b) => a.time - b.time);
  // A device with nothing on it takes up where the other left off.
  const taken = state.cards.length ? [] : SETTINGS.filter((name) => areText(other[name]));
  const settings = Object.fromEntries(taken.map((name) => [name, other[name]]));
  const numbered = all.map((card, k) => ({ ...card, number: k + 1 }));
  adopt({ ...state, ...settings, attempts, past, exam: null, cards: numbered });
}

async function loadFile(input) {
  const [file] = input.files;
  const other = file.size > LARGEST_FILE ? null : await new Response(file).json().catch(() => null);
  input.value = "";
  if (!isProgress(other)) {
    const later = other?.format > FORMAT && Boolean(other.cards);
    return fill($("main"), { later, foreign: !later, loaded: "" });
  }
  join(other);
  save();
  await go({ view: "progress", loaded: counted(other.cards.length, "problem") }, "replaceState");
  $(".outcome").scrollIntoView({ block: "center" });
}

const forgetAll = actions.clear;

Object.assign(actions, {
  download() {
    const href = URL.createObjectURL(new Blob([JSON.stringify(state)], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "treedrill-progress.json" }).click();
  },
  upload: () => $("[type=file]").click(),
  again: ({ dataset }) => goWhenReady(another(cards.get(dataset.id), true)),
  skill({ dataset }) {
    const [topic, skills] = Object.entries(course().skills).find(([, among]) => among.some(({ kind }) => kind === dataset.id));
    state.topic = topic;
    return goWhenReady(obtain(skills.find(({ kind }) => kind === dataset.id), [topic]).then(opening));
  },
  clear() {
    clearShelf();
    forgetAll();
  },
});
