// The least that shows the table and logs a move: no framework, no pictures, no debug panel.
import { Client } from "boardgame.io/client";
import { SocketIO } from "boardgame.io/multiplayer";
import { game } from "./game.js";

const [playerID, credentials] = document.cookie.match(/seat=(\d)\.(.*)/)?.slice(1) ?? [];
const client = Client({
  game: { ...game, setup: () => ({}) },
  // Straight to a WebSocket, which connects sooner than the default of polling first.
  multiplayer: SocketIO({ socketOpts: { transports: ["websocket"] } }),
  matchID: location.pathname.split("/").pop(),
  playerID,
  credentials,
  debug: false,
});
const stage = document.getElementById("stage");

client.subscribe((state) => {
  if (!state || stage.dataset.stamp === String(state._stateID)) return;
  const { G } = state;
  const name = (seat) => client.matchData[seat].name ?? `Seat ${seat + 1}`;
  const button = (label, move) => `<button value='${JSON.stringify(move)}'>${label}</button>`;
  const cards = Object.keys(G.remaining).slice(-4);
  stage.innerHTML = `<ol>${G.hands.map((size, seat) => `<li><b>${name(seat)}</b> ${size}</li>`).join("")}</ol>
    <h1>${name(G.active)}’s turn</h1>
    <p>${Math.round(100 * G.odds.cthulhu_within[0])}% Cthulhu in ${G.deck} cards</p>
    ${cards.map((card) => button(card, { type: "play", seat: G.active, card })).join("")}
    ${button("Safe card", { type: "end_turn", seat: G.active })}`;
  stage.dataset.stamp = state._stateID;
});
stage.addEventListener("click", ({ target }) => target.value && client.moves.log(JSON.parse(target.value)));
client.start();
