// Sound, vibration, words for screen readers, and a screen that stays awake.
"use strict";

const SIGNALS = {
  turn: { buzz: [90], wave: "sine", notes: [523, 784], length: 0.14 },
  cthulhu: { buzz: [300, 90, 300, 90, 500], wave: "sawtooth", notes: [147, 139, 98], length: 0.3 },
};

let audio = null;
let wakeLock = null;
let wakeVideo = null;
let wasAwaited = null;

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

function signalIfAwaited() {
  const { role, phase } = stage().dataset;
  const awaited = role === "mine" && phase in SIGNALS ? phase : "";
  if (awaited && wasAwaited !== null && awaited !== wasAwaited) signal(SIGNALS[awaited]);
  wasAwaited = awaited;
}

// Over plain HTTP there is no Wake Lock, but phones stay awake for a playing video.
function endlessVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const video = Object.assign(document.createElement("video"), { id: "wake", muted: true, playsInline: true });
  video.setAttribute("aria-hidden", "true");
  video.srcObject = canvas.captureStream?.();
  const paint = () => canvas.getContext("2d").fillRect(0, 0, 16, 16);
  paint();
  setInterval(paint, 5000);
  return document.body.appendChild(video);
}

async function keepAwake() {
  const wanted = preferences.get("awake") && stage().dataset.home && !document.hidden;
  try {
    if (!wanted) {
      wakeVideo?.pause();
      await wakeLock?.release();
    } else if (!navigator.wakeLock) {
      await (wakeVideo ??= endlessVideo()).play();
    } else if (!wakeLock || wakeLock.released) {
      wakeLock = await navigator.wakeLock.request();
    }
  } catch {
    // The browser may refuse, to save power. The next tap asks again.
  }
}

// Browsers allow both only after a tap. They wait until the tap itself is on its way.
on("click", () => setTimeout(() => {
  if (preferences.get("sound") && stage().dataset.seat) (audio ??= new AudioContext()).resume();
  keepAwake();
}, 200), true);
on("preference", keepAwake);
on("visibilitychange", () => (wakeLock || wakeVideo) && keepAwake());
on("stage", () => navigator.wakeLock && keepAwake());

function announce() {
  const words = [byId("last"), byId("hero")?.querySelector("h1")].map((element) => element?.innerText ?? "");
  if (!byId("hero") && stage().dataset.phase === "cthulhu") words.push(byId("alarm").innerText);
  byId("announcer").textContent = words.join(" ").trim();
}

on("stage", () => {
  if (wasAwaited !== null && stage().dataset.phase === "cthulhu") announce();
  signalIfAwaited();
});
on("moved", () => setTimeout(() => (signalIfAwaited(), announce()), 60));
