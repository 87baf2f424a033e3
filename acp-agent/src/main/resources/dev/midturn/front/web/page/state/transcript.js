/** @import { Block, State, ToolCall, Update } from "../acp/types.js" */

/**
 * An item is replaced when it changes, so the view can skip those that have not. It is `fleeting` if
 * a replay would not bring it again.
 *
 * @typedef {{ id: string, fleeting?: boolean }} Common
 * @typedef {Common & { type: "user", content: Block[], inputId?: string }} UserItem
 * @typedef {Common & { type: "agent" | "thought" | "answer" | "instruction", text: string }} TextItem
 * @typedef {Common & { type: "notice", text: string, severity: string }} NoticeItem
 * @typedef {Common & { type: "tool", call: ToolCall }} ToolItem
 * @typedef {UserItem | TextItem | NoticeItem | ToolItem} Item
 */

const EARLIER = "notice_earlier";

/** @type {Record<string, string>} */
const ENDINGS = {
  cancelled: "Stopped.",
  refusal: "The model refused to go on.",
};

/** @type {Record<string, string>} */
const COMPACTION = {
  in_progress: "Summarising the conversation…",
  completed: "The conversation was summarised, to make room.",
  failed: "The conversation could not be summarised.",
  cancelled: "The summary was stopped.",
};

let notices = 0;

/** What a session has said and done, built from a replay and the updates that follow it. */
export class Transcript {
  /** @type {Map<string, Item>} */
  #items = new Map();
  #replaying = true;
  /** @type {Set<string>} notices that are shown already, and that the agent may repeat as it is rejoined */
  #reminders = new Set();

  /** Whether the replay left older messages out. */
  hasEarlier = false;

  get items() {
    return [...this.#items.values()];
  }

  /** @param {string} toolCallId */
  call(toolCallId) {
    const item = this.#items.get(`tool_${toolCallId}`);
    return item?.type === "tool" ? item.call : undefined;
  }

  /** @param {string} text words of the page's own */
  tell(text) {
    this.#reminders.delete(text);
    this.#notify(text, "info", true);
  }

  /**
   * @param {string} id
   * @param {string} text what a child agent's parent has told it
   */
  instructed(id, text) {
    this.#put({ type: "instruction", id, text });
  }

  /** @param {Update} update */
  apply(update) {
    switch (update.sessionUpdate) {
      case "user_message":
        this.#put({
          type: "user",
          id: update.messageId,
          content: update.content ?? [],
          inputId: update._meta?.midturn?.inputId,
          fleeting: update.messageId.startsWith("cmd_"),
        });
        break;
      case "agent_message":
      case "agent_thought":
        this.#say(update.sessionUpdate, update.messageId, textOf(update.content ?? []));
        break;
      case "agent_message_chunk":
      case "agent_thought_chunk": {
        const item = this.#items.get(update.messageId);
        const soFar = item && "text" in item ? item.text : "";
        this.#say(update.sessionUpdate, update.messageId, soFar + textOf([update.content]));
        break;
      }
      case "tool_call_update": {
        const call = { ...this.call(update.toolCallId), ...update };
        this.#put({ type: "tool", id: `tool_${update.toolCallId}`, call });
        break;
      }
      case "notice":
        this.#notify(update.title, update.severity, true);
        break;
      case "compaction_update": {
        const text = `${COMPACTION[update.status ?? "in_progress"]} ${update.error ?? ""}`;
        this.#put({ type: "notice", id: update.compactionId, text, severity: update.error ? "error" : "info" });
        break;
      }
      case "state_update":
        this.#end(update);
        break;
      case "replay_complete":
        this.#replaying = false;
        break;
    }
  }

  /**
   * Takes over what a replay does not bring, such as the answer to a command, each in its old place.
   *
   * @param {Transcript} old
   */
  keepFleetingOf(old) {
    /** @type {Map<string | undefined, Item[]>} */
    const following = new Map();
    /** @type {string | undefined} */
    let anchor;
    for (const item of old.items) {
      if (this.#items.has(item.id)) {
        anchor = item.id;
      } else if (item.fleeting) {
        following.set(anchor, [...(following.get(anchor) ?? []), item]);
      }
    }
    const first = this.hasEarlier ? [] : (following.get(undefined) ?? []);
    const merged = [...first, ...this.items.flatMap((item) => [item, ...(following.get(item.id) ?? [])])];
    this.#items = new Map(merged.map((item) => [item.id, item]));
    this.#reminders = new Set(merged.flatMap((item) => (item.type === "notice" ? item.text : [])));
  }

  /**
   * @param {string} kind
   * @param {string} id
   * @param {string} text
   */
  #say(kind, id, text) {
    if (id === EARLIER) {
      this.hasEarlier = true;
    } else if (id.startsWith("notice_")) {
      this.#put({ type: "answer", id, text, fleeting: !this.#replaying });
    } else {
      this.#put({ type: kind.startsWith("agent_thought") ? "thought" : "agent", id, text });
    }
  }

  /** @param {State} state */
  #end({ stopReason, error }) {
    const text = error?.message ?? ENDINGS[stopReason ?? ""];
    if (text) {
      this.#notify(text, error ? "error" : "info", false);
    }
  }

  /**
   * @param {string} text
   * @param {string} severity
   * @param {boolean} fleeting
   */
  #notify(text, severity, fleeting) {
    if (!this.#reminders.has(text)) {
      this.#put({ type: "notice", id: `told_${notices++}`, text, severity, fleeting });
    }
  }

  /** @param {Item} item */
  #put(item) {
    this.#items.set(item.id, item);
    if (item.type !== "notice") {
      this.#reminders.clear();
    }
  }
}

/** @param {Block[]} content */
export function textOf(content) {
  return content
    .filter((block) => block.type === "text")
    .map((block) => block.text)
    .join("\n");
}
