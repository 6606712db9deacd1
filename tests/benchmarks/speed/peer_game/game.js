// A card counter with the app's moves and the fields of its view. It keeps the counts and judges nothing.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function chanceOfAny(hits, among, draws) {
  let none = 1;
  for (let drawn = 0; drawn < Math.min(draws, among); drawn++) none *= Math.max(0, 1 - hits / (among - drawn));
  return 1 - none;
}

function oddsOf({ remaining, deck, hands }) {
  const unseen = sum(Object.values(remaining));
  const defences = remaining.counterspell + remaining["elder-sign"];
  return {
    next: Object.fromEntries(Object.entries(remaining).map(([card, copies]) => [card, copies / unseen])),
    cthulhu_within: [1, 2, 3, 4, 5, 6].map((draws) => chanceOfAny(remaining.cthulhu, deck, draws)),
    can_defend: hands.map((cards) => chanceOfAny(defences, unseen, cards)),
  };
}

function layDown(G, seat, card) {
  G.hands[seat]--;
  G.remaining[card]--;
  G.discard.push(card);
}

function log({ G }, { type, seat, card, from, to }) {
  if (type === "end_turn" || type === "draw") {
    G.deck--;
    if (card) G.phase = card === "cthulhu" ? "cthulhu" : "event";
    else G.hands[seat]++;
    if (card && card !== "cthulhu") G.removed.push(card);
  } else if (type === "play" || type === "discard") layDown(G, seat, card);
  else if (type === "pass") layDown(G, seat, "elder-sign");
  else if (type === "counter") layDown(G, seat, "counterspell"), G.deck++;
  else if (type === "swap") [G.hands[seat], G.hands[to]] = [G.hands[to], G.hands[seat]];
  else if (type === "lose") G.loser = seat;
  else if (type === "transfer") {
    if (from in G.hands) G.hands[from]--;
    if (to in G.hands) G.hands[to]++;
  }
  if (type === "counter" || type === "resolve") G.phase = "turn";
  if (type === "end_turn" || type === "skip") G.active = (seat + 1) % G.hands.length;
  G.waiting_on = type === "pass" ? to : G.active;
  G.odds = oddsOf(G);
}

exports.game = {
  name: "cards",
  setup: (context, position) => position,
  // As in the app, any seated phone may log. Without undo the peer has less to store.
  turn: { activePlayers: { all: null } },
  disableUndo: true,
  moves: { log },
};
