/** @import { PlanEntry, SessionInfo } from "../acp/types.js" */
/** @import { App } from "../state/app.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { Actions } from "../state/actions.js";
import { ActionDialog } from "./actions.js";
import { ChildrenView } from "./children.js";
import { Composer } from "./composer.js";
import { button, Dialog, dollars, Fold, folderName, icon, iconButton, Message, visible } from "./parts.js";
import { headingOf, Question } from "./question.js";
import { QueueView } from "./queue.js";
import { TranscriptView } from "./transcript.js";

const STEPS = { pending: "To do", in_progress: "In progress", completed: "Done" };
const MAX_SPOKEN_CHARS = 1_000;

/** @param {{ app: App, session: Session, info?: SessionInfo, othersWaiting: number }} props */
export function SessionView({ app, session, info, othersWaiting }) {
  const [actions] = useState(() => new Actions(app, session));
  const { live, refusal } = session;
  const timing = app.server?.steerTiming ?? "hold";
  const { used, size, cost } = live.usage;
  const facts = [used && size ? `${Math.ceil((100 * used) / size)}% of context` : "", cost && dollars(cost.amount)];
  return [
    h(
      "header",
      { class: "session-head" },
      h(
        "a",
        {
          class: "icon-button back",
          href: "#",
          "aria-label": `All sessions${othersWaiting ? `, ${othersWaiting} more waiting` : ""}`,
        },
        icon("back"),
        othersWaiting > 0 && h("span", { class: "dot waiting" }),
      ),
      h(
        "div",
        { class: "titles" },
        h("h1", null, info?.title ?? (refusal ? "Session" : "New session")),
        h(
          "p",
          null,
          h("span", { class: "path", title: info?.cwd }, folderName(info?.cwd ?? "")),
          facts.filter(Boolean).map((fact) => h("span", null, fact)),
        ),
      ),
      // Up here, nothing else can slide under a second tap.
      live.activity !== "idle" && button([icon("stop"), "Stop"], () => session.stop(), { disabled: !session.isOpen }),
      live.options.length > 0 && h(Settings, { session }),
      iconButton("more", "Session actions", () => actions.show({ type: "menu" }), !session.isOpen),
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
      live.jobs.length > 0 && h(Jobs, { session }),
      h(ChildrenView, { session, timing }),
      live.question && h(Question, { key: live.question.id, session, question: live.question }),
      h(QueueView, { session }),
      h(Composer, { session, actions, timing }),
    ),
    h(ActionDialog, { actions, title: info?.title ?? "", id: session.id }),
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
    return `${headingOf(question)} ${question.title}`;
  }
  const last = activity === "idle" ? transcript.items.at(-1) : undefined;
  return last && "text" in last
    ? `Finished. ${last.text.slice(0, MAX_SPOKEN_CHARS)}`
    : activity === "idle"
      ? ""
      : "Working";
}

/** @param {{ session: Session }} props */
function Jobs({ session }) {
  const { jobs, transcript } = session.live;
  return h(
    Fold,
    { title: jobs.length === 1 ? "1 job" : `${jobs.length} jobs`, hint: "running in the background" },
    h(
      "ul",
      null,
      jobs.map((id) =>
        h(
          "li",
          { key: id, class: "job" },
          h("span", { class: "gap mono" }, visible(transcript.call(id)?.title ?? "A command")),
          iconButton("stop", "Stop this job", () => session.stopJob(id), !session.isOpen),
        ),
      ),
    ),
  );
}

/** @param {{ entries: PlanEntry[] }} props */
function Plan({ entries }) {
  const done = entries.filter(({ status }) => status === "completed").length;
  const current = entries.find(({ status }) => status === "in_progress");
  return h(
    Fold,
    { title: `Plan ${done}/${entries.length}`, hint: current?.content },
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
    button([h("span", null, model), icon("sliders")], () => setOpen(true), {
      class: "quiet settings",
      "aria-label": `Settings: ${model}`,
    }),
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
