// Listens to the table's live stream, and asks every so often while the stream brings nothing.

import { RETRY_MS, ask, isOffline, openStream } from "./network.js";
import { isPocket, on, stage } from "./page.js";
import { leaveFor, receive } from "./updates.js";

const SILENCE_MS = 7000; // Two heartbeats were missed.
const POLL_MS = 1500;

// A browser allows six connections to a host, so its tabs share one stream: the newest holds it.
const otherTabs = new BroadcastChannel("live");
let home, source, retry;
let connectedAt = 0;
let heardAt = 0;
let polledAt = 0;
let polling = false;

export const isStreaming = () => Date.now() - heardAt < SILENCE_MS;

function connect() {
  hangUp();
  if (!home || document.hidden) return;
  connectedAt = polledAt = Date.now();
  otherTabs.postMessage({ home, holds: true });
  const onMessage = ({ data }) => {
    otherTabs.postMessage({ home, data });
    hear(data);
  };
  source = openStream(`${home}/live`, onMessage, () => {
    connectIn(RETRY_MS);
    poll(); // The stream cannot say why it failed. The table may be gone.
  });
}

function connectIn(milliseconds) {
  hangUp();
  connectedAt = Date.now();
  retry = setTimeout(connect, milliseconds);
}

function hangUp() {
  clearTimeout(retry);
  source?.close();
  source = null;
  heardAt = 0;
}

function handOver() {
  if (source) otherTabs.postMessage({ home, leaves: true });
  hangUp();
}

function hear(data) {
  heardAt = Date.now();
  receive(JSON.parse(data));
  if (isOffline()) poll();
}

async function poll() {
  if (polling || !home) return;
  polling = true;
  const asked = home;
  const reply = await ask(`${home}/situation`);
  polling = false;
  polledAt = Date.now();
  if (!reply || asked !== home) return;
  if (reply.status === 404 || reply.redirected) leaveFor(stage().dataset.url);
  else if (reply.ok && !isStreaming()) receive(JSON.parse(await reply.text()));
}

function watch() {
  if (!home || document.hidden || isStreaming()) return;
  if (Date.now() - polledAt >= POLL_MS) poll();
  if (Date.now() - connectedAt >= SILENCE_MS) connect();
}

otherTabs.onmessage = ({ data: { home: theirs, holds, leaves, data } }) => {
  if (theirs !== home || document.hidden) return;
  if (data) {
    if (!source) clearTimeout(retry);
    hear(data);
  } else if (holds || (leaves && !source)) {
    // Random, or two tabs could take over at once and each make the other hang up.
    connectIn((holds ? 1500 : 0) + Math.random() * 300);
  }
};

// WebKit waits for every request to end before it prints, and the stream never does.
on("click", ({ target }) => {
  if (!target.closest("[data-print]")) return;
  connectIn(POLL_MS);
  print();
});

if (!isPocket) {
  on("stage", () => {
    if (home === stage().dataset.home) return;
    handOver();
    home = stage().dataset.home;
    connect();
  });
  // A stream that slept may be dead without knowing it, so it is replaced, never trusted.
  on("visibilitychange", () => (document.hidden ? handOver() : connect()));
  on("resume", connect);
  on("reachable", () => isStreaming() || connect());
  addEventListener("online", connect);
  addEventListener("offline", poll);
  addEventListener("pagehide", handOver);
  addEventListener("pageshow", (event) => event.persisted && connect());
  setInterval(watch, 250);
}
