/** @import { Call, Results } from "./types.js" */

/** The page asks for the list of sessions every few seconds, so this long a silence is a dead link. */
const SILENCE_MILLIS = 12_000;

/** The agent has answered with an error. */
export class Refused extends Error {
  /** @param {{ code: number, message: string, data?: { reason?: string } }} error */
  constructor(error) {
    super(error.message);
    this.code = error.code;
    this.reason = error.data?.reason;
  }
}

/** The connection has ended, so the request may or may not have taken effect. */
export class Disconnected extends Error {
  constructor() {
    super("The connection was lost.");
  }
}

/** JSON-RPC over one WebSocket. It never reconnects: its owner makes a new one. */
export class Connection {
  /** @type {Map<number, { resolve(result: unknown): void, reject(error: Error): void }>} */
  #pending = new Map();
  #nextId = 1;
  #socket;
  #watchdog = 0;
  #ended = new AbortController();

  /**
   * @param {string} token
   * @param {(call: Call) => void} onCall
   */
  constructor(token, onCall) {
    this.#socket = new WebSocket(`${location.origin.replace(/^http/, "ws")}/acp`, ["acp", `bearer.${token}`]);
    /** @type {Promise<unknown>} */
    this.closed = new Promise((resolve) => this.#ended.signal.addEventListener("abort", resolve));
    /** @type {Promise<unknown>} */
    this.opened = Promise.race([this.closed, new Promise((resolve) => this.#socket.addEventListener("open", resolve))]);
    this.#socket.onclose = () => this.close();
    this.#socket.onmessage = ({ data }) => {
      this.#watch();
      const message = JSON.parse(data);
      if (message.method) {
        onCall(message);
        return;
      }
      const request = this.#pending.get(message.id);
      this.#pending.delete(message.id);
      if (message.error) {
        request?.reject(new Refused(message.error));
      } else {
        request?.resolve(message.result);
      }
    };
    this.#watch();
  }

  /**
   * @template {keyof Results} Method
   * @param {Method} method
   * @param {object} params
   * @returns {Promise<Results[Method]>}
   */
  request(method, params) {
    return new Promise((resolve, reject) => {
      if (this.#socket.readyState !== WebSocket.OPEN) {
        throw new Disconnected();
      }
      const id = this.#nextId++;
      this.#pending.set(id, { resolve, reject });
      this.send({ id, method, params });
    });
  }

  /** @param {object} message a notification, or the answer to a request of the agent's */
  send(message) {
    this.#socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  close() {
    clearTimeout(this.#watchdog);
    this.#socket.onmessage = null;
    this.#socket.close();
    for (const request of this.#pending.values()) {
      request.reject(new Disconnected());
    }
    this.#pending.clear();
    this.#ended.abort();
  }

  /** An upload that is getting on is a sign of life too: nothing can be answered before it ends. */
  #watch() {
    const unsent = this.#socket.bufferedAmount;
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => {
      const isUploading = unsent !== this.#socket.bufferedAmount;
      return isUploading ? this.#watch() : this.close();
    }, SILENCE_MILLIS);
  }
}
