// Counting the real discard pile. The count is kept while its counter goes off to take a turn.
const form = () => document.getElementById("pile-count");
let count = null;

function remember(value) {
  try {
    sessionStorage.setItem("pile-count", JSON.stringify(value));
  } catch {
    // Without storage, the count lasts as long as the page.
  }
}

function begin() {
  const { game, asOf } = form().dataset;
  try {
    count = JSON.parse(sessionStorage.getItem("pile-count"));
  } catch {
    count = null;
  }
  if (count?.game !== game || !count.cards.length) count = { game, asOf: Number(asOf), cards: [] };
  show();
}

function show() {
  const names = {};
  for (const button of form().querySelectorAll("[data-add]")) {
    names[button.dataset.add] = button.querySelector("b").textContent;
    button.querySelector("sup").textContent = count.cards.filter((card) => card === button.dataset.add).length || "";
  }
  const tapped = count.cards.map((card, place) => {
    const button = Object.assign(document.createElement("button"), { type: "button", textContent: `${names[card] ?? card} ✕` });
    button.dataset.remove = place;
    return button;
  });
  form().querySelector("#counted").replaceChildren(...tapped.reverse());
  form().querySelector("output").value = count.cards.length;
  form().elements.move.value = JSON.stringify({ type: "count_pile", discard: count.cards, as_of: count.asOf });
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("#pile-count button");
  if (!button) return;
  if (button.name === "move") return remember(null);
  if (button.dataset.add) count.cards.push(button.dataset.add);
  else count.cards.splice(button.dataset.remove, 1);
  remember(count);
  show();
});
document.addEventListener("stage", () => form() && begin());
