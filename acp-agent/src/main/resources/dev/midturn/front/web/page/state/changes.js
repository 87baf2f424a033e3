// The state is plain objects that change in place. Whoever changes one says so here.

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

export function changed() {
  for (const listener of listeners) {
    listener();
  }
}
