/** @import { Child } from "../state/children.js" */
/** @import { Timing } from "../state/outbox.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { bound, button, Dialog, dollars, Fold, iconButton, visible } from "./parts.js";
import { ChildTranscript } from "./transcript.js";

/**
 * The tree of a session's child agents. It is unfolded while any of them works.
 *
 * @param {{ session: Session, timing: Timing }} props
 */
export function ChildrenView({ session, timing }) {
  const [openId, open] = useState("");
  const { children, question } = session.live;
  const all = children.below(session.id);
  const working = all.filter((child) => child.isWorking);
  const opened = children.get(openId);

  /** @param {Child} child */
  const row = (child) =>
    h(
      "li",
      { key: child.id, class: child.parent === session.id ? "child" : "child nested" },
      button(
        [
          h("span", { class: `dot ${dotOf(child)}` }),
          h("strong", null, visible(child.title)),
          h("span", { class: "gap" }, visible(child.doing)),
          h("span", null, costOf(child)),
        ],
        () => open(child.id),
        { class: "quiet" },
      ),
      child.isWorking && iconButton("stop", `Stop ${child.title}`, () => session.stop(child.id), !session.isOpen),
    );

  return [
    all.length > 0 &&
      h(
        Fold,
        {
          class: "children",
          open: working.length > 0 && !question,
          title: all.length === 1 ? "1 agent" : `${all.length} agents`,
          hint: working.length > 0 ? `${working.length} at work` : "all have ended",
        },
        h("ul", null, all.map(row)),
      ),
    opened && h(ChildDialog, { key: opened.id, session, child: opened, timing, onClose: () => open("") }),
  ];
}

/** @param {{ session: Session, child: Child, timing: Timing, onClose(): void }} props */
function ChildDialog({ session, child, timing, onClose }) {
  const [text, setText] = useState("");
  /** @param {Event} event */
  const steer = (event) => {
    event.preventDefault();
    session.steerChild(child, text, timing);
    setText("");
  };
  const close = () => {
    if (text.trim() !== "") {
      session.draft.giveBack([{ type: "text", text }], `This was not sent to “${child.title}”.`);
    }
    onClose();
  };
  return h(
    Dialog,
    { title: visible(child.title), onClose: close },
    h(ChildTranscript, { child }),
    h("p", { class: "hint" }, [visible(child.doing), costOf(child)].filter(Boolean).join(" · ")),
    session.live.question && button("A question is waiting for you", close, { class: "primary" }),
    session.draft.remark && h("p", { class: "hint", role: "alert" }, session.draft.remark),
    (child.isWorking || text !== "") &&
      h(
        "form",
        { class: "child-steer", onSubmit: steer },
        h("input", { placeholder: "Steer this agent", ...bound("Steer this agent", text, setText) }),
        h("button", { class: "primary", disabled: text.trim() === "" || !child.queue.turnId }, "Steer"),
        button("Stop", () => session.stop(child.id), { disabled: !session.isOpen || !child.isWorking }),
      ),
  );
}

/** @param {Child} child */
function dotOf({ state: { state } }) {
  return { idle: "", running: "running", requires_action: "waiting" }[state];
}

/** @param {Child} child */
function costOf({ progress: { cost, tokens } }) {
  return cost === undefined ? (tokens > 0 ? `${tokens.toLocaleString()} tokens` : "") : dollars(cost);
}
