// The page itself: sheets, notices, the status line, steppers and this phone's preferences.
"use strict";

const byId = (id) => document.getElementById(id);
const stage = () => byId("stage");
const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
const on = (name, listener, options) => document.addEventListener(name, listener, options);

const preferences = {
  get(name) {
    try {
      return JSON.parse(localStorage.getItem(name)) ?? name !== "keeper";
    } catch {
      return name !== "keeper"; // Storage can be switched off.
    }
  },
  set(name, value) {
    localStorage.setItem(name, value);
    tell("preference");
  },
};

const READING_MS = 4000;

const statusLine = {
  offline: false,
  unsaved: false,
  passing: null,
  show(change) {
    Object.assign(this, change);
    const lasting = this.unsaved ? (this.offline ? "unsaved" : "saving") : this.offline && "offline";
    const text = [lasting, this.passing].map((name) => byId("status").dataset[name] ?? "").join(" ").trim();
    if (byId("status").textContent !== text) byId("status").textContent = text;
  },
  flash(passing, milliseconds = READING_MS) {
    this.show({ passing });
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.show({ passing: null }), milliseconds);
  },
};

let sheetOpener = null;
let backButton = null;
let noticeShown = 0;

function sheetOpened(focusId) {
  const sheet = byId("sheet").firstElementChild;
  if (!stage().inert) {
    sheetOpener = document.activeElement;
    backButton = window.CloseWatcher && new CloseWatcher();
    backButton?.addEventListener("close", closeSheet);
  }
  stage().inert = true;
  if (!sheet.contains(document.activeElement)) (byId(focusId) ?? sheet).focus();
  showBalance();
}

function closeSheet() {
  if (!byId("sheet").firstElementChild) return;
  byId("sheet").replaceChildren();
  byId("sheet").className = "";
  backButton?.destroy();
  stage().inert = false;
  sheetOpener?.focus({ preventScroll: true });
}

const closeNotice = () => byId("notice").replaceChildren();

function focusHeading() {
  const heading = stage().querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

function showBalance() {
  const line = byId("balance");
  if (!line) return;
  let surplus = Number(line.dataset.elsewhere);
  for (const input of document.querySelectorAll("[data-counts]")) {
    surplus += input.dataset.counts * (parseInt(input.value) || 0);
  }
  const words = line.dataset[surplus > 0 ? "surplus" : surplus < 0 ? "missing" : "even"];
  line.textContent = words.replace("#", Math.abs(surplus));
  line.className = surplus ? "warning" : "";
}

function showPreferences() {
  for (const box of document.querySelectorAll("[data-preference]")) box.checked = preferences.get(box.dataset.preference);
}

on("click", (event) => {
  const tapped = (selector) => event.target.closest(selector);
  if (tapped("[data-close]")) {
    event.preventDefault();
    event.stopPropagation();
    closeSheet();
  } else if (tapped("[data-dismiss]")) {
    closeNotice();
  } else if (tapped("[data-print]")) {
    print();
  } else if (tapped("[data-step]")) {
    const input = tapped(".stepper").querySelector("input");
    input.value = Math.max(0, (parseInt(input.value) || 0) + Number(tapped("[data-step]").dataset.step));
    showBalance();
  }
}, true);

on("keydown", (event) => {
  if (event.key !== "Escape") return;
  event.preventDefault();
  (byId("notice").firstElementChild ? closeNotice : closeSheet)();
});

on("notice", () => (noticeShown = Date.now()));
on("moved", ({ detail: before }) => {
  // A notice that has been read goes with the next move, unless it still holds a tap that was not logged.
  if (Date.now() - noticeShown > READING_MS && !byId("notice").querySelector("form")) closeNotice();
  const awake = stage().dataset.phase === "cthulhu";
  if (!awake || before.phase !== "cthulhu") byId("sheet").classList.toggle("interrupted", awake && stage().inert);
});
on("input", showBalance);
on("change", ({ target }) => target.dataset.preference && preferences.set(target.dataset.preference, target.checked));

on("htmx:before:swap", (event) => {
  const { ctx } = event.detail;
  if (!ctx.response) return;
  if (!ctx.hx?.retarget) {
    event.preventDefault(); // A proxy's error page is not ours to show.
    statusLine.flash("failed");
  } else if (ctx.response.status < 400) {
    closeNotice();
    if (ctx.hx.retarget === "#stage") closeSheet();
    if (ctx.request.method === "POST" && !ctx.sourceElement.matches("[data-moves]")) ctx.sourceElement.reset?.();
  }
});

on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.hx?.retarget === "#notice") {
    tell("notice");
  } else if (ctx.hx?.retarget === "#sheet") {
    sheetOpened(ctx.request.anchor);
    tell("sheet");
  } else if (ctx.hx?.retarget === "#stage") {
    if (ctx.hx.reswap === "outerHTML") {
      scrollTo(0, 0);
      focusHeading();
    }
    showPreferences();
    tell("stage");
  }
});

on("htmx:error", () => statusLine.flash("failed"));

on("DOMContentLoaded", () => {
  if (byId("sheet").firstElementChild) {
    history.replaceState(null, "", stage().dataset.url);
    sheetOpened();
  }
  showPreferences();
  tell("stage");
});
