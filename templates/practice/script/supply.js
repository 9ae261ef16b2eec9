// Where the screens get their problems. The single file and the site each fill this in.

/** What is known of each problem without its words, by id: `Card.about` of practice/cards.py. */
export const cards = new Map();

/**
 * key, afresh(), opened()   The storage key, empty progress, and a call after progress is read.
 * home()                    The screen to show when there is no other.
 * content(id), lesson(id)   A promise of the HTML, or of nothing if it cannot be had.
 * lessons                   Each lesson's title, by topic.
 * place(card)               The `number`, `count` and `variant` in a problem's heading.
 * chips(card)               The problems to offer as buttons, as [number, card] pairs.
 * variants(card)            Those of this problem that were opened, in the same form.
 * entered(card, again)      A call when a problem opens for practice.
 * painted(screen, card)     A call whenever its screen is brought up to date.
 * isLast(card)              Whether Next has nothing more.
 * next(card), another(card), onTopic(topic)   A screen to go to, or a promise of one.
 * covers(topic)             Whether there is a problem on the topic.
 * examOffer()               The `minutes` of each question to be had, the `usual` count, and `source`.
 * examCards(count)          The questions, or a promise of them.
 */
export const supply = {};

/** The HTML in a batch of practice/packing.py, by key. */
export async function unpacked(batch) {
  const bytes = Uint8Array.from(atob(batch), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const [blocks, entries] = await new Response(stream).json();
  const joined = ([key, places]) => [key, places.map((k) => blocks[k]).join("")];
  return Object.fromEntries(Object.entries(entries).map(joined));
}
