/** @import { PlanEntry, SessionInfo } from "../acp/types.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { Composer } from "./composer.js";
import { button, Dialog, dollars, icon, Message, visible } from "./parts.js";
import { Question } from "./question.js";
import { QueueView } from "./queue.js";
import { TranscriptView } from "./transcript.js";

const STEPS = { pending: "To do", in_progress: "In progress", completed: "Done" };
const MAX_SPOKEN_CHARS = 1_000;

/** @param {{ session: Session, info?: SessionInfo }} props */
export function SessionView({ session, info }) {
  const { live, refusal } = session;
  const { used, size, cost } = live.usage;
  const facts = [
    used !== undefined && size ? `${Math.round((100 * used) / size)}% of context` : "",
    cost && dollars(cost.amount),
  ];
  return [
    h(
      "header",
      { class: "session-head" },
      h("a", { class: "icon-button back", href: "#", "aria-label": "All sessions" }, icon("back")),
      h(
        "div",
        { class: "titles" },
        h("h1", null, info?.title ?? (refusal ? "Session" : "New session")),
        h(
          "p",
          null,
          h("span", { class: "path" }, h("bdi", null, info?.cwd)),
          facts.filter(Boolean).map((fact) => h("span", null, fact)),
        ),
      ),
      live.options.length > 0 && h(Settings, { session }),
    ),
    refusal
      ? h(
          Message,
          { heading: "h2", title: "This session cannot be opened", text: refusal.message },
          button("Try again", () => session.reopen()),
        )
      : h(TranscriptView, { session }),
    h(
      "div",
      { class: "dock" },
      live.plan.some(({ status }) => status !== "completed") && h(Plan, { entries: live.plan }),
      h(Activity, { session }),
      live.question && h(Question, { key: live.question.id, session, question: live.question }),
      h(QueueView, { session }),
      h(Composer, { session }),
    ),
    h("p", { class: "unseen", role: "status" }, announcement(session)),
  ];
}

/**
 * What a screen reader is told unasked. A response is read once it is whole, not piece by piece.
 *
 * @param {Session} session
 */
function announcement({ live: { question, activity, transcript } }) {
  if (question) {
    return `Allow this? ${question.title}`;
  }
  const last = activity === "idle" ? transcript.items.at(-1) : undefined;
  return last && "text" in last
    ? `Finished. ${last.text.slice(0, MAX_SPOKEN_CHARS)}`
    : activity === "idle"
      ? ""
      : "Working";
}

/** @param {{ session: Session }} props */
function Activity({ session }) {
  const { activity } = session.live;
  return (
    activity !== "idle" &&
    h(
      "div",
      { class: "activity" },
      h("span", { class: `dot ${activity === "running" ? "running" : "waiting"}` }),
      h("span", { class: "gap" }, activity === "running" ? "Working…" : "Waiting for you"),
      h(
        "button",
        { type: "button", class: "quiet", disabled: !session.isOpen, onClick: () => session.stop() },
        icon("stop"),
        "Stop",
      ),
    )
  );
}

/** @param {{ entries: PlanEntry[] }} props */
function Plan({ entries }) {
  const done = entries.filter(({ status }) => status === "completed").length;
  const current = entries.find(({ status }) => status === "in_progress");
  return h(
    "details",
    { class: "plan" },
    h(
      "summary",
      null,
      icon("chevron"),
      h("strong", null, `Plan ${done}/${entries.length}`),
      h("span", null, current?.content),
    ),
    h(
      "ol",
      { tabIndex: 0 },
      entries.map(({ content, status }) =>
        h(
          "li",
          { class: status },
          icon(status === "completed" ? "check" : "other"),
          h("span", { class: "unseen" }, `${STEPS[status]}: `),
          content,
        ),
      ),
    ),
  );
}

/** @param {{ session: Session }} props */
function Settings({ session }) {
  const [isOpen, setOpen] = useState(false);
  const { options } = session.live;
  const model = options.find(({ configId }) => configId === "model")?.currentValue;
  return [
    h(
      "button",
      { type: "button", class: "quiet settings", "aria-label": `Settings: ${model}`, onClick: () => setOpen(true) },
      h("span", null, model),
      icon("sliders"),
    ),
    isOpen &&
      h(
        Dialog,
        { title: "Session settings", onClose: () => setOpen(false) },
        options.map(({ configId, name, description, currentValue, options: choices }) =>
          h(
            "label",
            { class: "field" },
            h("strong", null, name),
            h("span", { class: "hint" }, description),
            h(
              "select",
              {
                value: currentValue,
                disabled: !session.isOpen,
                onChange: (/** @type {{ currentTarget: HTMLSelectElement }} */ event) =>
                  session.configure(configId, event.currentTarget.value),
              },
              choices.map((choice) => h("option", { value: choice.value }, visible(choice.name))),
            ),
          ),
        ),
      ),
  ];
}
