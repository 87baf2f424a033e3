import { changed } from "./changes.js";

/**
 * Values of one kind in the origin's storage, which survives a reload and is shared between tabs.
 * Writes are synchronous, so no reload can come between two of them.
 *
 * @template T
 */
export class Stored {
  #prefix;
  /** @type {Map<string, T>} */
  #values = new Map();

  /** @param {string} kind */
  constructor(kind) {
    this.#prefix = `midturn.${kind}.`;
    this.#load();
    addEventListener("storage", ({ key }) => {
      if (key === null || key.startsWith(this.#prefix)) {
        this.#load();
        changed();
      }
    });
  }

  /** @param {string} key */
  get(key) {
    return this.#values.get(key);
  }

  values() {
    return [...this.#values.values()];
  }

  /**
   * @param {string} key
   * @param {T} value
   * @returns {boolean} false if the storage is full, so that the value lasts only until a reload
   */
  set(key, value) {
    this.#values.set(key, value);
    changed();
    try {
      localStorage.setItem(this.#prefix + key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  /**
   * @param {string} key
   * @returns {boolean} false if it was not there, or another tab has just deleted it
   */
  delete(key) {
    const wasThere = localStorage.getItem(this.#prefix + key) !== null;
    localStorage.removeItem(this.#prefix + key);
    this.#values.delete(key);
    changed();
    return wasThere;
  }

  #load() {
    this.#values = new Map(
      Object.entries(localStorage)
        .filter(([key]) => key.startsWith(this.#prefix))
        .map(([key, json]) => [key.slice(this.#prefix.length), JSON.parse(json)]),
    );
  }
}
