// The page as its users meet it. `.ci/web` builds it, and the native `task3` that its pictures are compared with.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { PNG } from "pngjs";

import { PAGE, ROOT, choose, close, open } from "./browser.js";

/** @typedef {import("./browser.js").Page} Page */

const scratch = mkdtempSync(join(tmpdir(), "raster-web-"));
after(() => close().then(() => rmSync(scratch, { recursive: true })));

const HOUSE = ["house.obj", "house.mtl", "tex.png"].map((name) => join(ROOT, "crates/io/tests/files/obj-cases/clean", name));
const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

/** @type {(...flags: string[]) => { picture: PNG, printed: string }} */
function task3(...flags) {
  const output = join(scratch, "task3.png");
  const printed = execFileSync(join(ROOT, "target/debug/examples/task3"), [...flags, "--output", output], { encoding: "utf8" });
  return { picture: PNG.sync.read(readFileSync(output)), printed };
}

/** @type {(page: Page, id?: string) => Promise<PNG>} */
async function shown(page, id = "#picture") {
  const url = await page.locator(id).evaluate(async (/** @type {HTMLCanvasElement} */ canvas) => {
    do await new Promise(requestAnimationFrame);
    while (canvas.ariaBusy === "true");
    return canvas.toDataURL();
  });
  return PNG.sync.read(Buffer.from(url.slice(url.indexOf(",")), "base64"));
}

/** @type {(picture: PNG) => number[][]} */
const pixels = ({ data }) => Array.from({ length: data.length / 4 }, (_, i) => [...data.subarray(4 * i, 4 * i + 3)]);
/** @type {(picture: PNG) => number} */
const covered = (picture) => pixels(picture).filter((rgb) => rgb.some(Boolean)).length;

/**
 * Platforms round `sin` and `tan` differently, so this allows what the snapshot tests do.
 * @type {(actual: PNG, expected: PNG, what: string) => void}
 */
function assertAlike(actual, expected, what) {
  assert.equal(actual.data.length, expected.data.length);
  const error = actual.data.reduce((sum, byte, i) => sum + (byte - (expected.data[i] ?? 0)) ** 2, 0);
  const psnr = 10 * Math.log10((255 ** 2 * 3 * actual.width * actual.height) / error);
  assert.ok(psnr >= 50, `${what}: only ${psnr} dB`);
}

