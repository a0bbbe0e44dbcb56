// The files that the user drops or chooses.

/** @typedef {{ path: string, file: File }} NamedFile */
/** @typedef {DataTransferItem & { getAsFileSystemHandle?: () => Promise<FileSystemHandle> }} DroppedItem */

/** WebAssembly has 4 GiB of memory, and a model takes several times the size of its files. */
const MOST_BYTES = 2 ** 29;

/**
 * Such as `.git`, and the `._model.obj` that macOS leaves beside a model.
 * @type {(entry: { name: string }) => boolean}
 */
const isHidden = ({ name }) => name.startsWith(".");

/**
 * The dropped files, and all that is in dropped folders.
 * @param {DataTransfer} transfer
 * @returns {Promise<NamedFile[]>}
 */
export async function droppedFiles(transfer) {
  const found = [...transfer.items].map((/** @type {DroppedItem} */ item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (!entry?.isDirectory) return file ? [{ path: file.name, file }] : [];
    // In a page that is opened from disk, Chromium cannot read entries. Other browsers have no handles.
    return item.getAsFileSystemHandle?.().then((handle) => filesOfHandle(handle, "")) ?? filesOfEntry(entry);
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemHandle} handle
 * @param {string} folder
 * @returns {Promise<NamedFile[]>}
 */
async function filesOfHandle(handle, folder) {
  const path = folder + handle.name;
  if (handle instanceof FileSystemFileHandle) return [{ path, file: await handle.getFile() }];
  /** @type {NamedFile[]} */
  const files = [];
  for await (const child of /** @type {FileSystemDirectoryHandle} */ (handle).values()) {
    if (!isHidden(child)) files.push(...(await filesOfHandle(child, `${path}/`)));
  }
  return files;
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<NamedFile[]>}
 */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {NamedFile[]} */
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (some.length === 0) return files;
    files.push(...(await Promise.all(some.filter((child) => !isHidden(child)).map(filesOfEntry))).flat());
  }
}

/**
 * @param {NamedFile[]} files
 * @returns {Promise<import("./renderer.js").NamedBytes[]>}
 */
export function readFiles(files) {
  if (files.length === 0) throw new Error("There is no file in that. Drop a model.");
  if (files.reduce((sum, { file }) => sum + file.size, 0) > MOST_BYTES) {
    throw new Error(`That is more than this page's limit of ${MOST_BYTES >> 20} MiB. Open it with \`raster view\`.`);
  }
  return Promise.all(files.map(async ({ path, file }) => ({ path, bytes: new Uint8Array(await file.arrayBuffer()) })));
}
