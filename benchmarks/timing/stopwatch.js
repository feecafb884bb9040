// From the visitor's last action until the page is at rest, and the longest part of that during
// which no spinner, progress bar or loading skeleton was on view.
(() => {
  const TICK = 20, BLOCKED = 120, AT_REST = 400; // milliseconds
  const WORKING = '[data-test-script-state]:not([data-test-script-state="notRunning"]), ' +
    '[data-testid="stSkeleton"], [data-stale="true"]';
  const PROGRESS = '[data-testid="stSpinner"], [data-testid="stProgress"], ' +
    '[data-testid="stSpinnerIcon"], [data-testid="stSkeleton"], [data-testid="stAppSkeleton"]';
  let began = 0, busy = 0, shown = 0, silence = 0, ticked = 0;

  const barShows = (app) => {
    const bar = getComputedStyle(app, "::after");
    return bar.content !== "none" && bar.opacity === "1";
  };
  const restart = (now) => { began = busy = shown = ticked = now; silence = 0; };
  for (const name of ["pointerup", "keydown"]) {
    document.addEventListener(name, () => restart(performance.now()), true);
  }
  document.addEventListener("change", (e) => e.target.files && restart(performance.now()), true);
  setInterval(() => {
    const now = performance.now();
    const drawn = document.querySelector('[data-testid="stMain"] [data-testid="stElementContainer"]');
    const app = document.querySelector("[data-test-script-state]");
    const progress = [...document.querySelectorAll(PROGRESS)].some((sign) => sign.checkVisibility())
      || (app?.dataset.testScriptState === "running" && barShows(app));
    if (progress || !app) shown = now; // until the app is there, the browser shows its own progress
    if (progress || !drawn || window.downloading || now - ticked > BLOCKED ||
        document.querySelector(WORKING)) {
      busy = now;
      silence = Math.max(silence, now - shown);
    }
    ticked = now;
  }, TICK);
  window.stopwatch = () => ticked - busy > AT_REST && [(busy - began) / 1000, silence / 1000];
})();
