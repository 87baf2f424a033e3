/** @import { Changes, Command, RewindPoint, RewindPreview } from "../acp/types.js" */
/** @import { App } from "./app.js" */
/** @import { Session } from "./session.js" */
import { Refused } from "../acp/connection.js";
import { changed } from "./changes.js";

/**
 * @typedef {{ type: "menu" }
 *   | { type: "changes", changes: Changes }
 *   | { type: "rewind", points: RewindPoint[] }
 *   | { type: "undo", messageId?: string, preview: RewindPreview }} Shown
 *
 * @typedef {Command & { takes: RegExp, run(actions: Actions, text: string): Promise<unknown> }} OwnCommand
 */

const NOTHING = /^$/;
const ANYTHING = /./s;

/** @type {OwnCommand[]} */
const COMMANDS = [
  { name: "clear", description: "Start a new session; this one is kept", takes: NOTHING, run: (it) => it.startNew() },
  { name: "copy", description: "Copy the last answer", takes: NOTHING, run: (it) => it.copy() },
  {
    name: "diff",
    description: "Show what this session, or one turn, has changed in files",
    input: { hint: "[turn [N]]" },
    takes: /^(session|turn(\s+\d{1,9})?)?$/,
    run: (it, text) => it.showChanges(text.startsWith("turn") ? "turn" : "session", numberIn(text)),
  },
  {
    name: "export",
    description: "Download the conversation as Markdown, or as a page in a .html file",
    input: { hint: "[FILE]" },
    takes: /^.*$/,
    run: (it, name) => it.export(name),
  },
  { name: "fork", description: "Go on in a copy of this session", takes: NOTHING, run: (it) => it.fork() },
  {
    name: "model",
    description: "Use any model from the next turn on",
    input: { hint: "PROVIDER/NAME" },
    takes: ANYTHING,
    run: (it, name) => it.chooseModel(name),
  },
  { name: "new", description: "The same as /clear", takes: NOTHING, run: (it) => it.startNew() },
  {
    name: "rename",
    description: "Name this session",
    input: { hint: "TITLE" },
    takes: ANYTHING,
    run: (it, title) => it.rename(title),
  },
];

/** The forms of the agent's commands for which the page has dialogs. */
const GOES_BACK = /^\/(undo|rewind(?:\s+\d{1,9})?)$/;

/** What can be done with a session as a whole, from its menu or by a slash command. */
export class Actions {
  /** @type {Shown | undefined} the dialog that is open */
  shown;
  #app;
  #session;

  /**
   * @param {App} app
   * @param {Session} session
   */
  constructor(app, session) {
    this.#app = app;
    this.#session = session;
  }

