// What the site offers, as web/courses.py describes it, and the part that the student is on.
import { $, topicName } from "../practice/script/elements.js";
import { state } from "../practice/script/storage.js";

export const catalog = JSON.parse($("#data").textContent);

/** The last course has every topic. */
export const courseNamed = (name) => catalog.courses.find((each) => each.name === name) ?? catalog.courses.at(-1);
export const course = () => courseNamed(state.course);
export const topicTitle = (topic) => catalog.lessons[topic] ?? topicName(topic);

/** In the order of the lessons. */
export function topicsOf({ skills }) {
  const ordered = new Set([...Object.keys(catalog.lessons), ...Object.keys(skills)]);
  return [...ordered].filter((topic) => topic in skills);
}

/** A wish under the student's own settings. An instructor's question stays as it was written. */
export function adjusted(wish) {
  if (wish.entry.type === "own") return wish;
  const entry = { ...wish.entry };
  if (state.difficulty) entry.difficulty = state.difficulty;
  if (state.style) Object.assign(entry, { style: state.style, points: undefined });
  return { ...wish, entry };
}

export const keyOf = ({ quiz, entry }) => JSON.stringify([quiz, entry]);

const fetched = new Map();

/** A file of the site, or nothing if it cannot be had just now. */
export function siteFile(address) {
  if (!fetched.has(address)) {
    const file = fetch(address).then((response) => response.json());
    fetched.set(address, file.catch(() => void fetched.delete(address)));
  }
  return fetched.get(address);
}
