// What the phone itself does: it calls its player, turns to face the table, and keeps its switches.

import { byId, on, recall, remember, stage, tell } from "./page.js";

const SIGNALS = {
  turn: { buzz: [90], type: "sine", notes: [523, 784], length: 0.14 },
  cthulhu: { buzz: [300, 90, 300, 90, 500], type: "sawtooth", notes: [147, 139, 98], length: 0.3 },
};
const root = document.documentElement;
const largeText = matchMedia("(max-width: 16em)"); // The page then scrolls, and cannot be turned.
let audio, lastCall;
let lastStep = byId("flights")?.dataset.move;

// Turning belongs to one table, and is off at first.
const storedName = (name) => (name === "turning" ? `turning ${stage().dataset.home}` : name);
export const prefers = (name) => recall(storedName(name)) ?? name !== "turning";

function tickSwitches() {
  for (const box of document.querySelectorAll("[data-preference]")) box.checked = prefers(box.dataset.preference);
  if (!navigator.vibrate) document.querySelector("[data-preference=vibration]")?.closest("label").remove();
}

function signal({ buzz, type, notes, length }) {
  if (prefers("vibration") && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(buzz);
  if (!prefers("sound") || audio?.state !== "running") return;
  notes.forEach((frequency, index) => {
    const [start, tone, volume] = [audio.currentTime + index * length, new OscillatorNode(audio, { type, frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.005, start + length * 1.6);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length * 1.6);
  });
}

function announce() {
  const flights = byId("flights");
  if (flights && lastStep !== (lastStep = flights.dataset.move)) flights.hidden = false;
  const { call, waiting, phase } = stage().dataset;
  if (lastCall !== undefined) {
    if (call && call + waiting !== lastCall) signal(SIGNALS[call]);
    const parts = byId("headline") ? ["last", "headline"] : phase === "cthulhu" ? ["alarm"] : [];
    const news = parts.map((id) => byId(id)?.textContent).join(" ").trim();
    if (byId("announcer").textContent !== news) byId("announcer").textContent = news;
  }
  lastCall = call + waiting;
}

function wakeAudio() {
  if (!prefers("sound") || !("logs" in stage().dataset) || audio?.state === "running") return;
  (audio ??= new AudioContext()).resume().catch(() => {});
}

function turn() {
  const { logs, waiting, seat, seats, phase } = stage().dataset;
  // The keyboard does not turn, so neither does the screen while someone types.
  const staysUpright = () => document.activeElement.matches("textarea, input:not([type=checkbox], [type=radio])") || largeText.matches;
  const turns = logs === "all" && phase !== "over" && !stage().matches(".display") && prefers("turning") && !staysUpright();
  if (!turns && !root.dataset.quarter) return;
  // The phone's bottom edge points at its own seat, or else at the first.
  const angle = (2 * Math.PI * (waiting - seat)) / seats;
  const sideways = Math.abs(Math.sin(angle)) > 0.9 && innerHeight > innerWidth;
  const quarter = !turns ? 0 : sideways ? (Math.sin(angle) > 0 ? 1 : 3) : Math.cos(angle) < -0.01 ? 2 : 0;
  if (quarter !== Number(root.dataset.quarter ?? 0)) tell("turned");
  root.dataset.quarter = quarter || "";
  root.classList.toggle("turned", quarter > 0);
  root.classList.toggle("sideways", quarter % 2 === 1);
  // The drawn seats turn back by as much, so each stays on the side where its player sits.
  root.style.setProperty("--facing", quarter ? Number(seat) + (seats * quarter) / 4 : "");
}

if (navigator.audioSession) navigator.audioSession.type = "ambient"; // It mixes with the table's music.

on("change", ({ target }) => {
  if (!target.dataset.preference) return;
  remember(storedName(target.dataset.preference), target.checked);
  tell("preference");
});
for (const name of ["stage", "sheet"]) on(name, tickSwitches);
for (const name of ["stage", "preference", "focusin"]) on(name, turn);
addEventListener("resize", turn);
// These are slow, so they wait until the move is on the screen. Browsers allow sound only after a tap.
on("stage", () => setTimeout(announce, 80));
on("click", () => setTimeout(wakeAudio, 200), true);
on("visibilitychange", () => audio && !document.hidden && wakeAudio());
