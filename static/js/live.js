// Keeps the page current, and opens pages as last known when the app cannot be reached.

import { byId, flash, isPocket, on, showStatus, stage, tell, words } from "./page.js";

const SILENCE_MS = 7000; // Two heartbeats were missed.
const POLL_MS = 1500;
const COPY_MS = 15000;

export let isOffline = false;
let home, source, heardAt, connectedAt, isPolling, isRedrawing;
let table = null; // The newest known page of the table.
let shownAt = 0; // When the app drew what the stage shows.
let shownParts = []; // Its text, if it is the board and `show` drew it.
const copies = new Map();

// The app's whole reply, or null. A gateway's error page is no reply.
export async function ask(url, options = {}, patience = 2500) {
  const headers = { "HX-Request": "true", ...options.headers };
  const signal = isPocket ? null : AbortSignal.timeout(patience);
  let reply = null;
  try {
    const answer = await fetch(url, { ...options, headers, signal });
    const html = await answer.text();
    if (answer.headers.has("HX-Retarget") || answer.status === 204) {
      reply = Object.assign(answer, { html, text: () => html, drawn: Number(answer.headers.get("X-Drawn")) });
    }
  } catch {}
  if (isOffline !== !reply) {
    showStatus("offline", (isOffline = !reply));
    byId("app").classList.toggle("offline", isOffline);
    tell("connection");
  }
  return reply;
}

const fragmentOf = (html) => new Range().createContextualFragment(html);
const parsed = (html) => fragmentOf(html).firstElementChild;

function stageData(html) {
  const attributes = html.slice(0, html.indexOf(">")).replaceAll("&amp;", "&").matchAll(/data-(\w+)="([^"]*)"/g);
  return Object.fromEntries([...attributes].map((match) => match.slice(1)));
}

const isEdited = (field) =>
  field.options ? [...field.options].some((each) => each.selected !== each.defaultSelected)
  : /checkbox|radio/.test(field.type) ? field.checked !== field.defaultChecked
  : field.type !== "file" && field.value !== field.defaultValue;

// htmx's morph alone takes half the time of its whole swap.
let htmxParts;
htmx.registerExtension("live", { init: (parts) => (htmxParts = parts) });

const boostLater = (element) => requestAnimationFrame(() => setTimeout(() => htmx.process(element))); // Until then, new links are plain links.

function morph(target, next) {
  const edits = [...target.querySelectorAll("input, textarea, select")].filter(isEdited).map((field) => [field, field.name, field.value, field.checked]);
  const fragment = new DocumentFragment();
  fragment.append(next);
  htmxParts.morph(target, fragment);
  for (const [field, name, value, checked] of edits) if (field.name === name) Object.assign(field, { value, checked });
  boostLater(target);
}

const isAlike = (one, other) => one.nodeName === other.nodeName && one.id === other.id;

// Most moves change only words and classes on the board, which takes a fraction of a morph's time.
function retouch(node, next) {
  if (node.isEqualNode(next)) return;
  if (!node.attributes) return (node.data = next.data);
  const [children, nextChildren] = [[...node.childNodes], [...next.childNodes]];
  const keepsShape = children.length === nextChildren.length && children.every((child, place) => isAlike(child, nextChildren[place]));
  if (!keepsShape && node.querySelector("button, input, :focus")) return morph(node, next);
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name) && !name.startsWith("data-htmx")) node.removeAttribute(name);
  for (const name of next.getAttributeNames()) if (node.getAttribute(name) !== next.getAttribute(name)) node.setAttribute(name, next.getAttribute(name));
  if (keepsShape) return children.forEach((child, place) => retouch(child, nextChildren[place]));
  node.replaceChildren(...nextChildren);
  boostLater(node);
}

// Every second piece is a part: see web/snippets.py. If only parts have changed, the rest is not even parsed.
function redrawBoard(html, data) {
  const before = shownParts;
  shownParts = html.slice(html.indexOf(">")).split("<!---->");
  if (before.length !== shownParts.length || shownParts.some((text, place) => !(place % 2) && text !== before[place])) {
    return retouch(stage(), parsed(html));
  }
  for (const next of [...fragmentOf(shownParts.filter((text, place) => text !== before[place]).join("")).children]) retouch(byId(next.id), next);
  for (const name in data) if (stage().dataset[name] !== data[name]) stage().dataset[name] = data[name];
}

function show({ html, drawn, data = stageData(html) }) {
  shownAt = drawn;
  tell("changing");
  if (data.follows === "board" && stage().dataset.follows === "board") redrawBoard(html, data);
  else {
    shownParts = [];
    morph(stage(), parsed(html));
  }
  showStatus("lastKnown", false);
  tell("stage");
}

// The table is gone or has a new code. If this phone asked for that, its own reply leads on.
const leaveFor = (url) => document.querySelector("form.htmx-request") || location.replace(url);

export async function redraw() {
  const { url, follows } = stage().dataset;
  if (!follows || isRedrawing) return;
  isRedrawing = true;
  const reply = await ask(url, {}, 10000);
  isRedrawing = false;
  if (!reply || reply.status >= 429) return;
  if (stage().dataset.url !== url || reply.drawn < shownAt) catchUp();
  else if (!reply.ok || reply.redirected) leaveFor(reply.url);
  else show(reply);
}

