// Gets new problems: from the engine, a step ahead of the student, or from the prebuilt stock.
import { state } from "../practice/script/storage.js";
import { cards, unpacked } from "../practice/script/supply.js";
import { adjusted, course, keyOf, siteFile } from "./catalog.js";
import { ask, awaited, complain, engine } from "./engine.js";
import { shelve, shelved } from "./shelf.js";

// A written item does not come back within so many problems of its kind.
const REMEMBERED = 9;
const ahead = new Map();

export const newSeed = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
/** A finite bank gives the same problem twice, and each time is an attempt of its own. */
const idOf = (drawn, recipe) => `${drawn.id} ${recipe.seed}`;

/** Adds a drawn problem to the student's own. Its `recipe` is the job that draws it again. */
export function keep({ html, ...drawn }, recipe) {
  const id = idOf(drawn, recipe);
  if (!cards.has(id)) {
    cards.set(id, { ...drawn, id, recipe, number: state.cards.length + 1 });
    state.cards.push(cards.get(id));
  }
  shelve(id, html);
  return cards.get(id);
}

export async function wordsOf(id) {
  const kept = await shelved(id);
  if (kept) return kept;
  const { recipe } = cards.get(id);
  const html = (await awaited(ask(recipe)))?.cards?.find((drawn) => idOf(drawn, recipe) === id)?.html;
  if (html) shelve(id, html);
  return html;
}

async function draw({ quiz, entry }, spare) {
  const alike = ({ kind, topic }) =>
    entry.topic ? topic === entry.topic : kind.startsWith([entry.type, entry.case].filter(Boolean).join(":"));
  const avoid = state.cards.filter(alike).slice(-REMEMBERED).flatMap((card) => card.marks);
  const recipe = { job: "problem", quiz, entry, seed: newSeed(), avoid };
  const reply = await ask(recipe, spare);
  return reply && { ...reply, recipe };
}

/** Draws a problem now, for a wish that may come next. */
export function prepare(wish) {
  const key = keyOf(adjusted(wish));
  if (engine.status === "ready" && !ahead.has(key)) ahead.set(key, draw(adjusted(wish), true));
}

/** An unseen problem of the stock of these topics, of the first test that any passes. */
async function fromStock(topics, ...tests) {
  const addresses = topics.map((topic) => course().stock[topic]).filter(Boolean);
  const files = (await Promise.all(addresses.map(siteFile))).filter(Boolean);
  const unseen = files.flatMap((file) => file.cards.map((drawn) => ({ drawn, file })))
    .filter(({ drawn }) => !cards.has(idOf(drawn, drawn.recipe)));
  const found = tests.map((test) => unseen.find(({ drawn }) => test(drawn))).find(Boolean);
  if (!found) return undefined;
  const { drawn, file } = found;
  return keep({ ...drawn, html: (await unpacked(file.html))[drawn.id] }, drawn.recipe);
}

/**
 * A new problem for a wish, or nothing, with the reason on the screen. Until the engine is ready
 * the stock of `topics` serves: with `any`, even by a problem of another kind.
 */
export async function obtain(wish, topics, any = false) {
  const key = keyOf(adjusted(wish));
  const suits = ({ difficulty, style }) =>
    engine.status === "failed" || ((state.difficulty || difficulty) === difficulty && (state.style || style) === style);
  const tests = [(drawn) => keyOf(drawn.recipe) === keyOf(wish), (drawn) => drawn.kind === wish.kind, () => any];
  const stocked = () => fromStock(topics, ...tests.map((test) => (drawn) => suits(drawn) && test(drawn)));
  const early = engine.status !== "ready" && (await stocked());
  if (early) return early;
  const prepared = ahead.get(key);
  ahead.delete(key);
  const reply = await awaited(prepared?.then((made) => made ?? draw(adjusted(wish))) ?? draw(adjusted(wish)));
  if (reply?.cards) return keep(reply.cards[0], reply.recipe);
  if (reply) complain(reply.error);
  return engine.status === "failed" ? stocked() : undefined;
}
