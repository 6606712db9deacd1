// What this phone remembers: its preferences, and anything else that must outlast a reload.

import { isPocket, on, tell } from "./page.js";

const DEFAULTS = { sound: true, vibration: true, awake: true, middle: isPocket };
const unstored = new Map(); // Storage can be full or switched off.

export function recall(name) {
  try {
    return unstored.get(name) ?? JSON.parse(localStorage.getItem(name));
  } catch {
    return null;
  }
}

export function remember(name, value) {
  try {
    if (value.length === 0) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    unstored.delete(name);
  } catch {
    unstored.set(name, value);
  }
}

export const preferences = {
  get: (name) => recall(name) ?? DEFAULTS[name] ?? false,
  set(name, value) {
    remember(name, value);
    tell("preference");
  },
};

function tickBoxes() {
  for (const box of document.querySelectorAll("[data-preference]")) box.checked = preferences.get(box.dataset.preference);
}

on("change", ({ target }) => target.dataset.preference && preferences.set(target.dataset.preference, target.checked));
for (const event of ["stage", "sheet", "preference"]) on(event, tickBoxes);
