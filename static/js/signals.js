// Sound, vibration, and words for screen readers.

import { byId, on, stage } from "./page.js";
import { preferences } from "./preferences.js";
import { keepsScore } from "./role.js";

const SIGNALS = {
  turn: { buzz: [90], wave: "sine", notes: [523, 784], length: 0.14 },
  cthulhu: { buzz: [300, 90, 300, 90, 500], wave: "sawtooth", notes: [147, 139, 98], length: 0.3 },
};

let audio = null;
let lastCall = null;

function signal({ buzz, wave, notes, length }) {
  if (preferences.get("vibration") && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(buzz);
  if (!preferences.get("sound") || audio?.state !== "running") return;
  notes.forEach((frequency, index) => {
    const start = audio.currentTime + index * length;
    const tone = new OscillatorNode(audio, { type: wave, frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.25, start).exponentialRampToValueAtTime(0.005, start + length * 1.6);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + length * 1.6);
  });
}

// A phone calls its own player. A scorekeeper's phone raises the alarm for everyone.
function signalIfCalled() {
  const { role, phase, waiting } = stage().dataset;
  const isCalled = phase === "cthulhu"
    ? role === "mine" || (role === "keeper" && keepsScore())
    : phase === "turn" && role === "mine" && !preferences.get("middle");
  const call = isCalled ? phase + waiting : "";
  if (call && lastCall !== null && call !== lastCall) signal(SIGNALS[phase]);
  lastCall = call;
}

function wakeAudio() {
  const { role } = stage().dataset;
  if (!preferences.get("sound") || !role || role === "watcher") return;
  // Or an iPhone's silent switch mutes the only alert that it has.
  if (navigator.audioSession) navigator.audioSession.type = "playback";
  if (audio?.state !== "running") (audio ??= new AudioContext()).resume().catch(() => {});
}

// Browsers allow sound only after a tap. Starting it is slow, so it waits until the tap is on its way.
on("click", () => setTimeout(wakeAudio, 200), true);
// An iPhone interrupts the sound when it locks, and does not resume it.
on("visibilitychange", () => audio && !document.hidden && wakeAudio());

function announce() {
  const words = ["last", "headline"].map((id) => byId(id)?.innerText ?? "");
  if (!byId("headline") && stage().dataset.phase === "cthulhu") words.push(byId("alarm")?.innerText);
  byId("announcer").textContent = words.join(" ").trim();
}

on("stage", () => {
  if (!navigator.vibrate) document.querySelector("[data-preference=vibration]")?.closest("label").remove();
  if (lastCall !== null && stage().dataset.phase === "cthulhu") announce();
  signalIfCalled();
});
on("moved", () => setTimeout(() => (signalIfCalled(), announce()), 60));
