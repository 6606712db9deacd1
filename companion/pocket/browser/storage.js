// The app's files in IndexedDB. They are cut into blocks, so that a tap writes only the few that it changed.

const BLOCK = 16384;
const REVISION = "revision";

export class Superseded extends Error {}

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function same(one, other) {
  if (one.length !== other?.length) return false;
  const [a, b] = [one, other].map((bytes) => new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2));
  for (let n = 0; n < a.length; n++) if (a[n] !== b[n]) return false;
  for (let n = a.length << 2; n < one.length; n++) if (one[n] !== other[n]) return false;
  return true;
}

export class Storage {
  /** What is safely stored: each file's blocks, by its name. */
  files = new Map();

  constructor(name) {
    this.name = name;
  }

  async #transaction(mode) {
    if (!this.database) {
      const opening = indexedDB.open(this.name);
      opening.onupgradeneeded = () => opening.result.createObjectStore("blocks");
      this.database = await result(opening);
      this.database.onversionchange = () => this.#disconnect();
    }
    return this.database.transaction("blocks", mode, { durability: "strict" });
  }

  #disconnect() {
    this.database?.close();
    this.database = null;
  }

  async load() {
    const store = (await this.#transaction("readonly")).objectStore("blocks");
    const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
    keys.forEach((key, n) => {
      if (key === REVISION) this.revision = values[n];
      else this.files.get(key[0])?.push(values[n]) ?? this.files.set(key[0], [values[n]]);
    });
  }

  /** Stores all of these files, or none. */
  async save(contents) {
    try {
      await this.#write(contents);
    } catch (error) {
      if (error instanceof Superseded) throw error;
      this.#disconnect(); // A phone can cut the connection of a page that slept.
      await this.#write(contents);
    }
  }

  async #write(contents) {
    const transaction = await this.#transaction("readwrite");
    const store = transaction.objectStore("blocks");
    const ended = new Promise((resolve) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => resolve(false);
    });
    // Two tabs never write over each other, even if one slept through the other's start.
    const found = await result(store.get(REVISION));
    if (found && found !== this.revision) throw new Superseded();
    const before = found ? this.files : new Map(); // The browser may have cleared it meanwhile.
    const after = new Map(this.files);
    const revision = crypto.randomUUID();
    for (const [name, bytes] of contents) {
      after.set(name, Array.from({ length: Math.ceil(bytes.length / BLOCK) }, (_, n) => bytes.subarray(n * BLOCK, (n + 1) * BLOCK)));
    }
    try {
      for (const [name, blocks] of after) {
        const old = before.get(name) ?? [];
        if (blocks === old) continue;
        blocks.forEach((block, n) => same(block, old[n]) || store.put(block.slice(), [name, n]));
        for (let n = blocks.length; n < old.length; n++) store.delete([name, n]);
      }
      store.put(revision, REVISION);
      transaction.commit();
    } catch (error) {
      transaction.abort();
      throw error;
    }
    if (!(await ended)) throw transaction.error ?? new Error("The write was stopped.");
    Object.assign(this, { files: after, revision });
  }
}
