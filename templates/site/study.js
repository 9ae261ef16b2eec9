// The site's supply of problems: what comes next on a course, a topic, a review or a sheet.
import { attemptAt, examOf, resultOf } from "../practice/script/attempts.js";
import { $, fill } from "../practice/script/elements.js";
import { state } from "../practice/script/storage.js";
import { cards, supply, unpacked } from "../practice/script/supply.js";
import { catalog, course, siteFile, topicTitle } from "./catalog.js";
import { obtain, prepare, wordsOf } from "./drawing.js";
import { engine } from "./engine.js";
import { histories, mastery, reviews } from "./mastery.js";

const RECENT_CHIPS = 9;
const EXAM = { most: 50, usual: 10, longestUsual: 20 };

export const opening = (card, again) => card && { view: "problem", id: card.id, again };
const likeOf = (card) => ({ quiz: card.recipe.quiz, entry: card.like, kind: card.kind });
/** The problems of the sheet that is being worked, if this is one of them. */
const sheetOf = (card) => state.sheet?.includes(card.id) && state.sheet.map((id) => cards.get(id));
const wishes = () => course().skills[state.topic] ?? course().mix;

/** The wishes take turns. */
const turnKey = () => `${course().name}/${state.topic}`;
const planned = () => wishes()[(state.turns[turnKey()] ?? 0) % wishes().length];

/** A review that is due here, and was not passed over in the last few problems. */
function dueReviews() {
  const { topic } = state;
  const passedOver = state.cards.slice(-RECENT_CHIPS).filter((card) => !resultOf(card));
  return reviews().filter(({ card, due }) =>
    due && (!topic || card.topic === topic) &&
    !passedOver.some((open) => open.kind === card.kind && attemptAt(open)?.opened >= attemptAt(card).turn));
}

export async function another(card, again) {
  return opening(await obtain(likeOf(card), [card.topic]), again);
}

export async function nextProblem() {
  const [due] = dueReviews();
  // A review can wait for the engine, and the student should not have to.
  const back = due && engine.status === "ready" && (await another(due.card, true));
  if (back) return back;
  const key = turnKey();
  const card = await obtain(planned(), [state.topic], true);
  if (card) state.turns[key] = (state.turns[key] ?? 0) + 1;
  return opening(card);
}

function paintTrack(screen, card) {
  const skills = course().skills[card.topic];
  const share = skills ? mastery(skills, histories()) : 0;
  fill(screen, {
    where: sheetOf(card) ? "Your sheet" : state.topic ? topicTitle(state.topic) : course().title,
    measured: skills && resultOf(card), topic: topicTitle(card.topic), percent: Math.round(100 * share),
  });
  $(".gain i", screen).style.width = `${100 * share}%`;
}

Object.assign(supply, {
  key: `treedrill-site-${new URL(".", location.href).pathname}`,
  afresh: () => ({ cards: [], course: "", topic: "", difficulty: "", style: "", turns: {}, sheet: null }),
  opened() {
    cards.clear();
    for (const card of state.cards) cards.set(card.id, card);
  },
  home: () => ({ view: "topics" }),
  content: wordsOf,
  lessons: catalog.lessons,
  async lesson(topic) {
    const batch = await siteFile(course().lessons);
    return batch && (await unpacked(batch))[topic];
  },
  place(card) {
    const sheet = sheetOf(card);
    return sheet ? { number: sheet.indexOf(card) + 1, count: sheet.length } : { number: card.number };
  },
  chips(card) {
    if (sheetOf(card)) return sheetOf(card).map((each, k) => [k + 1, each]);
    const recent = state.cards.slice(-EXAM.most - RECENT_CHIPS)
      .filter((each) => attemptAt(each) && !examOf(each.id) && !sheetOf(each));
    return recent.slice(-RECENT_CHIPS).map((each) => [each.number, each]);
  },
  variants: () => [],
  entered: (card) => (state.current = card.id),
  painted(screen, card) {
    paintTrack(screen, card);
    if (examOf(card.id)) return;
    const [due] = dueReviews();
    for (const wish of [due ? likeOf(due.card) : planned(), likeOf(card)]) prepare(wish);
  },
  isLast: (card) => Boolean(sheetOf(card)) && sheetOf(card).every((each) => each === card || resultOf(each)),
  next(card) {
    const sheet = sheetOf(card);
    if (!sheet) return nextProblem();
    const place = sheet.indexOf(card);
    const open = [...sheet.slice(place + 1), ...sheet.slice(0, place)].find((each) => !resultOf(each));
    return opening(open) ?? { view: "progress" };
  },
  another,
  covers: () => true,
  onTopic(topic) {
    if (!(topic in course().skills)) state.course = catalog.courses.at(-1).name;
    state.topic = topic;
    return nextProblem();
  },
  examOffer() {
    const { mix, title } = course();
    const minutes = Array.from({ length: EXAM.most }, (_, k) => mix[k % mix.length].minutes);
    return { minutes, usual: mix.length > EXAM.longestUsual ? EXAM.usual : mix.length, source: title };
  },
  async examCards(count) {
    const [{ mix }, drawn] = [course(), []];
    // A mix that is longer than the exam is entered at another place each time.
    const first = state.past.length + Number(Boolean(state.exam));
    for (let k = 0; k < count; k++) {
      const card = await obtain(mix[(first * count + k) % mix.length], [""]);
      if (!card) return undefined;
      drawn.push(card);
    }
    return drawn;
  },
});
