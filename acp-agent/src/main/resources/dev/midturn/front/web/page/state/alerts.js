/** @import { App } from "./app.js" */
import { changed, onChange } from "./changes.js";

/** Tells somebody who is looking elsewhere that a session waits: in the title, and with a notification. */
export class Alerts {
  #app;
  /** @type {Set<string>} */
  #told = new Set();
  /** @type {Promise<ServiceWorkerRegistration> | undefined} */
  #worker;
  #due = 0;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
    // A tab that is hidden draws no frames, but its timers run.
    onChange(() => {
      this.#due ||= setTimeout(() => this.#update(), 100);
    });
    navigator.serviceWorker?.addEventListener("message", ({ data }) => {
      location.hash = `session=${data}`;
    });
  }

  /** Browsers offer notifications only on loopback and with TLS. */
  get canBeTurnedOn() {
    return "serviceWorker" in navigator && window.Notification?.permission === "default";
  }

  async turnOn() {
    await Notification.requestPermission();
    changed();
  }

  #update() {
    this.#due = 0;
    const app = this.#app;
    const { waiting } = app;
    const title = app.sessions?.find(({ sessionId }) => sessionId === app.current?.id)?.title;
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ""}${title ? `${title} · ` : ""}midturn`;

    for (const { sessionId, title } of waiting) {
      const isWatched = sessionId === app.current?.id && document.hasFocus();
      if (!this.#told.has(sessionId) && !isWatched) {
        this.#notify(sessionId, title ?? "A session");
      }
    }
    this.#told = new Set(waiting.map(({ sessionId }) => sessionId));
  }

  /**
   * @param {string} sessionId
   * @param {string} title
   */
  async #notify(sessionId, title) {
    if ("serviceWorker" in navigator && window.Notification?.permission === "granted") {
      this.#worker ??= navigator.serviceWorker.register(workerUrl()).then(() => navigator.serviceWorker.ready);
      await (await this.#worker).showNotification("midturn needs your answer", { body: title, tag: sessionId });
    }
  }
}

/** The content security policy refuses a script's address as a plain string. */
function workerUrl() {
  const url = "/worker.js";
  const trusted = window.trustedTypes?.createPolicy("worker", { createScriptURL: (same) => same }).createScriptURL(url);
  return /** @type {string} */ (trusted ?? url);
}
