// Follows links. Without a connection the table, the piles and the rules open as they were last known.

import { ask, isOffline } from "./network.js";
import { byId, isPocket, on, stage } from "./page.js";
import { flash, showStatus, words } from "./status.js";
import { refresh } from "./updates.js";

const PATIENCE_MS = 10000;
const FIRST_COPY_MS = 1500;
const NEXT_COPY_MS = 15000;
const AS_A_PAGE = { "HX-Retarget": "#stage", "HX-Reswap": "outerHTML", "HX-Push-Url": "true" };

const copies = new Map();
let timer = null;

const keep = (url, html, stamp) => copies.set(url, { html, stamp, time: new Date() });

async function copyTabs() {
  timer = null;
  const { stamp } = stage().dataset;
  // The piles change with every move, and the rules only with the table.
  for (const [id, version] of [["tab-piles", stamp], ["tab-referee", stamp?.split("/")[0]]]) {
    const url = byId(id)?.getAttribute("href");
    if (!url || isOffline() || document.hidden || copies.get(url)?.stamp === version) continue;
    const reply = await ask(url, {}, PATIENCE_MS);
    if (reply?.ok && !reply.redirected) keep(url, await reply.text(), version);
  }
}

function copySoon() {
  if (!isPocket) timer ??= setTimeout(copyTabs, copies.size ? NEXT_COPY_MS : FIRST_COPY_MS);
}

async function open(url, options) {
  const { url: here, follows, stamp } = stage().dataset;
  if (!isPocket && ["board", "tab"].includes(follows) && !(isOffline() && copies.has(here) && follows === "tab")) {
    keep(here, stage().outerHTML.replace(/ data-htmx-powered="true"|\b(htmx-request|sent)(?=[^<>]*>)/g, ""), stamp);
  }
  const copy = copies.get(url);
  const reply = isOffline() && copy ? null : await ask(url, options, copy || isOffline() ? undefined : PATIENCE_MS);
  if (!reply && !copy) {
    flash(words("unopened"));
    throw new DOMException("", "AbortError");
  }
  if (reply?.headers.get("HX-Retarget") !== "#sheet") {
    const time = copy?.time.toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" });
    showStatus("lastKnown", !reply && time);
  }
  return reply ?? new Response(copy.html, { headers: AS_A_PAGE });
}

on("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "GET") ctx.fetch = open;
});

on("stage", copySoon);
on("moved", copySoon);
on("reachable", () => setTimeout(refresh));
on("refreshed", () => showStatus("lastKnown", false));
