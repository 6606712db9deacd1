// All use of the network. Only a request that went unanswered makes the page say "Offline".

import { isPocket, sleep, tell } from "./page.js";
import { showStatus } from "./status.js";

export const RETRY_MS = 700;
const PATIENCE_MS = 2500;

let offline = false;

export const isOffline = () => offline;

function setOffline(now) {
  if (offline === now) return;
  offline = now;
  showStatus("offline", now);
  tell(now ? "unreachable" : "reachable");
}

// Gives the app's whole reply, or null. A gateway's error page and a hotel's login page are no reply.
export async function ask(url, options = {}, patience = PATIENCE_MS) {
  const controller = new AbortController();
  const timer = isPocket ? null : setTimeout(() => controller.abort(), patience);
  try {
    const headers = { "HX-Request": "true", ...options.headers };
    const reply = await fetch(url, { ...options, headers, signal: controller.signal });
    const isOurs = reply.headers.has("HX-Retarget") || (reply.ok && reply.headers.get("Content-Type") === "application/json");
    // A gateway may turn a large upload away, and would do so for ever.
    if (!isOurs && reply.status !== 413) throw new Error("not from the app");
    const text = await reply.text();
    reply.text = async () => text;
    setOffline(false);
    return reply;
  } catch {
    setOffline(true);
    return null;
  } finally {
    clearTimeout(timer);
  }
}

// For posts that carry a key, which the app carries out once however often they arrive.
export async function askUntilAnswered(url, options, patience = PATIENCE_MS) {
  for (let attempt = 0; ; attempt++) {
    // A link that is only slow gets more time with each attempt.
    const reply = await ask(url, options, patience * Math.min(1 + attempt / 2, 2));
    if (reply) return reply;
    await sleep(RETRY_MS);
  }
}

export const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export const openStream = (url, onmessage, onerror) => Object.assign(new EventSource(url), { onmessage, onerror });
