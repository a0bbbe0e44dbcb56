// The page's state, and the controls that change it. Whatever comes from a file is shown through `textContent`.

import { droppedFiles, readFiles } from "./files.js";
import { followGestures } from "./gestures.js";
import { Renderer } from "./renderer.js";

/** @typedef {import("./renderer.js").Point} Point */

/** The assignment's camera. */
const HOME = { yaw: 0, pitch: 0, x: 0, y: 0, distance: 10 };
const TEXTURE_SHADER = "2";
/** A picture that takes more milliseconds than this leaves no time in a frame to go through its triangles again. */
const SLOW = 8;
/** The user has stopped moving things after this many milliseconds. */
const REST = 100;
/** What each view's colours mean. */
const KEYS = [
  "",
  "The depth buffer: white is nearest. One sample in each pixel.",
  "Triangles over each pixel: blue is 1, then cyan, green, yellow, orange, red, and white for 7 or more.",
];
/** What to do on this page, where the library's messages have these words. */
const REMEDIES = {
  "cannot find": "Drop or choose the model and its other files all at once, or drop their folder.",
  "cargo feature": "To show it here, export it without Draco, and with PNG or JPEG textures.",
  "is not a PNG": "Of those, this page reads PNG, JPEG, TGA, BMP, PPM and HDR.",
  "this is a picture": "Drop or choose it together with its model.",
};

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function element(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/** @type {(id: string, text: string) => void} */
const setText = (id, text) => void (element(id, HTMLElement).textContent = text);
/** @type {(name: string) => RadioNodeList} */
const radios = (name) => /** @type {RadioNodeList} */ (element("controls", HTMLFormElement).elements.namedItem(name));
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const picture = element("picture", HTMLCanvasElement);
const fileInput = element("files", HTMLInputElement);
const module = await Renderer.compile(element("wasm", HTMLScriptElement).text).catch((error) => {
  setText("problems", `This browser cannot run the page, which needs WebAssembly with SIMD. (${error})`);
  throw error;
});
let renderer = new Renderer(await WebAssembly.instantiate(module));
let orbit = { ...HOME };
/** The pixel that is inspected. At first it is on the cow's outline. */
let pinned = { x: 420, y: 319 };
/** @type {Point | undefined} */
let hovered;
let [isPictureStale, isPictureSlow] = [true, false];
let [frameRequest, inspectorTimer, magnifierTimer] = [0, 0, 0];

/**
 * Asks for one frame, however many events come before it.
 * @param {"picture" | "magnifiers"} changed
 */
function redraw(changed) {
  isPictureStale ||= changed === "picture";
  cancelAnimationFrame(frameRequest);
  frameRequest = requestAnimationFrame(() => attempt(draw));
}

function draw() {
  const show = Number(radios("show").value);
  const antialias = show === 0 ? Number(radios("antialias").value) : 0;
  if (isPictureStale) {
    isPictureStale = false;
    renderer.setView(Number(radios("shader").value), show, orbit);
    const start = performance.now();
    renderer.draw(picture, antialias, { x: 0, y: 0 });
    isPictureSlow = performance.now() - start > SLOW;
    // The inspector replays the whole frame, so it waits for the camera to rest.
    clearTimeout(inspectorTimer);
    inspectorTimer = setTimeout(() => attempt(() => setText("inspector", renderer.inspect(antialias, pinned))), REST);
  }
  magnify(hovered ?? pinned, antialias, show === 0);
}

/**
 * Shows the pixels round `center` with anti-aliasing off and on. One of the two is in the picture already.
 * @param {Point} center
 * @param {number} antialias The picture's.
 * @param {boolean} isColor Whether the view has anti-aliasing at all.
 */
function magnify(center, antialias, isColor) {
  const [aliased, smooth] = [element("aliased", HTMLCanvasElement), element("smooth", HTMLCanvasElement)];
  const side = aliased.width;
  /** @type {(middle: number) => number} */
  const start = (middle) => clamp(middle - (side - 1) / 2, 0, picture.width - side);
  const corner = { x: start(center.x), y: start(center.y) };
  const [same, other] = antialias === 0 ? [aliased, smooth] : [smooth, aliased];
  same.getContext("2d")?.drawImage(picture, corner.x, corner.y, side, side, 0, 0, side, side);
  const drawOther = () => {
    renderer.draw(other, antialias === 0 ? 1 : 0, corner);
    other.ariaBusy = null;
  };
  clearTimeout(magnifierTimer);
  [same.ariaBusy, other.ariaBusy] = [null, String(isColor)];
  if (isColor && isPictureSlow) magnifierTimer = setTimeout(() => attempt(drawOther), REST);
  else if (isColor) drawOther();

  const marker = element("marker", HTMLElement).style;
  [marker.left, marker.top] = [`${(100 * corner.x) / picture.width}%`, `${(100 * corner.y) / picture.height}%`];
  const cell = element("magnifiers", HTMLElement).style;
  cell.setProperty("--column", String(center.x - corner.x));
  cell.setProperty("--row", String(center.y - corner.y));
}

function onControlsChanged() {
  const show = Number(radios("show").value);
  element("antialias", HTMLFieldSetElement).disabled = element("smooth-figure", HTMLElement).hidden = show !== 0;
  setText("smooth-caption", radios("antialias").value === "2" ? "SSAA 2×2" : "MSAA 4×");
  setText("key", KEYS[show] ?? "");
  redraw("picture");
}

/** @param {string} text */
function showProblems(text) {
  const remedies = Object.entries(REMEDIES).filter(([words]) => text.includes(words));
  setText("problems", [text, ...remedies.map(([, remedy]) => remedy)].join("\n"));
}

/**
 * Shows the model among `files`, or the cow if there are none.
 * @param {import("./renderer.js").NamedBytes[]} files
 */
function showModel(files) {
  const { summary, warnings, hasUvs } = renderer.open(files);
  setText("status", hasUvs ? summary : `${summary}. It has no texture coordinates for bump and displacement.`);
  showProblems(warnings.join("\n"));
  document.querySelectorAll(".needs-uvs").forEach((input) => input.toggleAttribute("disabled", !hasUvs));
  radios("shader").value = TEXTURE_SHADER;
  orbit = { ...HOME };
  onControlsChanged();
}

/** @param {() => Promise<import("./files.js").NamedFile[]>} list */
function openFiles(list) {
  return attempt(async () => {
    const files = await list();
    setText("problems", "Reading…");
    const contents = await readFiles(files);
    // Loading holds up the page, so that word is painted first.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    showModel(contents);
  });
}

/**
 * Does `work`, and shows its error if it has one.
 * @param {() => void | Promise<void>} work
 */
async function attempt(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof WebAssembly.RuntimeError) {
      // A trap leaves the module's memory half changed.
      renderer = new Renderer(await WebAssembly.instantiate(module));
      showModel([]);
      setText("problems", `The renderer stopped, perhaps for want of memory, and has started again. (${error.message})`);
    } else {
      showProblems(error instanceof Error ? error.message : String(error));
    }
  }
}