/** @type {(name: string, content: string | Buffer) => string} */
function file(name, content) {
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

/**
 * Drags files or folders onto the page, and waits for `answer`.
 * @type {(page: Page, files: string[], answer: string) => Promise<void>}
 */
async function drop(page, files, answer) {
  const input = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await input.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await page.locator("#messages", { hasText: answer }).waitFor();
}

/**
 * Where a pixel's centre is on the screen.
 * @type {(page: Page, x: number, y: number) => Promise<[number, number]>}
 */
async function onScreen(page, x, y) {
  const box = await page.locator("#picture").boundingBox();
  assert.ok(box);
  return [box.x + ((x + 0.5) * box.width) / 700, box.y + ((y + 0.5) * box.height) / 700];
}

/**
 * Moves each finger in a straight line, from one pixel of the picture to another.
 * @type {(page: Page, ...fingers: [number, number, number, number][]) => Promise<void>}
 */
async function swipe(page, ...fingers) {
  const input = await page.context().newCDPSession(page);
  for (const t of [0, 0.5, 1]) {
    const points = await Promise.all(fingers.map(([x, y, toX, toY]) => onScreen(page, x + t * (toX - x), y + t * (toY - y))));
    const touchPoints = points.map(([x, y], id) => ({ x, y, id }));
    await input.send("Input.dispatchTouchEvent", { type: t === 0 ? "touchStart" : "touchMove", touchPoints });
  }
  await input.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test("the page is one file under 1.5 MB, which opens from disk with no network", async () => {
  assert.ok(statSync(PAGE).size < 1_500_000, `it has ${statSync(PAGE).size} bytes`);
  const page = await open({ offline: true }, pathToFileURL(PAGE).href);
  assertAlike(await shown(page), task3("texture").picture, "the first picture");
});

test("every shader, view and kind of anti-aliasing gives the native picture", async () => {
  const page = await open();
  /** @type {[string, string[]][]} */
  const steps = [
    ["displacement", ["displacement"]],
    ["bump", ["bump"]],
    ["normal", ["normal"]],
    ["texture", ["texture"]],
    ["phong", ["phong"]],
    ["MSAA 4×", ["--aa", "msaa4"]],
    ["SSAA 2×2", ["--aa", "ssaa2x2"]],
    ["depth", ["--show", "depth"]],
    ["overdraw", ["--show", "overdraw"]],
  ];
  for (const [choice, flags] of steps) {
    await choose(page, choice);
    assertAlike(await shown(page), task3(...flags).picture, choice);
  }
});

test("the magnifiers show the pixels under the mouse, with anti-aliasing off and on", async () => {
  const page = await open();
  const [off, on] = [[], ["--aa", "msaa4"]].map((flags) => {
    const square = new PNG({ width: 21, height: 21 });
    PNG.bitblt(task3("texture", ...flags).picture, square, 420, 312, 21, 21, 0, 0);
    return square;
  });
  assert.ok(off && on && covered(off) < covered(on), "the square is on the outline");
  for (const antialias of ["off", "MSAA 4×"]) {
    await choose(page, antialias);
    await page.mouse.move(...(await onScreen(page, 430, 322)));
    assertAlike(await shown(page, "#aliased"), off, antialias);
    assertAlike(await shown(page, "#smooth"), on, antialias);
  }
});

test("after a slow frame, the magnifier that needs a draw of its own catches up", async () => {
  const page = await open();
  const expected = await shown(page, "#smooth");
  await choose(page, "normal");
  await shown(page, "#smooth");
  // By this clock every frame takes a second.
  await page.evaluate(() => {
    let time = 0;
    performance.now = () => (time += 1000);
  });
  await choose(page, "texture");
  assertAlike(await shown(page, "#smooth"), expected, "caught up");
});

test("a click gives the native inspector's report", async () => {
  const page = await open();
  await page.mouse.click(...(await onScreen(page, 330, 380)));
  const report = await page.locator("#inspector", { hasText: "pixel 330,380" }).innerText();
  /** @type {(text: string) => string[]} */
  const facts = (text) => text.match(/triangle \d+|passed|failed|ends as .*/g) ?? [];
  assert.ok(facts(report).length >= 5, report);
  assert.deepEqual(facts(report), facts(task3("texture", "--inspect", "330,380").printed));
});

test("the mouse and the keys orbit and zoom", async () => {
  const page = await open();
  await page.keyboard.press("1");
  await page.mouse.move(...(await onScreen(page, 300, 300)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, 400, 300)), { steps: 4 });
  await page.mouse.up();
  // The lights are fixed to the camera, so orbiting one way is turning the model the other.
  assertAlike(await shown(page), task3("normal", "--angle", "180").picture, "dragged");
  await page.keyboard.press("ArrowLeft");
  const turned = await shown(page);
  assertAlike(turned, task3("normal", "--angle", "170").picture, "turned by a key");
  await page.mouse.wheel(0, 700);
  assert.ok(covered(await shown(page)) < covered(turned) / 3);
  await page.getByRole("button", { name: "Reset the camera" }).click();
  assertAlike(await shown(page), task3("normal").picture, "reset");
});

test("on a narrow touch screen all fits, a finger orbits, two zoom, and a tap inspects", async () => {
  const page = await open(PHONE);
  await page.getByRole("radio", { name: "depth" }).tap();
  await page.evaluate(() => scrollTo(0, 0));
  await page.touchscreen.tap(...(await onScreen(page, 335, 385)));
  await page.locator("#inspector", { hasText: /pixel 33\d,38\d\s+draw 0/ }).waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);

  await swipe(page, [300, 300, 400, 300]);
  const turned = await shown(page);
  assertAlike(turned, task3("--show", "depth", "--angle", "180").picture, "swiped");
  await swipe(page, [150, 350, 250, 350], [550, 350, 450, 350]);
  const ratio = covered(await shown(page)) / covered(turned);
  assert.ok(ratio > 0.15 && ratio < 0.3, `from twice as far it covers ${ratio} as much`);
});

test("an OBJ finds its MTL and texture when they are dropped or chosen", async () => {
  const page = await open();
  await drop(page, HOUSE.slice(0, 1), "all at once");
  const bare = await shown(page);
  await drop(page, HOUSE, "house.obj: 16 triangles");
  await page.locator("#problems").waitFor({ state: "hidden" });
  const house = await shown(page);
  /** @type {(picture: PNG) => number} */
  const colorful = (picture) => pixels(picture).filter((rgb) => Math.max(...rgb) - Math.min(...rgb) > 30).length;
  assert.ok(colorful(bare) === 0 && colorful(house) > 10_000);

  await page.getByRole("button", { name: "The cow" }).click();
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), page.getByText("Open a model").click()]);
  await chooser.setFiles(HOUSE);
  await page.locator("#status", { hasText: "house.obj" }).waitFor();
  assertAlike(await shown(page), house, "chosen");
});

test("a dropped folder is read, whether the page is on a server or on disk, and with or without handles", async () => {
  mkdirSync(join(scratch, "房子/textures"), { recursive: true });
  ["a.obj", "HOUSE.MTL", "textures/tex.png"].forEach((name, i) => cpSync(HOUSE[i] ?? "", join(scratch, "房子", name)));
  file("房子/._a.obj", " ".repeat(9000));
  const [served, fromDisk, asInFirefox] = [await open(), await open({}, pathToFileURL(PAGE).href), await open()];
  await asInFirefox.evaluate(() => Reflect.deleteProperty(DataTransferItem.prototype, "getAsFileSystemHandle"));
  await drop(served, HOUSE, "house.obj: 16 triangles");
  const house = await shown(served);
  for (const page of [served, fromDisk, asInFirefox]) {
    await drop(page, [join(scratch, "房子")], "房子/a.obj: 16 triangles");
    assertAlike(await shown(page), house, page.url());
  }
});

