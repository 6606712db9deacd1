// Counting the real discard pile. The count is kept while its counter goes off to take a turn.

import { byId, on } from "./page.js";
import { recall, remember } from "./preferences.js";

const form = () => byId("pile-count");
let count = null;

function begin() {
  const { game, asOf } = form().dataset;
  count = recall("pile-count");
  if (count?.game !== game || !count.cards.length) {
    const logged = [...form().querySelectorAll("[data-add]")].map(({ dataset }) => [dataset.add, Number(dataset.logged)]);
    count = { game, asOf: Number(asOf), logged, cards: [] };
  }
  show();
}

function show() {
  const names = {};
  const copies = (id) => count.cards.filter((card) => card === id).length;
  for (const button of form().querySelectorAll("[data-add]")) {
    names[button.dataset.add] = button.querySelector("b").textContent;
    button.querySelector("sup").textContent = copies(button.dataset.add) || "";
  }
  const tapped = count.cards.map((card, place) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${names[card] ?? card} ✕` });
    button.dataset.remove = place;
    return button;
  });
  form().querySelector("#counted").replaceChildren(...tapped.reverse());
  const lacking = count.logged.filter(([card, logged]) => copies(card) < logged).map(([card]) => names[card]);
  byId("not-counted").hidden = !lacking.length;
  byId("not-counted").querySelector("b").textContent = lacking.join(", ");
  form().elements.move.disabled = !count.cards.length;
  form().querySelector("output").value = count.cards.length;
  form().elements.move.value = JSON.stringify({ type: "count_pile", discard: count.cards, as_of: count.asOf });
}

on("click", ({ target }) => {
  const button = target.closest("#pile-count button");
  if (!button) return;
  if (button.name === "move") return remember("pile-count", []);
  if (button.dataset.add) count.cards.push(button.dataset.add);
  else count.cards.splice(button.dataset.remove, 1);
  remember("pile-count", count);
  show();
});
on("stage", () => form() && begin());
