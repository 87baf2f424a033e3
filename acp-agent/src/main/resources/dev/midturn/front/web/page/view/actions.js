/** @import { Changes, RewindPoint, RewindPreview } from "../acp/types.js" */
/** @import { Actions } from "../state/actions.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { Counts, DiffView, linesOf } from "./diff.js";
import { banner, bound, button, Dialog, icon, iconButton, visible } from "./parts.js";

const MAX_NAMED = 200;
/** Once the files before it have this many lines, a file starts folded. */
const MAX_UNFOLDED_LINES = 600;

/**
 * The dialog that `actions` has open.
 *
 * @param {{ actions: Actions, title: string, id: string }} props
 */
export function ActionDialog({ actions, title, id }) {
  const { shown } = actions;
  switch (shown?.type) {
    case "menu":
      return h(Menu, { actions, title, id });
    case "changes":
      return h(ChangesDialog, { actions, changes: shown.changes });
    case "rewind":
      return h(RewindDialog, { actions, points: shown.points });
    case "undo":
      return h(UndoDialog, { actions, messageId: shown.messageId, preview: shown.preview });
    default:
      return null;
  }
}

/**
 * @param {Actions} actions
 * @param {[label: string, hint: string, action: () => Promise<unknown>][]} choices
 */
function choiceList(actions, choices) {
  return h(
    "ul",
    { class: "choices" },
    choices.map(([label, hint, action]) =>
      h(
        "li",
        null,
        button([h("strong", null, label), h("span", { class: "hint" }, hint)], () => actions.perform(action)),
      ),
    ),
  );
}

/** @param {{ actions: Actions, title: string, id: string }} props */
function Menu({ actions, title, id }) {
  const [name, setName] = useState(title);
  /** @param {Event} event */
  const onSubmit = (event) => {
    event.preventDefault();
    actions.perform(() => actions.rename(name));
  };
  return h(
    Dialog,
    { title: "This session", onClose: () => actions.show() },
    h(
      "form",
      { class: "rename", onSubmit },
      h("input", { placeholder: "Title", ...bound("Title", name, setName) }),
      h("button", { type: "submit", disabled: name.trim() === "" }, "Rename"),
    ),
    choiceList(actions, [
      ["Show the changes to files", "/diff", () => actions.showChanges("session")],
      ["Undo the last message", "/undo", () => actions.goBack("/undo")],
      ["Go back to an earlier message", "/rewind", () => actions.goBack("/rewind")],
      ["Copy the last answer", "/copy", () => actions.copy()],
      ["Download as Markdown", "/export", () => actions.export("")],
      ["Download as a page", "/export NAME.html", () => actions.export(`midturn-${id}.html`)],
      ["Go on in a copy", "/fork", () => actions.fork()],
    ]),
  );
}

/** @param {{ actions: Actions, points: RewindPoint[] }} props */
function RewindDialog({ actions, points }) {
  return h(
    Dialog,
    { title: "Go back to before", onClose: () => actions.show() },
    points.length === 0 && h("p", null, "There is no message to go back to."),
    choiceList(
      actions,
      points
        .toReversed()
        .map(({ messageId, text }, index) => [text, String(points.length - index), () => actions.undo(messageId)]),
    ),
  );
}

/** @param {{ actions: Actions, messageId?: string, preview: RewindPreview }} props */
function UndoDialog({ actions, messageId, preview }) {
  /**
   * @param {string} heading
   * @param {string[]} names
   */
  const list = (heading, names) =>
    names.length > 0 && [
      h("p", null, heading),
      h(
        "pre",
        { class: "names", tabIndex: 0 },
        visible(names.slice(0, MAX_NAMED).join("\n")),
        names.length > MAX_NAMED && `\nand ${names.length - MAX_NAMED} more`,
      ),
    ];
  return h(
    Dialog,
    { title: "Take back", onClose: () => actions.show() },
    list("Changed while commands ran, with anything that you saved meanwhile:", preview.byCommands),
    list("Changed by the file tools:", preview.edited),
    choiceList(actions, [
      ["All of it", "copies are kept", () => actions.rewind(messageId, {})],
      ["Only the file tools' edits", "the rest stays", () => actions.rewind(messageId, { commands: false })],
      ["No files", "only the conversation", () => actions.rewind(messageId, { files: false })],
    ]),
  );
}

/** @param {{ actions: Actions, changes: Changes }} props */
function ChangesDialog({ actions, changes: { turn, files, problem } }) {
  /** @type {(scope: "session" | "turn", number?: number) => () => void} */
  const goTo = (scope, number) => () => {
    actions.showChanges(scope, number).catch((error) => actions.perform(() => Promise.reject(error)));
  };
  let linesBefore = 0;
  return h(
    Dialog,
    { title: turn ? `Turn ${turn.number} of ${turn.count}` : "This session's changes", onClose: () => actions.show() },
    h(
      "div",
      { class: "changes-head" },
      h("p", { class: "gap hint" }, turn?.prompt),
      turn && iconButton("back", "The turn before", goTo("turn", turn.number - 1), turn.number === 1),
      turn && iconButton("chevron", "The turn after", goTo("turn", turn.number + 1), turn.number === turn.count),
      button(turn ? "All turns" : "By turn", goTo(turn ? "session" : "turn")),
    ),
    problem && banner({ class: "warning" }, problem),
    files.length === 0 && h("p", null, "No file was changed."),
    files.map(({ path, lines }) => {
      linesBefore += lines.length;
      return h(ChangedFile, { key: `${turn?.number} ${path}`, path, lines, open: linesBefore <= MAX_UNFOLDED_LINES });
    }),
  );
}

/** @param {{ path: string, lines: string[], open: boolean }} props */
function ChangedFile({ path, lines, open }) {
  const [isOpen, setOpen] = useState(open);
  return h(
    "div",
    { class: "tool" },
    button(
      [h("span", { class: "tool-title mono" }, visible(path)), h(Counts, { lines: linesOf(lines) }), icon("chevron")],
      () => setOpen(!isOpen),
      { class: "tool-head", "aria-expanded": isOpen },
    ),
    isOpen && h(DiffView, { path, unified: lines }),
  );
}
