// Every form but a move: sent with a key until it is answered, and with what the screen showed (web/forms.py).

import { screenAimedAt } from "./aim.js";
import { askUntilAnswered, newKey } from "./network.js";
import { on, stage, swallow } from "./page.js";
import { flash, showStatus, words } from "./status.js";
import { refresh } from "./updates.js";

const SLOW_MS = 1500;
const PATIENCE_MS = 5000;
const UPLOAD_PATIENCE_MS = 30000;

const underWay = new Set();
let lastPost = Promise.resolve();

const contentOf = (form, button) => JSON.stringify([form.getAttribute("action"), button?.name, button?.value, ...new FormData(form)]);
const typedFields = (form) => [...form.elements].filter((field) => "defaultValue" in field && field.type !== "hidden");

// Posts go one at a time, in the order of their taps.
function send(url, options) {
  const patience = options.body instanceof FormData ? UPLOAD_PATIENCE_MS : PATIENCE_MS;
  return (lastPost = lastPost.then(async () => {
    const slow = setTimeout(showStatus, SLOW_MS, "unanswered", true);
    const reply = await askUntilAnswered(url, options, patience);
    clearTimeout(slow);
    showStatus("unanswered", false);
    if (reply.headers.has("HX-Retarget")) return reply;
    flash(words("tooLarge"));
    return new Response(null, { status: 204 });
  }));
}

on("htmx:config:request", ({ detail: { ctx } }) => {
  const { method, headers, form, submitter } = ctx.request;
  if (method !== "POST") return;
  Object.assign(headers, { "Idempotency-Key": newKey(), "X-Seen": (screenAimedAt(submitter) ?? stage().dataset).seen ?? "" });
  ctx.fetch = send;
  ctx.typed = new Map(typedFields(form).map((field) => [field, field.value]));
  // Emptied at once, since the next name may be typed before the reply is here.
  const field = document.activeElement;
  if (ctx.typed.has(field) && field.type === "text" && !field.defaultValue) (ctx.emptied = field).value = "";
  ctx.content = contentOf(form, submitter);
  underWay.add(ctx);
  submitter?.classList.add("sent");
});

on("htmx:after:request", ({ detail: { ctx } }) => {
  if (!ctx.typed) return;
  if (ctx.response.raw.ok) {
    // What was sent is cleared. What was typed since is kept.
    const since = [...ctx.typed].filter(([field, sent]) => field === ctx.emptied || field.value !== sent);
    const kept = since.map(([field]) => [field, field.value]);
    ctx.request.form.reset();
    for (const [field, value] of kept) if (field.type !== "file") field.value = value;
  } else if (ctx.emptied) {
    ctx.emptied.value ||= ctx.typed.get(ctx.emptied);
  }
  if (ctx.response.headers.get("X-Refusal") !== "stale") return;
  stage().dataset.seen = ctx.response.headers.get("X-Seen") ?? stage().dataset.seen;
  refresh();
});

on("htmx:finally:request", ({ detail: { ctx } }) => {
  underWay.delete(ctx);
  ctx.request.submitter?.classList.remove("sent");
});

// The same again, while the first is under way, is impatience.
on("click", (event) => {
  const button = event.target.closest("button:not([data-repeats])");
  const isRepeat = button?.form && [...underWay].some(({ content }) => content === contentOf(button.form, button));
  if (isRepeat || event.target.closest("a.htmx-request")) swallow(event);
}, true);
