// Keeps a copy of the site, so that it works offline.
//
// A new version is fetched in the background. The old copy stays until its last tab has closed,
// because such a tab may still ask for its editor.

export type {};

declare const self: ServiceWorkerGlobalScope;
/** The build fills these in. */
declare const FILES: string[];
declare const VERSION: string;

/** Several copies of the site may share a server, each in its own folder. */
const CACHE_PREFIX = `spectris ${self.registration.scope} `;
const CACHE = CACHE_PREFIX + VERSION;
const PAGE = new URL("index.html", self.registration.scope).href;
/** On a network that is slower than this, in milliseconds, the copy of the page is used. */
const PATIENCE = 2000;

async function keepFiles(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((name) => new Request(name, { cache: "no-cache" })));
}

async function removeOldVersions(): Promise<void> {
  const old = (await caches.keys()).filter((name) => name.startsWith(CACHE_PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await self.clients.claim();
}

async function kept(address: string): Promise<Response | undefined> {
  const response = await caches.match(address, { cacheName: CACHE });
  // Some servers redirect index.html to its folder, and a page may not be such a response.
  return response && new Response(response.body, response);
}

/** The page comes from the server if it can, so that a reload brings a new version. */
async function page(request: Request): Promise<Response> {
  const fetched = fetch(request).catch(() => undefined);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE));
  const fresh = await Promise.race([fetched, late]);
  if (fresh && fresh.status < 500) return fresh;
  return (await kept(PAGE)) ?? (await fetched) ?? Response.error();
}

self.addEventListener("install", (event) => event.waitUntil(keepFiles()));
self.addEventListener("activate", (event) => event.waitUntil(removeOldVersions()));
self.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const address = origin + pathname;
  if (event.request.mode === "navigate" && [PAGE, self.registration.scope].includes(address)) {
    event.respondWith(page(event.request));
  } else if (FILES.some((name) => new URL(name, self.registration.scope).href === address)) {
    event.respondWith(kept(address).then((response) => response ?? fetch(event.request)));
  }
});
