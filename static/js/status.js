// The status line. Its sentences are data attributes of #status, in this phone's language.

import { byId } from "./page.js";

export const READING_MS = 4000;

const lines = { offline: "", unsent: "", unanswered: "", lastKnown: "", asleep: "", passing: "" };
let timer;

export const words = (name, value) => byId("status").dataset[name].replace("#", () => value);

function show(name, text) {
  lines[name] = text;
  const whole = Object.values(lines).filter(Boolean).join(" ");
  if (byId("status").textContent !== whole) byId("status").textContent = whole;
}

// It stays until `value` is empty. The value takes the place of "#".
export const showStatus = (name, value) => show(name, value ? words(name, value) : "");

export function showAsOf(time) {
  showStatus("lastKnown", time);
  byId("app").style.setProperty("--below-status", time ? `${byId("status").offsetHeight}px` : "");
}

export function flash(text) {
  show("passing", text);
  clearTimeout(timer);
  timer = setTimeout(show, READING_MS, "passing", "");
}
