// What every module needs: the page's parts, and the events by which modules hear of each other.
//
//   "stage"     a page was shown, the first one too
//   "changing"  the screen is about to change
//   "moved"     a change at the table was shown; the detail is the stage's dataset before it
//   "sheet"     a sheet was opened

export const byId = (id) => document.getElementById(id);
export const stage = () => byId("stage");
export const tell = (name, detail) => document.dispatchEvent(new CustomEvent(name, { detail }));
export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// The pocket edition runs the app on the phone itself, so it has no connection to lose.
export const isPocket = "pocket" in document.documentElement.dataset;

export function on(name, listener, options) {
  document.addEventListener(name, listener, options);
  // Modules load in any order, so each is told of the first page by itself.
  if (name === "stage") queueMicrotask(() => listener({}));
}

export function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export const morph = (target, text) => htmx.swap({ text, target, swap: "outerMorph", sourceElement: target });

export function focusHeading() {
  const heading = stage().querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

on("htmx:before:swap", () => tell("changing"));

on("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.hx?.retarget !== "#stage") return;
  if (ctx.hx.reswap === "outerHTML") {
    scrollTo(0, 0);
    focusHeading();
  }
  tell("stage");
});
