// Frames a second while the model is orbited, and the time that the page's script takes for each.
// It is the cow, unless the arguments name another model's files.

import { choose, close, open } from "./browser.js";

const FILES = process.argv.slice(2);
const SHADERS = ["normal", "phong", "texture", "bump", "displacement"];
const CASES = [
  ...["off", "MSAA 4×", "SSAA 2×2"].flatMap((antialias) => SHADERS.map((shader) => [antialias, shader])),
  ["texture", "depth"],
  ["texture", "overdraw"],
];

/**
 * In the page: presses an arrow key before each frame, for two whole turns.
 * @param {Element} canvas
 * @returns {Promise<{ fps: number, ms: number }>}
 */
async function orbit(canvas) {
  const frames = 72;
  let [start, busy] = [0, 0];
  for (let frame = 0; frame <= frames; frame++) {
    // Callbacks run in the order asked for, so the page's own is between these two.
    let before = 0;
    requestAnimationFrame(() => (before = performance.now()));
    canvas.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    await new Promise(requestAnimationFrame);
    if (frame === 0) start = performance.now();
    else busy += performance.now() - before;
  }
  return { fps: (1000 * frames) / (performance.now() - start), ms: busy / frames };
}

const page = await open();
if (FILES.length > 0) {
  const start = performance.now();
  await page.setInputFiles("#files", FILES);
  const summary = await page.locator("#status", { hasNotText: "The cow" }).innerText();
  console.log(`${summary}, opened in ${(performance.now() - start).toFixed(0)} ms`);
}
for (const choices of FILES.length > 0 ? [["off", "texture"]] : CASES) {
  for (const choice of choices) await choose(page, choice);
  const runs = [await page.locator("#picture").evaluate(orbit), await page.locator("#picture").evaluate(orbit)];
  const [fps, ms] = [Math.max(...runs.map((run) => run.fps)), Math.min(...runs.map((run) => run.ms))];
  console.log(`${choices.join(", ").padEnd(24)} ${fps.toFixed(0).padStart(3)} fps ${ms.toFixed(1).padStart(5)} ms`);
}
await close();
