// The library, compiled to WebAssembly. `src/exports.rs` is the other side.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {() => number} reply_address
 * @property {() => number} reply_length
 * @property {(length: number) => number} reserve_input
 * @property {(length: number) => void} add_file
 * @property {() => number} open_files
 * @property {() => number} has_uvs
 * @property {(shader: number, show: number, yaw: number, pitch: number, x: number, y: number, z: number) => void} set_view
 * @property {(antialias: number, x: number, y: number, side: number) => number} draw
 * @property {(antialias: number, x: number, y: number) => number} inspect
 */
/** @typedef {{ yaw: number, pitch: number, x: number, y: number, distance: number }} Orbit */
/** @typedef {{ x: number, y: number }} Point */
/** @typedef {{ path: string, bytes: Uint8Array }} NamedBytes */

export class Renderer {
  #wasm;

  /** @param {WebAssembly.Instance} instance */
  constructor(instance) {
    this.#wasm = /** @type {Exports} */ (instance.exports);
  }

  /**
   * @param {string} packed The module in gzip, as `to_text` in `xtask/src/web.rs` writes it.
   * @returns {Promise<WebAssembly.Module>}
   */
  static async compile(packed) {
    const padded = new Uint8Array(((packed.length - 1) * 15) / 8);
    for (let i = 1, length = 0, bits = 0, count = 0; i < packed.length; i++) {
      bits |= (packed.charCodeAt(i) - 0x100) << count;
      for (count += 15; count >= 8; count -= 8, bits >>= 8) padded[length++] = bits;
    }
    const gzip = new Blob([padded.subarray(0, padded.length - (packed.charCodeAt(0) - 0x100))]);
    const bytes = new Response(gzip.stream().pipeThrough(new DecompressionStream("gzip")));
    return WebAssembly.compile(await bytes.arrayBuffer());
  }

  /**
   * Shows the model among `files`, or the cow if there are none.
   * @param {NamedBytes[]} files
   * @returns {{ summary: string, warnings: string[], hasUvs: boolean }}
   */
  open(files) {
    for (const { path, bytes } of files) {
      const name = new TextEncoder().encode(path);
      const length = bytes.length + name.length;
      const input = this.#bytes(this.#wasm.reserve_input(length), length);
      input.set(bytes);
      input.set(name, bytes.length);
      this.#wasm.add_file(bytes.length);
    }
    const [summary = "", ...warnings] = new TextDecoder().decode(this.#reply(this.#wasm.open_files())).split("\n");
    return { summary, warnings, hasUvs: Boolean(this.#wasm.has_uvs()) };
  }

  /**
   * @param {number} shader
   * @param {number} show
   * @param {Orbit} orbit
   */
  setView(shader, show, { yaw, pitch, x, y, distance }) {
    this.#wasm.set_view(shader, show, yaw, pitch, x, y, distance);
  }

  /**
   * Fills a square `canvas` with the part of the picture whose top left `corner` is given.
   * @param {HTMLCanvasElement} canvas
   * @param {number} antialias
   * @param {Point} corner
   */
  draw(canvas, antialias, corner) {
    const rgba = this.#reply(this.#wasm.draw(antialias, corner.x, corner.y, canvas.width));
    canvas.getContext("2d")?.putImageData(new ImageData(rgba, canvas.width), 0, 0);
  }

  /**
   * @param {number} antialias
   * @param {Point} pixel
   * @returns {string}
   */
  inspect(antialias, pixel) {
    return new TextDecoder().decode(this.#reply(this.#wasm.inspect(antialias, pixel.x, pixel.y)));
  }

  /**
   * The answer of the last call, which is good until the next. An error is thrown.
   * @param {number} succeeded
   * @returns {Uint8ClampedArray<ArrayBuffer>}
   */
  #reply(succeeded) {
    const bytes = this.#bytes(this.#wasm.reply_address(), this.#wasm.reply_length());
    if (!succeeded) throw new Error(new TextDecoder().decode(bytes));
    return bytes;
  }

  /**
   * @param {number} address It arrives signed, so it is negative past 2 GiB.
   * @param {number} length
   * @returns {Uint8ClampedArray<ArrayBuffer>}
   */
  #bytes(address, length) {
    return new Uint8ClampedArray(this.#wasm.memory.buffer, address >>> 0, length);
  }
}