/** @type {(at: Point) => Point} */
const pixelAt = ({ x, y }) => ({
  x: clamp(Math.floor(x), 0, picture.width - 1),
  y: clamp(Math.floor(y), 0, picture.height - 1),
});

followGestures(picture, {
  orbit(x, y) {
    orbit.yaw -= 0.4 * x;
    orbit.pitch = clamp(orbit.pitch + 0.4 * y, -90, 90);
    redraw("picture");
  },
  pan(x, y) {
    // The size of a pixel at the target, in a field of view of 45°.
    const step = (2 * orbit.distance * Math.tan(Math.PI / 8)) / picture.height;
    orbit.x -= x * step;
    orbit.y += y * step;
    redraw("picture");
  },
  zoom(factor) {
    orbit.distance = clamp(orbit.distance / factor, 0.5, 40);
    redraw("picture");
  },
  hover(at) {
    hovered = at && pixelAt(at);
    redraw("magnifiers");
  },
  tap(at) {
    pinned = pixelAt(at);
    redraw("picture");
  },
});

element("controls", HTMLFormElement).addEventListener("change", onControlsChanged);
element("choose", HTMLButtonElement).addEventListener("click", () => fileInput.click());
element("cow", HTMLButtonElement).addEventListener("click", () => attempt(() => showModel([])));
element("dismiss", HTMLButtonElement).addEventListener("click", () => showProblems(""));
element("home", HTMLButtonElement).addEventListener("click", () => {
  orbit = { ...HOME };
  redraw("picture");
});
addEventListener("keydown", (event) => {
  const shader = radios("shader")[Number(event.key) - 1];
  if (shader && !event.ctrlKey && !event.metaKey && !event.altKey) shader.click();
});

fileInput.addEventListener("change", () => {
  const files = [...(fileInput.files ?? [])].map((file) => ({ path: file.name, file }));
  // Otherwise the same file, once mended, could not be chosen again.
  fileInput.value = "";
  openFiles(async () => files);
});
addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  openFiles(async () => (event.dataTransfer ? droppedFiles(event.dataTransfer) : []));
});

await attempt(() => showModel([]));
