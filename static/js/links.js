// Follows links. Without a connection, what a player needs at the table opens as it was last known.

import { ask, isOffline } from "./network.js";
import { byId, isPocket, on, stage } from "./page.js";
import { keepsScore, loggedSeat } from "./role.js";
import { flash, showAsOf, words } from "./status.js";
import { refresh } from "./updates.js";

const PATIENCE_MS = 10000;
const FIRST_COPY_MS = 3000;
const NEXT_COPY_MS = 15000;
const AS_A_PAGE = { "HX-Retarget": "#stage", "HX-Reswap": "outerHTML", "HX-Push-Url": "true" };
const AS_A_SHEET = { "HX-Retarget": "#sheet", "HX-Reswap": "innerMorph show:none", "HX-Push-Url": "false" };

const copies = new Map(); // By address.
let timer = null;

const keep = (url, html, version) => copies.set(url, { html, version, time: new Date() });
const forSeat = (url, seat) => `${url}&seat=${seat}`;

// Each address with its version: the piles change with every move, and the rest with the table or the game.
function wanted() {
  const { home, stamp, phase, seat, roles } = stage().dataset;
  if (!byId("tab-piles")) return [];
  const lasting = ["menu", "referee", "rules"].map((page) => `${home}/${page}`);
  const allCards = phase === "turn" && document.querySelector("#hand a.all")?.getAttribute("href");
  if (allCards) lasting.push(...(keepsScore() ? [...roles.split(" ").keys()] : [seat]).map((each) => forSeat(allCards, each)));
  return [[`${home}/piles`, stamp], ...lasting.map((url) => [url, stamp.replace(/[^/]*$/, "")])];
}

async function copyPages() {
  timer = null;
  for (const [url, version] of wanted()) {
    if (isOffline() || document.hidden || copies.get(url)?.version === version) continue;
    const reply = await ask(url, {}, PATIENCE_MS);
    if (reply?.ok && !reply.redirected) keep(url, await reply.text(), version);
  }
}

function copySoon() {
  if (!isPocket) timer ??= setTimeout(copyPages, copies.size ? NEXT_COPY_MS : FIRST_COPY_MS);
}

function keepTheBoard() {
  if (isPocket || stage().dataset.follows !== "board") return;
  const board = stage().cloneNode(true);
  for (const control of board.querySelectorAll(".htmx-request, .sent")) control.classList.remove("htmx-request", "sent");
  board.inert = false;
  keep(board.dataset.url, board.outerHTML);
}

// Its taps are made on the board that shows now, however old the copy is.
function asSheet(html) {
  const sheet = new DOMParser().parseFromString(html, "text/html").body;
  for (const stamp of sheet.querySelectorAll("[name=stamp]")) stamp.value = byId("board").elements.stamp.value;
  return new Response(sheet.innerHTML, { headers: AS_A_SHEET });
}

async function open(url, options) {
  keepTheBoard();
  const sheetCopy = byId("board") && copies.get(forSeat(url, loggedSeat()));
  const copy = sheetCopy ?? copies.get(url);
  const reply = isOffline() && copy ? null : await ask(url, options, copy || isOffline() ? undefined : PATIENCE_MS);
  if (!reply && !copy) {
    flash(words("unopened"));
    throw new DOMException("", "AbortError");
  }
  if (!reply && sheetCopy) return asSheet(sheetCopy.html);
  if (reply?.headers.get("HX-Retarget") !== "#sheet") {
    const time = copy?.time.toLocaleTimeString(document.documentElement.lang, { timeStyle: "short" });
    showAsOf(!reply && time);
  }
  return reply ?? new Response(copy.html, { headers: AS_A_PAGE });
}

on("htmx:before:request", ({ detail: { ctx } }) => {
  if (ctx.request.method === "GET") ctx.fetch = open;
});

on("stage", copySoon);
on("moved", copySoon);
on("reachable", () => setTimeout(refresh));
on("refreshed", () => showAsOf(null));
