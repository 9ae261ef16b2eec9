/* global RELEASE */
// The service worker, which keeps a copy of the site. The build writes RELEASE above this.

const FAMILY = `treedrill ${self.registration.scope} `;
const CURRENT = FAMILY + RELEASE.name;
// How long a visit waits for the host before it takes the copy.
const PATIENCE = 1500;

async function keepCopy() {
  // The page and this script can differ for a moment, while a new release is being uploaded.
  const page = await (await fetch("index.html", { cache: "reload" })).text();
  if (!page.includes(RELEASE.name)) throw new Error("The page is of another release.");
  const cache = await caches.open(CURRENT);
  await Promise.all(RELEASE.files.map(async (file) => {
    const kept = await caches.match(file);
    await (kept ? cache.put(file, kept) : cache.add(file));
  }));
  await cache.put("index.html", new Response(page, { headers: { "Content-Type": "text/html" } }));
  await self.skipWaiting();
}

/** The release before this one stays, for a tab that is still open on it. */
async function takeOver() {
  const others = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CURRENT);
  await Promise.all(others.slice(0, -1).map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The host's page if it answers in time, so that a new release shows at the next visit. */
async function page(request) {
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" });
  const late = new Promise((done) => setTimeout(done, PATIENCE));
  const response = await Promise.race([fresh.catch(() => undefined), late]);
  if (response && response.status < 400) return response;
  return (await caches.match("index.html", { cacheName: CURRENT })) ?? fresh;
}

addEventListener("install", (event) => event.waitUntil(keepCopy()));
addEventListener("activate", (event) => event.waitUntil(takeOver()));
addEventListener("fetch", (event) => {
  const { request } = event;
  const name = request.url.split(/[?#]/)[0].replace(self.registration.scope, "");
  if (name.startsWith("files/")) event.respondWith(caches.match(name).then((kept) => kept ?? fetch(request)));
  else if (request.mode === "navigate" && ["", "index.html"].includes(name)) event.respondWith(page(request));
});
