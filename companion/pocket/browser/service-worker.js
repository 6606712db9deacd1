// Keeps the files of one release, and serves them with no network. The build puts FILES above this line.

const ROOT = registration.scope;
const progress = new BroadcastChannel(`download ${ROOT}`);
const opened = () => caches.open(ROOT); // Other apps can share this origin.
const source = (file) => `${ROOT}files/${file.hash}.bin`;

async function download(file, onBytes = () => {}) {
  const reply = await fetch(source(file), { cache: "no-store" });
  if (!reply.ok) throw new Error(`${reply.status} for ${reply.url}`);
  const counter = new TransformStream({
    transform(chunk, stream) {
      onBytes(chunk.length);
      stream.enqueue(chunk);
    },
  });
  const data = await new Response(reply.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  if (Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("") !== file.hash) throw new Error(`${reply.url} is damaged`);
  await (await opened()).put(source(file), new Response(data, { headers: { "Content-Type": file.type } }));
}

// A file is stored under its hash, so a new release or a second try gets only what is missing.
async function install() {
  const cache = await opened();
  const files = Object.values(FILES);
  const total = files.reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  const count = (bytes) => progress.postMessage((done += bytes) / total);
  await Promise.all(files.map(async (file) => ((await cache.match(source(file))) ? count(file.size) : download(file, count))));
}

async function dropOtherReleases() {
  if (registration.installing) return; // It would lose what it has just got.
  const cache = await opened();
  const wanted = new Set(Object.values(FILES).map(source));
  for (const request of await cache.keys()) if (!wanted.has(request.url)) await cache.delete(request);
}

async function stored(file) {
  const found = () => caches.match(source(file), { cacheName: ROOT });
  return (await found()) ?? download(file).then(found);
}

// Every address of the app opens the same page, which then asks the app for its screen.
async function shell() {
  const page = await stored(FILES["index.html"]);
  return new Response((await page.text()).replaceAll('="./', `="${ROOT}`), { headers: page.headers });
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(dropOtherReleases().then(() => clients.claim())));
addEventListener("message", (event) => event.waitUntil(event.data === "claim" ? clients.claim() : skipWaiting()));
addEventListener("fetch", (event) => {
  const { url, mode } = event.request;
  if (!url.startsWith(ROOT)) return;
  const path = url.slice(ROOT.length).split(/[?#]/)[0];
  if (Object.hasOwn(FILES, path) && path !== "index.html") event.respondWith(stored(FILES[path]));
  else if (mode === "navigate") event.respondWith(shell());
});
