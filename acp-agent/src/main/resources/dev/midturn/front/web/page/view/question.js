/** @import { Permission } from "../acp/types.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { button, visible } from "./parts.js";
import { contentOf } from "./tool.js";

/** The second half of a double tap must not answer the question that follows. */
const READING_MILLIS = 400;

/** @param {Permission} question */
function isChoice({ options }) {
  return options.filter(({ kind }) => kind === "allow_once").length > 1;
}

/** @param {Permission} question */
export function headingOf(question) {
  return isChoice(question) ? "Choose one" : "Allow this?";
}

/** @param {{ session: Session, question: Permission & { id: string | number } }} props */
export function Question({ session, question }) {
  const [isSeen, setSeen] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSeen(true), READING_MILLIS);
    return () => clearTimeout(timer);
  }, []);
  const call = question.subject?.toolCall;

  return h(
    "section",
    { class: "question", "aria-labelledby": "question" },
    h("h2", { id: "question" }, headingOf(question)),
    h(
      "div",
      { class: "subject", tabIndex: 0 },
      h("p", { class: call?.kind === "execute" ? "mono" : "" }, visible(question.title)),
      contentOf(call?.content ?? []),
    ),
    h(
      "div",
      { class: "answers" },
      question.options.map(({ optionId, name, kind }) =>
        button(visible(name), () => session.answer(question.id, optionId), {
          class: kind === "allow_once" && !isChoice(question) ? "primary" : "",
          disabled: !isSeen || !session.isOpen,
        }),
      ),
    ),
  );
}
