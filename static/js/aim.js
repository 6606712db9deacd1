// A tap is meant for the screen that the player saw, which may not be the one that it lands on.

import { byId, on, stage, swallow } from "./page.js";
import { flash, words } from "./status.js";

const DOUBLE_TAP_MS = 300;
const FINGER_PX = 30;
const REACTION_MS = 400;
// Two people can be logging for one seat, and the slower one is looking at the cards.
const SECOND_LOGGER_MS = 1000;
const CONTROLS = ":is(button, a, input, summary):not([inert] *)";

// By key, the button of each move that this phone has tapped, until the screen shows the result.
export const buttons = new Map();

let screens = []; // As each was just before it changed, oldest first.
let press = null;
let lastTap = { time: -Infinity };
let aimedAt = null;
let isChanging = false;
let timer;

const meaningOf = (control) => ["name", "value", "formaction", "href"].map((name) => control.getAttribute(name)) + control.form?.getAttribute("action");
const isNear = (one, other) => Math.hypot(one.x - other.x, one.y - other.y) < FINGER_PX;

// If the button was tapped on a screen that has just been replaced: the `fields` and `seen` by which the app judges it.
export const screenAimedAt = (button) => (button && aimedAt?.button === button ? aimedAt : null);

// Tests wait until the mark is gone, as a person waits for the screen to hold still.
function markUnsteady(milliseconds) {
  const until = Math.max(Date.now() + milliseconds, byId("status").dataset.unsteady ?? 0);
  byId("status").dataset.unsteady = until;
  clearTimeout(timer);
  timer = setTimeout(() => delete byId("status").dataset.unsteady, until - Date.now());
}

on("changing", () => {
  const time = Date.now();
  // One change can announce itself again when it is half done, however long it takes.
  if (isChanging || screens.at(-1)?.time > time - 10) return;
  isChanging = true;
  queueMicrotask(() => (isChanging = false));
  const fields = new Map([...document.forms].map((form) => [form, new FormData(form)]));
  const controls = [...byId("app").querySelectorAll(CONTROLS)].map((control) => ({
    box: control.getBoundingClientRect(),
    meaning: meaningOf(control),
    fields: stage().contains(control) && fields.get(control.form),
  }));
  const isOwn = time - lastTap.time < (buttons.size || document.querySelector(".sent, .htmx-request") ? 2000 : 50);
  const { role, phase, waiting, url, seen } = stage().dataset;
  const couldLog = !isOwn && (role === "mine" || role === "keeper");
  screens = screens.filter((screen) => screen.time > (press?.time ?? time) - SECOND_LOGGER_MS).slice(-20);
  screens.push({ time, controls: controls.reverse(), isOwn, couldLog, phase, waiting, url, seen });
  markUnsteady(isOwn ? DOUBLE_TAP_MS : couldLog ? SECOND_LOGGER_MS : REACTION_MS);
});

function controlAt({ x, y }, screen) {
  return screen.controls.find(({ box }) => box.width && x >= box.left && x <= box.right && y >= box.top && y <= box.bottom);
}

// False if the button was not what the finger was going for.
function wasAimedAt(button, tap) {
  const now = stage().dataset;
  const isMove = button.name === "move";
  for (const screen of screens) {
    const age = tap.time - screen.time;
    const old = controlAt(tap, screen);
    const isSame = old?.meaning === meaningOf(button);
    if (screen.isOwn) {
      // Whoever changed the screen knows what comes next. Only a finger that stayed in place is in doubt.
      if (age < DOUBLE_TAP_MS && isNear(tap, lastTap) && (!isSame || (isMove && screen.waiting !== now.waiting))) return false;
    } else if (isSame) {
      const patience = screen.couldLog && screen.waiting !== now.waiting ? SECOND_LOGGER_MS : REACTION_MS;
      if (age >= patience) continue;
      aimedAt = { button, fields: old.fields, seen: screen.seen };
      return true;
    } else if (age < REACTION_MS) {
      // A player who sees their turn coming taps where the button will be.
      if (old || !isMove || screen.phase !== now.phase || screen.url !== now.url) return false;
    }
  }
  return true;
}

on("pointerdown", ({ clientX: x, clientY: y }) => (press = { x, y, time: Date.now() }), true);
on("keydown", () => (press = null), true);

// On the window, to come before every other listener.
addEventListener("click", (event) => {
  const tap = press;
  press = aimedAt = null;
  const control = event.target.closest("button, a, [data-close]");
  if (!tap || !control || !event.isTrusted || control.matches("[data-step], [data-add], [data-repeats]")) return;
  if (tap.time - lastTap.time < DOUBLE_TAP_MS && isNear(tap, lastTap)) return swallow(event);
  if (control.type === "submit" && !wasAimedAt(control, tap)) {
    swallow(event);
    return flash(words("tooSoon"));
  }
  if (aimedAt) screens = []; // Tapping again means the screen as it is now.
  lastTap = { ...tap, time: Date.now() };
  markUnsteady(DOUBLE_TAP_MS);
}, true);
