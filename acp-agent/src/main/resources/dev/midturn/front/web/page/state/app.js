/** @import { Call, Option, SessionInfo, SessionState } from "../acp/types.js" */
/** @import { Obstacle, Server } from "./access.js" */
import { Connection, Refused } from "../acp/connection.js";
import { enter } from "./access.js";
import { changed } from "./changes.js";
import * as outbox from "./outbox.js";
import { Session } from "./session.js";

/** ACP has no updates about sessions that are not open, so the list is polled. */
const POLL_MILLIS = 2_000;
/** A poll reads the latest page, and only each so many all of them. */
const POLLS_FOR_ALL_PAGES = 15;
const FIRST_RETRY_MILLIS = 100;
const LONGEST_RETRY_MILLIS = 3_000;

/** @type {Record<string, SessionState>} */
const STATES = { idle: "idle", running: "running", requires_action: "waiting" };

/** The connection to the server, the list of sessions, and those of them that the page follows. */
export class App {
  /** @type {"connecting" | "online" | "offline" | Obstacle} */
  status = "connecting";
  /** @type {Server | undefined} */
  server;
  /** @type {SessionInfo[] | undefined} latest first */
  sessions;
  /** @type {Session | undefined} */
  current;
  hasModel = true;
  hasRestarted = false;
  /** Why the list cannot be read; empty if it can. */
  listProblem = "";

  /** @type {Map<string, Session>} the current one, and those that have unsent messages */
  #followed = new Map();
  /** @type {Map<string, Promise<unknown>>} */
  #leaving = new Map();
  /** @type {Connection | undefined} */
  #connection;
  /** @type {string | null} */
  #pairingCode = null;
  #wake = () => {};

  start() {
    addEventListener("hashchange", () => this.#navigate());
    addEventListener("online", () => this.refresh());
    addEventListener("offline", () => this.#connection?.close());
    addEventListener("visibilitychange", () => this.refresh());
    this.#navigate();
    this.#stayConnected();
  }

  /** Cuts short the wait for the next poll or the next try to connect. */
  refresh() {
    this.#wake();
  }

  /**
   * Starts a session and shows it.
   *
   * @param {string} cwd
   * @param {{ forkOf?: string, options?: Option[] }} [from] whose conversation and whose values it starts with
   */
  async createSession(cwd, { forkOf, options = [] } = {}) {
    const connection = this.#connection;
    if (!connection) {
      throw new Error("There is no connection to the server.");
    }
    const { sessionId } = await connection.request(forkOf ? "session/fork" : "session/new", { cwd, sessionId: forkOf });
    for (const { configId, currentValue: value } of options) {
      await connection.request("session/set_config_option", { sessionId, configId, type: "id", value });
    }
    this.sessions = [{ sessionId, cwd, updatedAt: new Date().toISOString() }, ...(this.sessions ?? [])];
    location.hash = `session=${sessionId}`;
    this.refresh();
  }

  /**
   * Looks for a phrase in what has been said in every session, a page of them at a time.
   *
   * @param {string} search
   * @returns {AsyncGenerator<SessionInfo[]>} those that have it, each with its excerpt
   */
  async *search(search) {
    /** @type {string | undefined} */
    let cursor;
    do {
      const page = await this.#connection?.request("session/list", { cursor, _meta: { midturn: { search } } });
      yield page?.sessions.filter((info) => info._meta?.midturn?.excerpt) ?? [];
      cursor = page?.nextCursor;
    } while (cursor);
  }

  get waiting() {
    return (this.sessions ?? []).filter((info) => this.stateOf(info) === "waiting");
  }

  dismissRestart() {
    this.hasRestarted = false;
    changed();
  }

  /**
   * What a followed session has said itself is newer than the list.
   *
   * @param {SessionInfo} info
   */
  stateOf(info) {
    const session = this.#followed.get(info.sessionId);
    if (!session?.isOpen) {
      return info._meta?.midturn?.state ?? "idle";
    }
    return session.live.question ? "waiting" : (STATES[session.live.activity] ?? "idle");
  }

  #navigate() {
    const place = new URLSearchParams(location.hash.slice(1));
    if (place.has("pair")) {
      this.#pairingCode = place.get("pair");
      history.replaceState(null, "", "/");
      this.refresh();
    }
    const id = place.get("session");
    this.current = id ? this.#follow(id) : undefined;
    this.#tidy();
    changed();
  }

  /** @param {string} id */
  #follow(id) {
    let session = this.#followed.get(id);
    if (!session) {
      session = new Session(id);
      this.#followed.set(id, session);
      this.#openWhenFree(session);
    }
    return session;
  }

