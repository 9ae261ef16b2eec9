// "Print a sheet", and the link that gives everybody the same one.
import { $, copy, fill, fragment } from "../practice/script/elements.js";
import { go, goWhenReady, makeScrollable, screens } from "../practice/script/navigation.js";
import { state } from "../practice/script/storage.js";
import { catalog, course, topicsOf, topicTitle } from "./catalog.js";
import { keep, newSeed } from "./drawing.js";
import { ask, awaited } from "./engine.js";
import { opening } from "./study.js";

/** The screen for the `quiz`, `topic`, `count` and `seed` of a form or a link. */
export function sheetTarget(given) {
  const fields = ["quiz", "topic", "count", "seed"].map((name) => [name, given.get(name)?.trim() ?? ""]);
  const asked = Object.fromEntries(fields);
  asked.quiz = asked.quiz.toLowerCase();
  asked.seed ||= newSeed();
  const link = `#${new URLSearchParams(Object.entries(asked).filter(([, value]) => value))}`;
  return { view: "sheet", asked, link };
}

screens.sheets = () => {
  const screen = copy("sheets");
  const form = $("form", screen);
  const titles = Object.fromEntries(catalog.courses.map(({ name, title }) => [name, title]));
  for (const [name, title] of Object.entries(catalog.quizzes)) titles[name] ??= title;
  form.quiz.append(...Object.entries(titles).map(([name, title]) => new Option(title, name)));
  form.quiz.value = course().name;
  form.quiz.onchange = () => {
    const chosen = catalog.courses.find(({ name }) => name === form.quiz.value);
    const topics = chosen ? topicsOf(chosen) : [];
    form.topic.replaceChildren(form.topic.options[0], ...topics.map((topic) => new Option(topicTitle(topic), topic)));
    form.topic.disabled = !chosen;
  };
  form.quiz.onchange();
  form.onsubmit = (event) => {
    event.preventDefault();
    go(sheetTarget(new FormData(form)));
  };
  return { screen };
};

async function workOnScreen(request) {
  const recipe = { ...request, cards: true };
  const drawn = (await awaited(ask(recipe)))?.cards?.map((each) => keep(each, recipe));
  if (drawn) state.sheet = drawn.map((card) => card.id);
  return opening(drawn?.[0]);
}

async function addSheet(screen, request) {
  const { html, footer, error = "The sheet was not made." } = (await awaited(ask(request))) ?? {};
  fill(screen, { making: false, made: html, refused: !html && error });
  if (!html) return;
  $(".paper", screen).append(fragment(html));
  $("style", screen).textContent = `@page { @bottom-left { content: ${JSON.stringify(footer)} } }`;
  makeScrollable(screen);
}

screens.sheet = ({ asked: { quiz, topic, count, seed } }) => {
  const screen = document.createElement("div");
  screen.append(copy("sheet", { making: true, made: false, refused: "" }));
  const request = { job: "sheet", quiz: topic ? `${quiz}/${topic}` : quiz, seed, count: count || null };
  $("[name=link]", screen).value = location.href;
  $("[name=link]", screen).onfocus = ({ target }) => target.select();
  $(".work", screen).onclick = () => goWhenReady(workOnScreen(request));
  addSheet(screen, request);
  return { screen };
};
