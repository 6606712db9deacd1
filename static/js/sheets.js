// The sheet that slides over the page, and the steppers in it.

import { byId, on, stage, swallow, tell } from "./page.js";

let opener = null;
let backButton = null;

function opened(focusId) {
  const sheet = byId("sheet").firstElementChild;
  if (!stage().inert) {
    opener = document.activeElement;
    backButton = window.CloseWatcher && new CloseWatcher();
    backButton?.addEventListener("close", closeSheet);
  }
  stage().inert = true;
  if (!sheet.contains(document.activeElement)) (byId(focusId) ?? sheet).focus();
  showBalance();
  tell("sheet");
}

export function closeSheet() {
  if (!byId("sheet").firstElementChild) return;
  tell("changing");
  byId("sheet").replaceChildren();
  byId("sheet").className = "";
  backButton?.destroy();
  stage().inert = false;
  opener?.focus({ preventScroll: true });
}

// How many cards the typed counts leave over, or lack.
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

on("click", (event) => {
  const step = event.target.closest("[data-step]");
  if (event.target.closest("[data-close]")) {
    swallow(event);
    closeSheet();
  } else if (step) {
    const input = step.closest(".stepper").querySelector("input");
    input.value = Math.max(0, (parseInt(input.value) || 0) + Number(step.dataset.step));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
}, true);

on("input", showBalance);

on("moved", ({ detail: before }) => {
  const awake = stage().dataset.phase === "cthulhu";
  if (!awake || before.phase !== "cthulhu") byId("sheet").classList.toggle("interrupted", awake && stage().inert);
});

on("htmx:before:swap", ({ detail: { ctx } }) => ctx.hx?.retarget === "#stage" && closeSheet());
on("htmx:finally:request", ({ detail: { ctx } }) => ctx.hx?.retarget === "#sheet" && opened(ctx.request.anchor));

// A sheet's own address gives the whole page with the sheet open.
if (byId("sheet").firstElementChild) {
  history.replaceState(null, "", stage().dataset.url);
  opened();
}
