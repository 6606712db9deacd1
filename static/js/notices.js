// Notices. One about a tap that waited is held: it stays, also over a reload, until it is answered or closed.

import { byId, on, stage, swallow, tell } from "./page.js";
import { recall, remember } from "./preferences.js";
import { closeSheet } from "./sheets.js";
import { READING_MS } from "./status.js";

let shownAt = 0;
let home;

const heldNotices = () => recall(`notices ${home}`) ?? [];

function add(html, held) {
  byId("notice").insertAdjacentHTML("beforeend", html);
  const notice = byId("notice").lastElementChild;
  notice.held = held && html;
  htmx.process(notice);
}

export function showNotice(html, held) {
  tell("changing");
  closePassingNotices();
  add(html, held);
  if (held) remember(`notices ${home}`, [...heldNotices(), html]);
  shownAt = Date.now();
}

export function closeNotice(inside) {
  const notice = inside?.closest("#notice > *");
  if (!notice) return;
  if (notice.held) remember(`notices ${home}`, heldNotices().filter((html) => html !== notice.held));
  notice.remove();
}

export function closePassingNotices() {
  for (const notice of [...byId("notice").children]) if (!notice.held) notice.remove();
}

on("click", ({ target }) => target.closest("[data-dismiss]") && closeNotice(target));

on("keydown", (event) => {
  if (event.key !== "Escape") return;
  swallow(event);
  const notice = byId("notice").lastElementChild;
  if (notice) closeNotice(notice);
  else closeSheet();
});

// One that has been read goes with the next move, unless it offers a way on.
on("moved", () => Date.now() - shownAt > READING_MS && !byId("notice").querySelector("form") && closePassingNotices());

on("htmx:before:swap", (event) => {
  const { ctx } = event.detail;
  if (ctx.hx?.retarget === "#notice") {
    event.preventDefault();
    showNotice(ctx.text);
  } else if (ctx.response) {
    closeNotice(ctx.sourceElement);
    closePassingNotices();
  }
});

on("stage", () => {
  if (home === stage().dataset.home) return;
  home = stage().dataset.home;
  byId("notice").replaceChildren();
  for (const html of heldNotices()) add(html, true);
});