  /** The agent's commands and the page's own. */
  get commands() {
    return [...this.#session.live.commands, ...this.#own].sort((a, b) => a.name.localeCompare(b.name));
  }

  /** A skill keeps its name. */
  get #own() {
    return COMMANDS.filter(({ name }) => !this.#session.live.commands.some((other) => other.name === name));
  }

  /** @param {Shown} [dialog] */
  show(dialog) {
    this.shown = dialog;
    changed();
  }

  /** Carries out the draft if it is a command of the page's. If that fails, the text comes back. */
  takeDraft() {
    const { draft } = this.#session;
    const typed = draft.text.trimEnd();
    const [, name, text = ""] = /^\/(\S+)\s*(.*)$/s.exec(typed) ?? [];
    const command = this.#own.find((own) => own.name === name);
    if (command && !command.takes.test(text)) {
      draft.remark = `Not sent: write it as \`${[`/${name}`, command.input?.hint].filter(Boolean).join(" ")}\`.`;
      return true;
    }
    if (!command && !GOES_BACK.test(typed)) {
      return false;
    }
    draft.text = "";
    draft.remark = "";
    (command ? command.run(this, text) : this.goBack(typed)).catch((error) => {
      draft.text ||= typed;
      draft.complain(error);
    });
    return true;
  }

  /**
   * Does what a button says, in place of the dialog that it is in.
   *
   * @param {() => Promise<unknown>} action
   */
  perform(action) {
    this.show();
    action().catch((error) => this.#session.draft.complain(error));
  }

  async startNew() {
    return this.#app.createSession(this.#folder, { options: this.#session.live.options });
  }

  async fork() {
    return this.#app.createSession(this.#folder, { forkOf: this.#session.id, options: this.#session.live.options });
  }

  /** @param {string} title */
  async rename(title) {
    await this.#session.request("session/set_title", { title });
    this.#app.refresh();
  }

  /** @param {string} value */
  async chooseModel(value) {
    await this.#session.request("session/set_config_option", { configId: "model", type: "id", value });
    this.#tell(`The model for the next turn is ${value}.`);
  }

  async copy() {
    const answer = this.#session.live.transcript.items.findLast((item) => item.type === "agent" && item.text);
    if (answer?.type !== "agent") {
      throw new Error("There is no answer to copy yet.");
    }
    if (!navigator.clipboard) {
      throw new Error("A browser lets only a page with TLS copy. Select the answer instead.");
    }
    await navigator.clipboard.writeText(answer.text);
    this.#tell("The last answer is in the clipboard.");
  }

  /** @param {string} name of the file, which decides the format; empty for Markdown */
  async export(name) {
    const format = /\.html?$/i.test(name) ? "html" : "markdown";
    const { text } = await this.#session.request("_midturn/session/export", { format });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
    link.download = name || `midturn-${this.#session.id}.md`;
    link.click();
    URL.revokeObjectURL(link.href);
  }

  /**
   * @param {"session" | "turn"} scope
   * @param {number} [turn]
   */
  async showChanges(scope, turn) {
    this.show({ type: "changes", changes: await this.#session.request("_midturn/session/diff", { scope, turn }) });
  }

  /**
   * Only the program that owns a session can preview an undo. Another is sent the command, and asks in words.
   *
   * @param {string} typed
   */
  async goBack(typed) {
    try {
      if (typed === "/undo") {
        return await this.undo();
      }
      const { points } = await this.#session.request("_midturn/session/rewind_points", {});
      const point = points[(numberIn(typed) ?? 0) - 1];
      return point ? await this.undo(point.messageId) : this.show({ type: "rewind", points });
    } catch (error) {
      if (!(error instanceof Refused && error.reason === "session_in_use")) {
        throw error;
      }
      this.#session.command(typed);
    }
  }

  /** @param {string} [messageId] the first to take back; without one, the last */
  async undo(messageId) {
    const preview = await this.#session.request("_midturn/session/rewind_preview", { messageId });
    if (preview.byCommands.length === 0) {
      return this.rewind(messageId, {});
    }
    // By the time the user has chosen, another message may be the last.
    const { points } = await this.#session.request("_midturn/session/rewind_points", {});
    this.show({ type: "undo", messageId: messageId ?? points.at(-1)?.messageId, preview });
  }

  /**
   * @param {string | undefined} messageId
   * @param {{ files?: boolean, commands?: boolean }} scope
   */
  async rewind(messageId, scope) {
    const { prompt } = await this.#session.request("_midturn/session/rewind", { messageId, ...scope });
    this.#session.draft.giveBack(prompt, "");
  }

  get #folder() {
    const info = this.#app.sessions?.find(({ sessionId }) => sessionId === this.#session.id);
    if (!info) {
      throw new Error("The list of sessions is still loading. Try again in a moment.");
    }
    return info.cwd;
  }

  /** @param {string} text */
  #tell(text) {
    this.#session.live.transcript.tell(text);
    changed();
  }
}

/** @param {string} text */
function numberIn(text) {
  const digits = /\d+/.exec(text);
  return digits ? Number(digits[0]) : undefined;
}
