// The mouse, fingers and keys on the picture.

/**
 * Positions and distances are in the canvas's own pixels, however large it is shown.
 * @typedef {object} Gestures
 * @property {(x: number, y: number) => void} orbit
 * @property {(x: number, y: number) => void} pan
 * @property {(factor: number) => void} zoom Above 1 is closer.
 * @property {(at: DOMPoint | undefined) => void} hover
 * @property {(at: DOMPoint) => void} tap
 */

/** How far a pointer may slip in a tap, in CSS pixels. */
const SLIP = 5;
/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-25, 0], ArrowRight: [25, 0], ArrowUp: [0, -25], ArrowDown: [0, 25] };
/** @type {Record<string, number>} */
const ZOOM_KEYS = { "+": 1.1, "=": 1.1, "-": 1 / 1.1 };

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Gestures} on
 */
export function followGestures(canvas, on) {
  /** @type {Map<number, DOMPoint>} */
  const pressed = new Map();
  let isTap = false;
  /** @type {(event: PointerEvent) => DOMPoint} */
  const position = (event) => {
    const { left, top, width } = canvas.getBoundingClientRect();
    return new DOMPoint(((event.clientX - left) * canvas.width) / width, ((event.clientY - top) * canvas.width) / width);
  };
  /** @type {(a: DOMPoint, b: DOMPoint) => number} */
  const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    isTap = pressed.set(event.pointerId, position(event)).size === 1;
  });
  canvas.addEventListener("pointermove", (event) => {
    const [from, to] = [pressed.get(event.pointerId), position(event)];
    if (!from) return on.hover(to);
    isTap &&= distance(from, to) < (SLIP * canvas.width) / canvas.clientWidth;
    if (isTap) return;
    const other = [...pressed.values()].find((point) => point !== from);
    const [x, y] = [to.x - from.x, to.y - from.y];
    pressed.set(event.pointerId, to);
    if (other) {
      on.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1));
      on.pan(x / 2, y / 2);
    } else if (event.shiftKey || event.buttons > 1) {
      on.pan(x, y);
    } else {
      on.orbit(x, y);
    }
  });
  canvas.addEventListener("pointerup", (event) => {
    const at = pressed.get(event.pointerId);
    pressed.delete(event.pointerId);
    if (at && isTap) on.tap(at);
  });
  canvas.addEventListener("pointercancel", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("pointerleave", () => on.hover(undefined));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());

  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    // A pinch on a trackpad arrives as small turns of the wheel, with Ctrl held.
    const rate = event.ctrlKey ? 0.01 : 0.001;
    on.zoom(Math.exp(-rate * event.deltaY));
  }, { passive: false });
  canvas.addEventListener("keydown", (event) => {
    const [arrow, factor] = [ARROWS[event.key], ZOOM_KEYS[event.key]];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (arrow) (event.shiftKey ? on.pan : on.orbit)(...arrow);
    if (factor) on.zoom(factor);
    if (arrow || factor) event.preventDefault();
  });
}
