/** @import { Activity, Call, Command, Option, Permission, PlanEntry, Queue, QueueItem, Results, Update, Usage } from "../acp/types.js" */
/** @import { Child } from "./children.js" */
/** @import { Connection } from "../acp/connection.js" */
import { Refused } from "../acp/connection.js";
import { changed } from "./changes.js";
import { Children } from "./children.js";
import { Draft } from "./draft.js";
import * as outbox from "./outbox.js";
import { Transcript } from "./transcript.js";

/** How many messages a session opens with. */
const FIRST_PAGE = 200;
const UNKNOWN_SESSION = -32002;

/** All that one `session/resume` and the updates after it have told. */
class Live {
  transcript = new Transcript();
  children = new Children();
  /** @type {Activity} */
  activity = "idle";
  /** @type {Queue} */
  queue = { turnId: null, steering: [], followUp: [] };
  /** @type {PlanEntry[]} */
  plan = [];
  /** @type {string[]} the commands that go on in the background */
  jobs = [];
  /** @type {Usage} */
  usage = {};
  /** @type {(Permission & { id: string | number }) | undefined} */
  question;
  /** @type {Option[]} */
  options = [];
  /** @type {Command[]} */
  commands = [];
}

/** One session, as this page follows it across connections. */
export class Session {
  /** What is shown. After a reconnection it stays until its successor is whole. */
  live = new Live();
  /** @type {Live | undefined} */
  #next;
  /** @type {Connection | undefined} */
  #connection;
  #wanted = FIRST_PAGE;
  #historyIsStale = false;

  hasLoaded = false;
  /** @type {Refused | undefined} why it cannot be opened */
  refusal;

  /** @param {string} id */
  constructor(id) {
    this.id = id;
    this.draft = new Draft(id);
  }

  /** Whether it is current, and takes requests. */
  get isOpen() {
    return this.#connection !== undefined && this.#next === undefined && this.refusal === undefined;
  }

  get unsent() {
    return outbox.unsent().filter((message) => message.sessionId === this.id);
  }

