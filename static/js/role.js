// The app gives each seat its role (views/situation.py). A phone that would wait can choose to keep score.

import { focusHeading, on, stage, tell } from "./page.js";
import { preferences } from "./preferences.js";

let standingInFor = null;

export const keepsScore = () => !stage().dataset.seat || preferences.get("keeper") || preferences.get("middle");

export function showRole() {
  const now = stage().dataset;
  if (!now.seat || !now.roles) return;
  if (standingInFor !== now.waiting) standingInFor = null;
  const given = now.roles.split(" ")[now.seat];
  const role = given === "waiting" && (standingInFor || keepsScore()) ? "keeper" : given;
  if (now.role !== role) now.role = role;
}

on("click", ({ target }) => {
  if (!target.closest("[data-stand-in]")) return;
  tell("changing");
  standingInFor = stage().dataset.waiting;
  showRole();
  focusHeading();
});

on("stage", showRole);
on("preference", showRole);
