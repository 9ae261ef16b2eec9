// The single file's problems: a sheet and its spares, packed into the page.
import { attemptAt, finished, lastTurn, resultOf, TURNS_AWAY, untried } from "./attempts.js";
import { $ } from "./elements.js";
import { state } from "./storage.js";
import { cards, supply, unpacked } from "./supply.js";

export const data = JSON.parse($("#data").textContent);
export const sheet = data.cards.filter((card) => !card.spare);
export const contents = {};
const unpacking = [];
const USUAL_EXAM = 10;

for (const card of data.cards) cards.set(card.id, card);

export function unpack(batch) {
  return (unpacking[batch] ??= unpacked(data.batches[batch]).then((more) => Object.assign(contents, more)));
}

const opening = (card, again) => card && { view: "problem", id: card.id, again };
const family = (card) => data.cards.filter((each) => each.number === card.number);
/** The variant of a sheet's problem that was open last. */
const latest = (card) => cards.get(state.variants[card.number]) ?? card;

/** The next untried spare of this problem or of its kind, or else another of the sheet's. */
function spareFor(card) {
  const place = data.cards.indexOf(card);
  const onward = [...data.cards.slice(place + 1), ...data.cards.slice(0, place)];
  const like = onward.filter((other) => other.kind === card.kind && untried(other));
  const spares = like.filter((other) => other.spare);
  return spares.find((other) => other.number === card.number) ?? spares[0] ?? like[0];
}

function upNext(card) {
  const due = (each) => attemptAt(each).turn + TURNS_AWAY[resultOf(each)];
  const skipped = (each) => data.cards.some((other) =>
    other.kind === each.kind && attemptAt(other) && !resultOf(other) &&
    attemptAt(other).opened >= attemptAt(each).turn);
  const weak = [...new Map(finished().map((each) => [each.kind, each])).values()]
    .filter((each) => resultOf(each) !== "right" && spareFor(each) && !skipped(each))
    .sort((a, b) => due(a) - due(b));
  const start = cards.get(state.place)?.number ?? card.number;
  const open = [...sheet.slice(start), ...sheet.slice(0, start)]
    .find((each) => each !== card && !resultOf(each));
  const returns = weak.length && (due(weak[0]) <= lastTurn() || !open);
  return returns ? opening(spareFor(weak[0]), true) : opening(open);
}

/** Untried problems, as varied as can be. Unseen spares go first, to leave the sheet fresh. */
function examOrder() {
  const counts = {};
  const nth = (key) => (counts[key] = (counts[key] ?? 0) + 1);
  const seen = (card) => Number(Boolean(attemptAt(card)));
  return [...data.cards.filter((card) => card.spare), ...sheet]
    .filter(untried)
    .sort((a, b) => seen(a) - seen(b))
    .map((card) => ({ card, round: nth(card.number), repeat: nth(card.kind) }))
    .sort((a, b) => a.round - b.round || a.repeat - b.repeat)
    .map(({ card }) => card);
}

Object.assign(supply, {
  key: `treedrill-practice-${data.id}`,
  afresh: () => ({ current: sheet[0].id, variants: {} }),
  opened() {
    if (!cards.has(state.current)) state.current = sheet[0].id;
  },
  home: () => ({ view: "problem", id: state.current }),
  content: async (id) => (await unpack(cards.get(id).batch))[id],
  lesson: async (topic) => (await unpack(data.batches.length - 1))[`lesson ${topic}`],
  lessons: data.lessons,
  place: (card) => ({
    number: card.number, count: sheet.length, variant: card.spare && family(card).indexOf(card) + 1,
  }),
  chips: () => sheet.map((card) => [card.number, latest(card)]),
  variants: (card) =>
    family(card).map((each, k) => [k + 1, each]).filter(([, each]) => !each.spare || attemptAt(each)),
  entered(card, again) {
    state.current = state.variants[card.number] = card.id;
    if (!again) state.place = card.id;
  },
  painted() {},
  isLast: (card) => !upNext(card),
  next: (card) => upNext(card) ?? { view: "progress" },
  another(card) {
    const spare = spareFor(card);
    $(".spent").hidden = Boolean(spare);
    if (!spare) $(".spent").scrollIntoView({ block: "nearest" });
    return opening(spare);
  },
  covers: (topic) => data.cards.some((card) => card.topic === topic),
  onTopic(topic) {
    const among = data.cards.filter((card) => card.topic === topic);
    return opening(among.find((card) => !resultOf(card)) ?? among[0]);
  },
  examOffer: () => ({ minutes: examOrder().map((card) => card.minutes), usual: USUAL_EXAM, source: "" }),
  examCards: (count) => examOrder().slice(0, count).sort((a, b) => a.number - b.number),
});
