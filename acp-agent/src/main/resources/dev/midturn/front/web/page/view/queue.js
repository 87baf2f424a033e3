/** @import { QueueItem } from "../acp/types.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { bound, button, Dialog, iconButton } from "./parts.js";

/** @type {Record<string, string>} */
const LANDINGS = {
  now: "cuts in now",
  before_next_change: "lands before the next change",
  after_step: "lands after this step",
  after_task: "lands after this task",
  after_command: "lands after the command before it",
  own_task: "lands as a task of its own",
  parked: "parked until you resume",
  running: "running",
};

/** How the queue shows an attachment, which an edit of the text would lose. */
const ATTACHMENT = /^\[(image|\w+:\/\/.*)\]$/m;

/**
 * What the agent has stored and not yet delivered.
 *
 * @param {{ session: Session }} props
 */
export function QueueView({ session }) {
  // The editor stays open if its input is delivered meanwhile, so that no typing is lost.
  const [edited, edit] = useState(/** @type {QueueItem | undefined} */ (undefined));
  const { steering, followUp, turnId } = session.live.queue;
  const items = [...steering, ...followUp];
  const isOffline = !session.isOpen;

  /** @param {QueueItem} item */
  const row = (item) => {
    const peers = steering.includes(item) ? steering : followUp;
    const previous = peers[peers.indexOf(item) - 1];
    const canHurry = !item.parked && item.landing !== "now" && !item.text.startsWith("!");
    return h(
      "li",
      { key: item.inputId },
      h(
        "div",
        null,
        h("p", { class: "queued" }, item.text),
        h("p", { class: "receipt" }, `Stored · ${LANDINGS[item.landing ?? "after_task"]}`),
      ),
      item.landing !== "running" && [
        previous && iconButton("up", "Move up", () => session.move(item, { before: previous.inputId }), isOffline),
        canHurry &&
          iconButton("bolt", "Deliver now", () => session.move(item, { mode: "steer", timing: "now" }), isOffline),
        !ATTACHMENT.test(item.text) && iconButton("edit", "Edit", () => edit(item), isOffline),
        iconButton("close", "Drop", () => session.drop(item), isOffline),
      ],
    );
  };

  return [
    items.length > 0 &&
      h(
        "section",
        { class: "queue", "aria-label": "Queue" },
        h("ol", null, items.map(row)),
        !turnId &&
          items.some((item) => item.parked) &&
          h(
            "div",
            { class: "parked" },
            h("span", null, "The turn ended before these were delivered."),
            button("Resume", () => session.command("/queue resume"), { disabled: isOffline }),
          ),
      ),
    edited && h(Editor, { session, item: edited, onClose: () => edit(undefined) }),
  ];
}

/** @param {{ session: Session, item: QueueItem, onClose(): void }} props */
function Editor({ session, item, onClose }) {
  const [text, setText] = useState(item.text);
  const save = () => {
    session.rewrite(item, text);
    onClose();
  };
  return h(
    Dialog,
    { title: "Edit the queued message", onClose },
    h("textarea", { rows: 5, autofocus: true, ...bound("New text", text, setText) }),
    h("div", { class: "dialog-foot" }, button("Save", save, { class: "primary", disabled: text.trim() === "" })),
  );
}
