// One phone in the middle of the table: the whole app turns to face the player who is up.

import { on, stage } from "./page.js";
import { preferences } from "./preferences.js";

const root = document.documentElement;
const largeText = matchMedia("(max-width: 16em)"); // The page then scrolls, and cannot be turned.

function turn() {
  const { waiting, seat, phase } = stage().dataset;
  root.classList.toggle("middle", preferences.get("middle"));
  const seats = document.querySelector(".board #seats")?.children.length;
  // The keyboard does not turn, so neither does the screen while someone types.
  const isTyping = document.activeElement.matches("input");
  const turns = seats && !isTyping && phase !== "over" && preferences.get("middle") && !preferences.get("still") && !largeText.matches;
  if (!turns && !root.dataset.quarter) return;
  // The phone's bottom edge points at its own seat, or else at the first.
  const angle = (2 * Math.PI * (waiting - (seat || 0))) / seats;
  const sideways = Math.abs(Math.sin(angle)) > 0.9 && innerHeight > innerWidth;
  const quarter = sideways ? (Math.sin(angle) > 0 ? 1 : 3) : Math.cos(angle) < -0.01 ? 2 : 0;
  root.dataset.quarter = turns ? quarter : "";
  root.classList.toggle("turned", Boolean(turns && quarter));
  root.classList.toggle("sideways", Boolean(turns && sideways));
  // The drawn seats turn back by as much, so each stays on the side where its player sits.
  root.style.setProperty("--facing", turns ? Number(seat) + (seats * quarter) / 4 : "");
}

for (const name of ["stage", "moved", "preference"]) on(name, turn);
on("focusin", ({ target }) => target.matches("input, #stage *") && turn());
addEventListener("resize", turn);
largeText.addEventListener("change", turn);