test("an OBJ with no MTL takes the picture that is named most like it", async () => {
  const page = await open();
  const [model = "", , texture = ""] = HOUSE;
  const white = file("white.mtl", "newmtl all\nKd 1 1 1\nmap_Kd tex.png\n");
  const bare = readFileSync(model, "utf8").replace(/^(mtllib|usemtl).*$/gm, "");
  await drop(page, [file("named.obj", `mtllib white.mtl\nusemtl all\n${bare}`), white, texture], "named.obj: 16");
  const expected = await shown(page);
  const pictures = [file("hut_texture.png", readFileSync(texture)), join(ROOT, "assets/cow_height.png"), file("hmap.jpg", "")];
  await drop(page, [file("hut.obj", bare), ...pictures], "hut.obj with hut_texture.png: 16");
  assertAlike(await shown(page), expected, "without an MTL");
  await drop(page, [file("hut.obj", bare), file("hut.webp", "RIFF\0\0\0\0WEBPVP8L")], "with PNG or JPEG textures");
});

test("the picture, the magnifiers and an error are in sight together on a laptop and on a phone", async () => {
  for (const [width, height] of /** @type {const} */ ([[1366, 625], [390, 664], [360, 640], [844, 340]])) {
    const page = await open({ viewport: { width, height }, hasTouch: width < 1000, isMobile: width < 1000 });
    await drop(page, [file("empty.stl", "")], "it is empty");
    for (const part of ["#picture", "#antialias", "#aliased", "#choose", "#problems"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(box && box.y >= 0 && box.y + box.height <= height && box.x + box.width <= width, `${part} at ${width}x${height}`);
    }
    await page.getByRole("button", { name: "Dismiss" }).click();
    await page.locator("#problems").waitFor({ state: "hidden" });
  }
});

test("glTF, PLY and STL are drawn in their colours, wherever their files put them", async () => {
  const page = await open();
  await drop(page, [join(ROOT, "assets/worm.glb")], "worm.glb: ");
  assert.ok(covered(await shown(page)) > 10_000);

  const corners = ["900 0 0", "950 0 0", "900 50 0"];
  const stl = `solid\nfacet normal 0 0 1\nouter loop\n${corners.map((p) => `vertex ${p}\n`).join("")}endloop\nendfacet\nendsolid`;
  await drop(page, [file("part.STL", stl)], "part.STL: 1 triangle. It has no texture coordinates");
  assert.ok(await page.getByRole("radio", { name: "bump" }).isDisabled());
  const area = covered(await shown(page));
  assert.ok(area > 10_000);

  const properties = ["float x", "float y", "float z", "uchar red", "uchar green", "uchar blue"];
  const header = `ply\nformat ascii 1.0\nelement vertex 3\n${properties.map((p) => `property ${p}\n`).join("")}`;
  const body = `end_header\n${corners.map((p) => `${p} 255 128 0\n`).join("")}`;
  await drop(page, [file("a.ply", `${header}element face 1\nproperty list uchar int vertex_indices\n${body}3 0 1 2\n`)], "a.ply");
  assert.equal(pixels(await shown(page)).filter(([r = 0, g = 0, b = 0]) => r > g && g > b).length, area);
  await drop(page, [file("cloud.ply", header + body)], "cloud.ply: 3 points");
  assert.equal(pixels(await shown(page)).filter((rgb) => String(rgb) === "255,128,0").length, 3 * 4);
});

test("a bad file's name and error are shown as text, and the picture stays", async () => {
  const page = await open(PHONE);
  const [before, markup] = [await shown(page), "<img src=x onerror=alert(1)>"];
  await drop(page, [file(`${markup}.obj`, "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n")], `${markup}.obj:4: `);
  await drop(page, [file("cut.glb", readFileSync(join(ROOT, "assets/worm.glb")).subarray(0, 9000))], "cut.glb: ");
  await drop(page, [file("empty.stl", "")], "empty.stl: it is empty");
  await drop(page, [file("flat.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")], "flat.obj: nothing would be seen");
  await drop(page, HOUSE.slice(2), "tex.png: this is a picture");
  await choose(page, "phong");
  await choose(page, "texture");
  assertAlike(await shown(page), before, "after the errors");

  const long = markup.repeat(5).replaceAll(" ", "_");
  await drop(page, [file(`${markup}.obj`, `mtllib ${long}\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n`)], long);
  assert.ok((await page.locator("#status").innerText()).startsWith(markup));
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