  /**
   * If the session has just been left, its last updates must not get in front of the new replay.
   *
   * @param {Session} session
   */
  async #openWhenFree(session) {
    const connection = this.#connection;
    await this.#leaving.get(session.id);
    if (connection && connection === this.#connection && this.#followed.get(session.id) === session) {
      session.open(connection);
    }
  }

  /** Sends what waits, also in sessions that are not shown, and lets go of those that need nothing. */
  #tidy() {
    for (const { sessionId } of outbox.unsent()) {
      this.#follow(sessionId).flush();
    }
    for (const session of this.#followed.values()) {
      if (session !== this.current && session.unsent.length === 0) {
        this.#followed.delete(session.id);
        this.#leaving.set(session.id, Promise.all([this.#leaving.get(session.id), session.close()]));
      }
    }
  }

  async #stayConnected() {
    for (let delay = FIRST_RETRY_MILLIS; ; delay = Math.min(2 * delay, LONGEST_RETRY_MILLIS)) {
      try {
        const access = await enter(this.#pairingCode);
        const triedCode = this.#pairingCode !== null;
        this.#pairingCode = null;
        if (typeof access !== "string") {
          await this.#connect(access.token, access.server, () => {
            delay = FIRST_RETRY_MILLIS;
          });
        } else if (triedCode || !["spent link", "too many tries"].includes(this.status)) {
          this.status = access;
        }
      } catch {
        this.status = "offline";
      }
      changed();
      await this.#sleep(delay);
    }
  }

  /**
   * Runs one connection until it fails, which it reports by throwing.
   *
   * @param {string} token
   * @param {Server} server
   * @param {() => void} onConnected
   */
  async #connect(token, server, onConnected) {
    const connection = new Connection(token, (call) => this.#hear(call));
    try {
      await connection.opened;
      await connection.request("initialize", {
        protocolVersion: 2,
        info: { name: "midturn-web", version: "1" },
        capabilities: { _meta: { midturn: { queueUpdates: true } } },
      });
      onConnected();
      this.hasRestarted ||= this.server !== undefined && this.server.run !== server.run;
      this.server = server;
      this.#connection = connection;
      this.status = "online";
      for (const session of this.#followed.values()) {
        session.open(connection);
      }
      for (let poll = 0; ; poll++) {
        this.#tidy();
        await this.#poll(connection, poll % POLLS_FOR_ALL_PAGES === 0);
        changed();
        await Promise.race([connection.closed, this.#sleep(POLL_MILLIS)]);
      }
    } finally {
      connection.close();
      this.#connection = undefined;
      for (const session of this.#followed.values()) {
        session.disconnected();
      }
    }
  }

  /**
   * @param {Connection} connection
   * @param {boolean} allPages
   */
  async #poll(connection, allPages) {
    try {
      const hadModel = this.hasModel;
      this.hasModel = (await connection.request("auth/status", {})).state === "authenticated";
      if (this.hasModel && !hadModel) {
        this.current?.reopen();
      }
      await this.#list(connection, allPages);
      this.listProblem = "";
    } catch (error) {
      if (!(error instanceof Refused)) {
        throw error;
      }
      this.listProblem = error.message;
    }
  }

  /**
   * @param {Connection} connection
   * @param {boolean} allPages
   */
  async #list(connection, allPages) {
    /** @type {Map<string, SessionInfo>} */
    const read = new Map();
    /** @type {string | undefined} */
    let cursor;
    do {
      const page = await connection.request("session/list", { cursor });
      for (const info of page.sessions) {
        read.set(info.sessionId, info);
      }
      cursor = page.nextCursor;
      const older = cursor ? (this.sessions ?? []).filter(({ sessionId }) => !read.has(sessionId)) : [];
      this.sessions = [...read.values(), ...older];
      changed();
    } while (cursor && allPages);
  }

  /** @param {Call} call */
  #hear(call) {
    for (const session of this.#followed.values()) {
      if (call.method === "$/cancel_request" || session.includes(call.params.sessionId)) {
        session.hear(call);
      }
    }
    if (call.method === "session/update" && call.params.update.sessionUpdate === "session_info_update") {
      this.refresh();
    }
    changed();
  }

  /** @param {number} millis */
  #sleep(millis) {
    return new Promise((resolve) => {
      this.#wake = () => resolve(undefined);
      setTimeout(resolve, millis);
    });
  }
}
