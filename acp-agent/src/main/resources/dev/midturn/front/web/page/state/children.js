/** @import { Progress, Queue, State, Subagent, Update } from "../acp/types.js" */
import { Transcript, textOf } from "./transcript.js";

/** @type {Record<string, string>} */
const ENDINGS = { end_turn: "Finished", cancelled: "Stopped" };

/** One child agent, as far as it has been reported. */
export class Child {
  title = "Agent";
  /** @type {State} */
  state = { state: "running" };
  /** @type {Progress} */
  progress = { activity: "", tokens: 0 };
  transcript = new Transcript();
  /** @type {Queue} */
  queue = { turnId: null, steering: [], followUp: [] };

  /**
   * @param {string} id
   * @param {string} parent
   */
  constructor(id, parent) {
    this.id = id;
    this.parent = parent;
  }

  get isWorking() {
    return this.state.state !== "idle";
  }

  /** What it is doing, or how it has ended. */
  get doing() {
    if (!this.isWorking) {
      return ENDINGS[this.state.stopReason ?? "end_turn"] ?? "Failed";
    }
    return this.state.state === "requires_action" ? "Waiting for you" : this.progress.activity || "Working";
  }

  /** @param {Update} update one of its own session */
  apply(update) {
    if (update.sessionUpdate === "session_message" && update.senderSessionId === this.parent) {
      this.transcript.instructed(update.messageId, textOf(update.content ?? []));
    } else {
      this.transcript.apply(update);
    }
  }
}

/** The descendants of one session. */
export class Children {
  /** @type {Map<string, Child>} */
  #all = new Map();

  /** @param {string} id */
  get(id) {
    return this.#all.get(id);
  }

  /**
   * What the update leaves out stays as it was.
   *
   * @param {string} parent
   * @param {Subagent} update
   */
  announce(parent, { sessionId, title, state, _meta }) {
    const child = this.#all.get(sessionId) ?? new Child(sessionId, parent);
    child.title = title ?? child.title;
    child.state = state ?? child.state;
    child.progress = _meta?.midturn ?? child.progress;
    this.#all.set(sessionId, child);
  }

  /**
   * @param {string} parent
   * @returns {Child[]} oldest first, each followed by its own
   */
  below(parent) {
    return [...this.#all.values()]
      .filter((child) => child.parent === parent)
      .flatMap((child) => [child, ...this.below(child.id)]);
  }
}