async function redrawSheet() {
  const sheet = byId("sheet").querySelector("[data-url]");
  const reply = sheet && (await ask(sheet.dataset.url));
  if (!reply?.ok || !sheet.isConnected) return;
  if (reply.redirected) return byId("dialog").close();
  tell("changing");
  morph(sheet, parsed(reply.html));
}

function catchUp() {
  const now = stage().dataset;
  if (!table || table.drawn < shownAt || table.data.stamp === now.stamp) return;
  if (now.url === home) show(table);
  else if (now.follows === "tab" && table.data.phase === "cthulhu" && now.phase !== "cthulhu") byId("tab-table").click();
  else if (now.follows) redraw();
  else {
    for (const name of ["stamp", "phase", "waiting", "call"]) now[name] = table.data[name];
    tell("stage");
  }
  redrawSheet();
}

function hear({ html, drawn }) {
  if (drawn < table?.drawn) return;
  table = { data: stageData(html), html, drawn };
  catchUp();
}

async function poll() {
  if (isPolling) return;
  isPolling = true;
  const asked = home;
  const reply = await ask(home, {}, 5000);
  isPolling = false;
  if (!reply || asked !== home) return;
  if (reply.status === 404 || reply.redirected) leaveFor(stage().dataset.url);
  else if (reply.ok) hear(reply);
}

// A stream that slept may be dead without knowing it, so it is replaced, never trusted.
function connect() {
  source?.close();
  heardAt = 0;
  connectedAt = Date.now();
  if (!home || document.hidden || isPocket) return;
  source = new EventSource(`${home}/live`);
  source.onerror = () => {
    source.close();
    heardAt = connectedAt = 0;
  };
  source.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (!heardAt) [table, shownAt] = [null, 0]; // A restarted app may have another clock.
    heardAt = Date.now();
    if (message.html) hear(message);
    else catchUp();
  };
}

// Some gateways let no stream through, and a stream cannot say why it failed.
function watch() {
  if (!home || document.hidden) return;
  const isSilent = Date.now() - heardAt > SILENCE_MS;
  if (isOffline || (isSilent && Date.now() - connectedAt > POLL_MS)) poll();
  if (isSilent && Date.now() - connectedAt > SILENCE_MS) connect();
}

async function copyPages() {
  for (const link of document.querySelectorAll("[data-keep]")) {
    const url = link.getAttribute("href");
    const version = link.dataset.keep === "once" || table?.data.stamp;
    if (isOffline || document.hidden || copies.get(url)?.version === version) continue;
    const reply = await ask(url, {}, 10000);
    if (reply?.ok && !reply.redirected) copies.set(url, { html: reply.html, version, time: new Date() });
  }
}

async function open(url, options) {
  const copy = url === home ? table : copies.get(url);
  const reply = isOffline && copy ? null : await ask(url, options, copy || isOffline ? 2500 : 10000);
  options.signal.throwIfAborted();
  if (!reply && !copy) {
    flash(words("unopened"));
    throw new DOMException("", "AbortError");
  }
  showStatus("lastKnown", !reply && copy.time?.toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" }));
  return reply ?? new Response(copy.html, { headers: { "HX-Retarget": "#stage", "HX-Reswap": "outerHTML", "HX-Push-Url": "true" } });
}

on("htmx:config:request", ({ detail: { ctx } }) => ctx.request.method === "GET" && (ctx.fetch = open));

// A slow reply never overwrites a newer screen, and a post's reply never calls a player back from another page.
on("htmx:after:request", (event) => {
  const { hx, text, response, tap, from } = event.detail.ctx;
  if (hx.retarget !== "#stage") return;
  const [now, next, drawn] = [stage().dataset, stageData(text), response.raw.drawn ?? 0];
  const said = drawn && text.includes('id="said"') && new DOMParser().parseFromString(text, "text/html").getElementById("said");
  if (said) flash(said.textContent);
  if (next.url === home && drawn > (table?.drawn ?? 0)) table = { data: next, html: text, drawn }; // The stream may be down.
  const isOld = now.url === next.url && (now.stamp === next.stamp ? tap : drawn < shownAt);
  const isElsewhere = from && from !== now.url;
  if (isOld || isElsewhere) event.preventDefault();
  else shownAt = drawn;
  if (isElsewhere) redraw();
});

on("htmx:after:swap", ({ detail: { ctx } }) => {
  if (ctx.hx?.retarget !== "#stage") return;
  shownParts = [];
  tell("stage");
});

on("stage", () => {
  if (home === stage().dataset.home) return catchUp();
  [home, table] = [stage().dataset.home, null];
  connect();
  if (!isPocket) setTimeout(copyPages, 3000);
});

// WebKit waits for every request to end before it prints.
on("click", ({ target }) => {
  if (!target.closest("[data-print]")) return;
  source?.close();
  print();
});

if (!isPocket) {
  on("connection", () => isOffline || (connect(), redraw()));
  for (const name of ["visibilitychange", "resume"]) on(name, connect);
  addEventListener("pageshow", (event) => event.persisted && connect());
  for (const name of ["online", "offline"]) addEventListener(name, () => home && poll());
  setInterval(watch, POLL_MS);
  setInterval(copyPages, COPY_MS);
}
