// Sends each move exactly once, and ignores taps that were aimed at another screen than this one.
"use strict";

const DOUBLE_TAP_MS = 300;
const REACTION_MS = 400;
// Two people can be logging for one seat. The slower one's tap would count for the next player.
const SECOND_LOGGER_MS = 1200;
// The list closes up under the finger, so a second tap would hit someone else's button.
const REMOVE_BUTTON = "button[name=drop]";
const MOVE_BUTTON = `button[name=move], button[formaction], ${REMOVE_BUTTON}`;

const taps = {
  deafUntil: 0,
  surprised: false,
  sending: false,
  spoiled: false,
  missed: false,

  // `surprised` is for changes that this phone did not make. A tap lost to one is explained.
  pause(milliseconds, surprised) {
    this.deafUntil = Math.max(this.deafUntil, Date.now() + milliseconds);
    this.surprised = surprised;
    byId("app").setAttribute("aria-disabled", "true");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.deafUntil = 0;
      byId("app").removeAttribute("aria-disabled");
    }, this.deafUntil - Date.now());
  },

  async send(form, button) {
    const body = new URLSearchParams(new FormData(form));
    body.set("move", button.value);
    body.set("key", crypto.getRandomValues(new Uint32Array(3)).join("-"));
    const url = form.getAttribute("action");
    this.sending = true;
    this.pause(DOUBLE_TAP_MS, false);
    button.classList.add("sent");
    const slow = setTimeout(() => statusLine.show({ unsaved: true }), 600);
    const { reply, text } = await this.untilAnswered(url, body);
    clearTimeout(slow);
    statusLine.show({ unsaved: false, passing: null });
    if (this.missed) statusLine.flash("missed", 2 * READING_MS);
    this.missed = false;
    if (reply.ok) {
      closeSheet();
      closeNotice();
    } else {
      await htmx.swap({ text, target: byId("notice"), swap: "innerHTML", sourceElement: byId("notice") });
      tell("notice");
      this.pause(DOUBLE_TAP_MS, false);
    }
    // The stream has nearly always brought the move by now. If not, it may be dead.
    const behind = () => !reply.ok || JSON.parse(text).stamp !== stage().dataset.stamp;
    if (reply.ok && behind()) await new Promise((resolve) => setTimeout(resolve, 100));
    if (behind()) await live.fetchAgain();
    button.classList.remove("sent");
    this.sending = false;
  },

  // The key stays the same, so a move whose reply was lost is not logged again.
  async untilAnswered(url, body) {
    for (;;) {
      try {
        const reply = await fetchWithin(3000, url, { method: "POST", body, headers: { "HX-Request": "true" } });
        const isOurs = reply.ok ? reply.headers.get("Content-Type") === "application/json" : reply.headers.has("HX-Retarget");
        if (isOurs) return { reply, text: await reply.text() };
      } catch {
        // No answer, which is handled like a proxy's error page.
      }
      statusLine.show({ offline: true, unsaved: true });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  },
};

on("pointerdown", () => (taps.spoiled = taps.deafUntil > 0), true);
on("keydown", () => (taps.spoiled = false), true);

on("click", (event) => {
  const spoiled = taps.spoiled;
  taps.spoiled = false;
  if (!event.target.closest(MOVE_BUTTON) || !(spoiled || taps.deafUntil || taps.sending)) return;
  event.preventDefault();
  event.stopPropagation();
  if (statusLine.unsaved && !taps.deafUntil) {
    taps.missed = true;
    statusLine.flash("missed");
  } else if (taps.surprised) {
    statusLine.flash("tooSoon");
  }
}, true);

on("submit", (event) => {
  if (event.submitter?.matches(REMOVE_BUTTON)) taps.pause(2 * DOUBLE_TAP_MS, false);
  if (event.submitter?.name !== "move") return;
  event.preventDefault();
  event.stopPropagation();
  taps.send(event.target, event.submitter);
}, true);

on("moved", ({ detail: before }) => {
  if (stage().inert) return; // An open sheet stays still, and its taps carry the stamp that it opened with.
  const now = stage().dataset;
  const sameScreen = before.phase === now.phase && before.waiting === now.waiting;
  const couldHaveLogged = before.role === "mine" || before.role === "keeper";
  taps.spoiled = true; // A finger may be down already.
  if (taps.sending) taps.pause(sameScreen ? 0 : DOUBLE_TAP_MS, false);
  else taps.pause(couldHaveLogged && before.waiting !== now.waiting ? SECOND_LOGGER_MS : REACTION_MS, true);
});

on("sheet", () => taps.pause(DOUBLE_TAP_MS, false));
on("stage", () => stage().dataset.phase === "cthulhu" && taps.pause(REACTION_MS, true));
