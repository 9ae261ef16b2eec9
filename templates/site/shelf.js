// The words of the problems that were opened. They are too large for localStorage.

const recent = new Map();

const outcome = (request) => new Promise((done, failed) => {
  request.onsuccess = () => done(request.result);
  request.onerror = request.onblocked = () => failed(request.error);
});

let database;

/** Where there is no database, a problem is drawn again from its recipe. */
async function onShelf(mode, use) {
  try {
    database ??= outcome(Object.assign(indexedDB.open(`treedrill ${new URL(".", location.href).pathname}`), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore("problems"),
    }));
    return await outcome(use((await database).transaction("problems", mode).objectStore("problems")));
  } catch {
    return undefined;
  }
}

export function shelve(id, html) {
  recent.set(id, html);
  onShelf("readwrite", (store) => store.put(html, id));
}

export const shelved = async (id) => recent.get(id) ?? onShelf("readonly", (store) => store.get(id));
export const clearShelf = () => onShelf("readwrite", (store) => store.clear());
