// Keeps the page current. Every message names a stamp; a page with another stamp is patched or fetched again.
"use strict";

const SILENCE_MS = 7000;
const RETRY_MS = 700;

const live = {
  home: null,
  source: null,
  latest: null,
  heard: 0,
  fetching: false,
  standingInFor: null,
  // A browser allows six connections to a host, so its tabs share one stream: the newest holds it.
  otherTabs: window.BroadcastChannel && new BroadcastChannel("live"),

  connect() {
    this.hangUp();
    if (!this.home || document.hidden) return;
    this.heard = Date.now();
    this.otherTabs?.postMessage({ home: this.home, holds: true });
    this.source = new EventSource(`${this.home}/live`);
    this.source.onmessage = ({ data }) => {
      this.otherTabs?.postMessage({ home: this.home, data });
      this.receive(data);
    };
    this.source.onerror = () => {
      this.hangUp();
      // The stream cannot say why it failed. The page's own address can: the table may be gone.
      this.fetchAgain();
      this.retry = setTimeout(() => this.connect(), RETRY_MS);
    };
  },

  hangUp() {
    clearTimeout(this.retry);
    this.source?.close();
    this.source = null;
  },

  handOver() {
    if (this.source) this.otherTabs?.postMessage({ home: this.home, leaves: true });
    this.hangUp();
  },

  receive(data) {
    this.heard = Date.now();
    statusLine.show({ offline: false });
    const message = JSON.parse(data);
    if (message.stamp) this.latest = message;
    if (!this.latest || this.latest.stamp === stage().dataset.stamp) return;
    const { follows, stamp, role, phase } = stage().dataset;
    // Whether a newcomer can sit down is not part of the board, and changes with the end of a game.
    const seatsChange = role === "watcher" && (phase === "over") !== (message.phase === "over");
    if (follows === "board" && message.from === stamp && !this.fetching && !seatsChange) this.patch(message);
    else if (follows === "tab" && message.phase === "cthulhu" && phase !== "cthulhu") byId("tab-table").click();
    else if (follows) this.fetchAgain();
    else this.changing(() => this.adopt(this.latest));
  },

  adopt({ stamp, phase, waiting, attended }) {
    Object.assign(stage().dataset, { stamp, phase, waiting, attended });
  },

  patch(message) {
    const parts = document.createElement("template");
    parts.innerHTML = message.html;
    const arrived = [...parts.content.children];
    this.changing(() => {
      const focused = document.activeElement;
      for (const part of arrived) {
        const old = byId(part.id);
        if (old?.contains(focused)) htmx.swap({ text: part.outerHTML, target: old, swap: "outerMorph", sourceElement: old });
        else old?.replaceWith(part);
      }
      this.adopt(message);
    });
    // After the paint. Until then the new links are plain links, which work too.
    requestAnimationFrame(() => setTimeout(() => arrived.forEach((part) => part.isConnected && htmx.process(part))));
  },

  async fetched(url) {
    const reply = await fetchWithin(4000, url, { headers: { "HX-Request": "true" } });
    if (reply.status >= 500 || reply.status === 429) throw new Error("unavailable");
    return { reply, text: await reply.text() };
  },

  async fetchAgain() {
    if (this.fetching) return;
    const { url, follows } = stage().dataset;
    const wanted = this.latest;
    this.fetching = true;
    try {
      const { reply, text } = await this.fetched(follows ? url : this.home);
      if (stage().dataset.url !== url) return;
      if (!reply.ok || reply.redirected) return location.replace(reply.url);
      if (follows) this.changing(() => htmx.swap({ text, target: stage(), swap: "outerMorph", sourceElement: stage() }));
    } catch {
      return statusLine.show({ offline: true });
    } finally {
      this.fetching = false;
    }
    if (this.latest === wanted) this.latest = null; // The page is at least as new as that message.
    else if (this.latest?.stamp !== stage().dataset.stamp) this.fetchAgain();
  },

  async fetchSheetAgain() {
    const sheet = byId("sheet").querySelector("[data-url]");
    if (!sheet) return;
    const { reply, text } = await this.fetched(sheet.dataset.url).catch(() => ({}));
    if (reply?.redirected) closeSheet();
    else if (reply?.ok && sheet.isConnected) htmx.swap({ text, target: sheet, swap: "outerMorph", sourceElement: sheet });
  },

  changing(change) {
    const before = { ...stage().dataset };
    const hadFocus = stage().contains(document.activeElement);
    change();
    this.showRole();
    if (before.stamp === stage().dataset.stamp) return;
    tell("moved", before);
    this.fetchSheetAgain();
    setTimeout(() => hadFocus && !stage().inert && !document.activeElement.offsetParent && focusHeading(), 50);
  },

  showRole() {
    const now = stage().dataset;
    if (!now.role || now.role === "watcher") return;
    if (this.standingInFor !== now.waiting) this.standingInFor = null;
    const keepsScore = !now.seat || !now.attended || this.standingInFor || preferences.get("keeper");
    now.role = now.seat && now.seat === now.waiting ? "mine" : keepsScore ? "keeper" : "waiting";
  },
};

function fetchWithin(milliseconds, url, options) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), milliseconds);
  return fetch(url, { ...options, signal: controller.signal });
}

on("stage", () => {
  live.showRole();
  if (live.home !== stage().dataset.home) {
    live.handOver();
    Object.assign(live, { home: stage().dataset.home, latest: null });
    statusLine.show({ offline: false });
    live.connect();
  } else if (live.latest && live.latest.stamp !== stage().dataset.stamp && stage().dataset.follows) {
    live.fetchAgain();
  }
});

on("click", ({ target }) => {
  if (!target.closest("[data-stand-in]")) return;
  live.standingInFor = stage().dataset.waiting;
  live.showRole();
  focusHeading();
  tell("sheet");
});

live.otherTabs?.addEventListener("message", ({ data: { home, holds, leaves, data } }) => {
  if (home !== live.home || document.hidden) return;
  if (data) live.receive(data);
  else if (holds) live.hangUp();
  // Random, or two tabs could take over at once and each make the other hang up.
  if (leaves || holds) live.retry = setTimeout(() => live.connect(), (holds ? 1500 : 0) + Math.random() * 300);
  else if (!live.source) clearTimeout(live.retry);
});

// A stream that slept may be dead without knowing it, so it is replaced, never trusted.
on("visibilitychange", () => (document.hidden ? live.handOver() : live.connect()));
on("resume", () => live.connect());
addEventListener("pagehide", () => live.handOver());
addEventListener("pageshow", (event) => event.persisted && live.connect());
addEventListener("online", () => live.connect());
addEventListener("offline", () => live.home && statusLine.show({ offline: true }));

setInterval(() => {
  const silence = Date.now() - live.heard;
  if (!live.home || document.hidden || silence < (statusLine.offline ? 2000 : SILENCE_MS)) return;
  statusLine.show({ offline: true });
  live.connect();
}, 500);
