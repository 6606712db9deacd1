// The app gives each seat its role (views/situation.py). A phone that would wait can choose to keep score,
// and without a connection its player says when their turn has come.

import { isOffline } from "./network.js";
import { byId, focusHeading, on, stage, tell } from "./page.js";
import { preferences } from "./preferences.js";
import { closeSheet } from "./sheets.js";

let chosen = null; // A role, which holds while the game waits for the same seat.

export const keepsScore = () => !stage().dataset.seat || preferences.get("keeper") || preferences.get("middle");

// The seat that the board's buttons log for.
export const loggedSeat = () => stage().dataset[chosen?.role === "mine" ? "seat" : "waiting"];

export function showRole() {
  const now = stage().dataset;
  if (chosen?.waiting !== now.waiting) chosen = null;
  if (now.seat && now.roles) {
    const given = now.roles.split(" ")[now.seat];
    const role = given === "waiting" ? (chosen?.role ?? (keepsScore() ? "keeper" : given)) : given;
    if (now.role !== role) now.role = role;
  }
  const isCutOff = isOffline() && now.follows === "board" && now.role === "waiting" && now.phase === "turn";
  if (byId("my-turn").hidden === isCutOff) byId("my-turn").hidden = !isCutOff;
}

on("click", ({ target }) => {
  const button = target.closest("[data-stand-in]");
  if (!button) return;
  tell("changing");
  closeSheet();
  chosen = { role: button.dataset.standIn || "keeper", waiting: stage().dataset.waiting };
  showRole();
  focusHeading();
});

on("reachable", () => chosen?.role === "mine" && (chosen = null));
for (const name of ["stage", "preference", "reachable", "unreachable"]) on(name, showRole);
