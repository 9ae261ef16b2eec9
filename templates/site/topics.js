// The first screen: courses, topics, and what is due.
import { finished } from "../practice/script/attempts.js";
import { $, $$, copy, counted, row } from "../practice/script/elements.js";
import { actions, go, goWhenReady, screens } from "../practice/script/navigation.js";
import { save, state } from "../practice/script/storage.js";
import { cards } from "../practice/script/supply.js";
import { catalog, course, topicsOf, topicTitle } from "./catalog.js";
import { histories, mastery, reviews } from "./mastery.js";
import { another, nextProblem } from "./study.js";

/** A row with a bar for the mastery of these skills. */
export function masteryRow(name, values, id, share) {
  const line = row(name, { ...values, percent: Math.round(100 * share), begun: share > 0, unbegun: !share }, id);
  $(".meter i", line).style.width = `${100 * share}%`;
  return line;
}

function courseRow(each) {
  const { name, title, style, islr, mix } = each;
  const everything = each === catalog.courses.at(-1);
  const line = row("course", {
    title, islr, choice: !everything && style === "choice", free: !everything && style === "free", everything,
    size: counted(mix.length, everything ? "skill" : "problem"), paper: !everything,
  }, name);
  line.classList.toggle("chosen", name === state.course);
  return line;
}

function topicRows() {
  const byKind = histories();
  return topicsOf(course()).map((topic) => {
    const skills = course().skills[topic];
    const values = { title: topicTitle(topic), size: counted(skills.length, "skill") };
    return masteryRow("choosable", values, topic, mastery(skills, byKind));
  });
}

screens.topics = () => {
  const due = reviews().filter((review) => review.due).length;
  const current = cards.get(state.current);
  const screen = document.createElement("div");
  screen.append(copy("topics", {
    newcomer: !current, returning: current, due: due && counted(due, "skill"), rested: !due,
    solved: counted(finished().length, "problem"),
  }));
  $(".courses", screen).append(...catalog.courses.map(courseRow));
  $("[name=course]", screen).append(...catalog.courses.map(({ name, title }) => new Option(title, name)));
  for (const select of $$("select", screen)) {
    select.value = select.name === "course" ? course().name : state[select.name];
    select.onchange = () => {
      state[select.name] = select.value;
      if (select.name === "course") state.topic = "";
      save();
      paint();
    };
  }
  const paint = () => $(".choosable", screen).replaceChildren(...topicRows());
  return { screen, paint };
};

/** Starts on a course, or on one of its topics. */
export function study(name, topic = "") {
  state.course = name;
  state.topic = topic in course().skills ? topic : "";
  return nextProblem();
}

Object.assign(actions, {
  course: ({ dataset }) => goWhenReady(study(dataset.id)),
  practice: () => (cards.has(state.current) ? go({ view: "problem", id: state.current }) : goWhenReady(nextProblem())),
  due() {
    state.topic = "";
    const [first] = reviews().filter((review) => review.due);
    return goWhenReady(first ? another(first.card, true) : nextProblem());
  },
});