  /** @param {Connection} connection */
  async open(connection) {
    const next = new Live();
    this.#connection = connection;
    this.#next = next;
    try {
      const result = await connection.request("session/resume", {
        sessionId: this.id,
        cwd: "/", // The server knows each session's folder.
        replayFrom: { type: "_midturn/last", messages: this.#wanted },
        _meta: { midturn: { join: true } },
      });
      this.#show(next, result);
    } catch (error) {
      if (error instanceof Refused) {
        this.#refuse(error);
      }
    }
    changed();
  }

  /** Stops following it. Its turn goes on. */
  async close() {
    const connection = this.#connection;
    this.disconnected();
    await connection?.request("session/close", { sessionId: this.id }).catch(() => {});
  }

  disconnected() {
    this.#connection = undefined;
    this.#next = undefined;
  }

  /** Closes it first, so that no update of the old view gets in front of the replay. */
  async reopen() {
    const connection = this.#connection;
    if (connection && !this.#next) {
      this.#next = new Live();
      await connection.request("session/close", { sessionId: this.id }).catch(() => {});
      if (this.#connection === connection) {
        await this.open(connection);
      }
    }
  }

  showEarlier() {
    this.#wanted *= 2;
    return this.reopen();
  }

  /** @param {string} sessionId its own id, or that of a descendant */
  includes(sessionId) {
    return sessionId === this.id || (this.#next ?? this.live).children.get(sessionId) !== undefined;
  }

  /** @param {Call} call */
  hear(call) {
    const live = this.#next ?? this.live;
    switch (call.method) {
      case "session/update": {
        const { sessionId, update } = call.params;
        if (update.sessionUpdate === "subagent_update") {
          live.children.announce(sessionId, update);
        } else if (sessionId === this.id) {
          this.#apply(live, update);
        } else {
          live.children.get(sessionId)?.apply(update);
        }
        break;
      }
      case "_midturn/queue_update":
        (live.children.get(call.params.sessionId) ?? live).queue = call.params;
        break;
      case "session/request_permission": {
        const child = live.children.get(call.params.sessionId);
        const title = `${child ? `Agent “${child.title}”: ` : ""}${call.params.title}`;
        live.question = { ...call.params, title, id: call.id };
        break;
      }
      case "_midturn/owner_gone":
        this.reopen(); // If the server has let an editor have it, this joins it there.
        break;
      case "_midturn/rewound":
        this.#historyIsStale = true;
        break;
      case "$/cancel_request":
        if (live.question?.id === call.params.requestId) {
          this.#connection?.send({ id: live.question.id, result: { outcome: { outcome: "cancelled" } } });
          live.question = undefined;
        }
        break;
    }
  }

  /**
   * Sends what is in the composer. It is a prompt if no turn runs, or if it is a slash command.
   *
   * @param {Omit<outbox.Aim, "turnId">} how
   */
  send(how) {
    if (!this.draft.isEmpty) {
      const { turnId } = this.live.queue;
      const word = this.draft.text.split(/\s/, 1)[0];
      const isCommand = this.live.commands.some(({ name }) => word === `/${name}`);
      outbox.post(this.id, this.draft.take(), turnId && !isCommand ? { turnId, ...how } : undefined);
      this.flush();
    }
  }

  flush() {
    if (this.#connection && this.isOpen) {
      outbox.flush(this.#connection, this.id);
    }
  }

  /** @param {string} text one of the agent's slash commands */
  command(text) {
    outbox.post(this.id, [{ type: "text", text }]);
    this.flush();
  }

  /**
   * @param {Child} child
   * @param {string} text
   * @param {outbox.Timing} timing
   */
  steerChild({ id: sessionId, queue: { turnId } }, text, timing) {
    outbox.post(this.id, [{ type: "text", text }], { sessionId, turnId: turnId ?? "", mode: "steer", timing });
    this.flush();
  }

  /** Stops its turn, or only the work of the descendant `sessionId`. */
  stop(sessionId = this.id) {
    this.#connection?.send({ method: "session/cancel", params: { sessionId } });
  }

  /** @param {string} toolCallId */
  stopJob(toolCallId) {
    return this.attempt("tool_call/cancel", { toolCallId });
  }

  /**
   * If the answer is lost on the way, the agent asks again on the next connection.
   *
   * @param {string | number} id the question that was on the screen
   * @param {string} optionId
   */
  answer(id, optionId) {
    if (this.isOpen && this.live.question?.id === id) {
      this.#connection?.send({ id, result: { outcome: { outcome: "selected", optionId } } });
      this.live.question = undefined;
      changed();
    }
  }

  /**
   * @param {string} configId
   * @param {string} value
   */
  async configure(configId, value) {
    const result = await this.attempt("session/set_config_option", { configId, type: "id", value });
    this.live.options = result?.configOptions ?? this.live.options;
    changed();
  }

  /**
   * @param {QueueItem} item
   * @param {{ before: string } | { mode: "steer", timing: "now" }} change
   */
  move({ inputId, revision }, change) {
    return this.attempt("_midturn/input/edit", { inputId, revision, ...change });
  }

  /**
   * @param {QueueItem} item
   * @param {string} text goes to the composer if the edit fails
   */
  async rewrite({ inputId, revision }, text) {
    const prompt = [{ type: /** @type {const} */ ("text"), text }];
    if (!(await this.attempt("_midturn/input/edit", { inputId, revision, prompt }))) {
      this.draft.giveBack(prompt, `${this.draft.remark} Your new text is below.`);
    }
  }

  /** @param {QueueItem} item */
  drop({ inputId }) {
    return this.attempt("_midturn/input/drop", { inputId });
  }

  /**
   * Makes a request once, and tells of its failure above the composer.
   *
   * @template {keyof Results} Method
   * @param {Method} method
   * @param {object} params
   */
  async attempt(method, params) {
    try {
      return await this.request(method, params);
    } catch (error) {
      this.draft.complain(/** @type {Error} */ (error));
      return undefined;
    }
  }

  /**
   * @template {keyof Results} Method
   * @param {Method} method
   * @param {object} params
   */
  async request(method, params) {
    if (!this.#connection) {
      throw new Error("There is no connection, so nothing has changed.");
    }
    return await this.#connection.request(method, { sessionId: this.id, ...params });
  }

  /**
   * @param {Live} next
   * @param {Results["session/resume"]} result
   */
  #show(next, result) {
    if (this.#next !== next) {
      return; // It has been closed in the meantime.
    }
    next.options = result.configOptions ?? [];
    next.commands = result.availableCommands ?? [];
    next.transcript.keepFleetingOf(this.live.transcript);
    this.live = next;
    this.#next = undefined;
    this.refusal = undefined;
    this.hasLoaded = true;
    this.flush();
  }

  /** @param {Refused} refusal */
  #refuse(refusal) {
    this.refusal = refusal;
    this.#next = undefined;
    if (refusal.code === UNKNOWN_SESSION) {
      for (const message of this.unsent) {
        outbox.handBack(message, "Not sent: this session no longer exists.");
      }
    }
  }

  /**
   * @param {Live} live
   * @param {Update} update
   */
  #apply(live, update) {
    live.transcript.apply(update);
    switch (update.sessionUpdate) {
      case "state_update":
        live.activity = update.state;
        live.jobs = (update.background ?? [])
          .flatMap(({ toolCallId }) => toolCallId ?? [])
          .filter((id) => live.transcript.call(id)?.name !== "start_agent");
        break;
      case "plan_update":
        live.plan = update.plan.entries ?? [];
        break;
      case "usage_update":
        live.usage = update;
        break;
      case "config_option_update":
        live.options = update.configOptions;
        break;
      case "available_commands_update":
        live.commands = update.availableCommands;
        break;
    }
    // An undo is over when its report has come, and the command that asked for it has ended.
    const reports = update.sessionUpdate === "agent_message" || update.sessionUpdate === "state_update";
    if (this.#historyIsStale && reports && live.activity === "idle") {
      this.#historyIsStale = false;
      this.reopen();
    }
  }
}
