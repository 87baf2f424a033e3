/** @import { Server } from "../state/access.js" */
/** @import { Actions } from "../state/actions.js" */
/** @import { Session } from "../state/session.js" */
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { banner, button, icon, iconButton, prose } from "./parts.js";

const LANDINGS = { hold: "before the next change", after_batch: "after this step", now: "at once" };
const STEER_NOW = /** @type {const} */ ({ mode: "steer", timing: "now" });
const FOLLOW_UP = /** @type {const} */ ({ mode: "follow_up" });

/** On a touch screen Enter is the only way to a new line, and focus would bring up the keyboard. */
const hasKeyboard = matchMedia("(pointer: fine)").matches;

/** @param {{ session: Session, actions: Actions, timing: Server["steerTiming"] }} props */
export function Composer({ session, actions, timing }) {
  const { draft, live } = session;
  const steer = /** @type {const} */ ({ mode: "steer", timing });
  const field = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  const picker = useRef(/** @type {HTMLInputElement | null} */ (null));
  const menu = useCommandMenu(session, actions);
  const isBusy = live.queue.turnId !== null;

  useLayoutEffect(() => {
    if (hasKeyboard) {
      field.current?.focus();
    }
  }, []);
  useLayoutEffect(() => {
    const { style } = /** @type {HTMLElement} */ (field.current);
    style.height = "auto";
    style.height = `${field.current?.scrollHeight}px`;
  }, [draft.text]);

  /** @param {Parameters<Session["send"]>[0]} how */
  const send = (how) => {
    if (!actions.takeDraft()) {
      session.send(how);
    }
    const input = /** @type {HTMLTextAreaElement} */ (field.current);
    input.value = draft.text; // A key that comes before the next frame must not bring the old text back.
    if (hasKeyboard) {
      input.focus();
    }
  };
  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (event.isComposing) {
      return;
    }
    if (menu.takes(event)) {
      event.preventDefault();
    } else if (event.key === "Enter" && !event.shiftKey && hasKeyboard) {
      event.preventDefault();
      const isUrgent = event.ctrlKey || event.metaKey;
      send(event.altKey ? FOLLOW_UP : isUrgent ? STEER_NOW : steer);
    }
  };
  /** @param {FileList | null | undefined} files */
  const attach = async (files) => {
    for (const file of [...(files ?? [])]) {
      await draft.attach(file);
    }
  };
  /** @param {DragEvent} event */
  const onDrop = (event) => {
    if (event.dataTransfer?.files.length) {
      event.preventDefault();
      attach(event.dataTransfer.files);
    }
  };
  const onPicked = () => {
    const input = /** @type {HTMLInputElement} */ (picker.current);
    attach(input.files);
    input.value = "";
  };
  const dismiss = () => {
    draft.remark = "";
  };
  const disabled = draft.isEmpty;

  return [
    draft.remark &&
      banner({ class: "warning", role: "alert" }, prose(draft.remark), iconButton("close", "Dismiss", dismiss)),
    h(
      "div",
      { class: "composer" },
      menu.view,
      draft.images.length > 0 &&
        h(
          "ul",
          { class: "images" },
          draft.images.map((image) =>
            h(
              "li",
              null,
              h("img", { src: `data:${image.mimeType};base64,${image.data}`, alt: "An attachment" }),
              iconButton("close", "Remove the image", () => draft.detach(image)),
            ),
          ),
        ),
      h("textarea", {
        ref: field,
        rows: 1,
        value: draft.text,
        placeholder: isBusy ? "Steer it while it works…" : "Message midturn…",
        "aria-label": "Message",
        ...menu.attributes,
        onInput: () => {
          draft.text = field.current?.value ?? "";
        },
        onKeyDown,
        onPaste: (/** @type {ClipboardEvent} */ event) => attach(event.clipboardData?.files),
        onDrop,
      }),
      h(
        "div",
        { class: "actions" },
        h("input", { ref: picker, type: "file", accept: "image/*", multiple: true, hidden: true, onChange: onPicked }),
        iconButton("image", "Attach an image", () => picker.current?.click()),
        h("span", { class: "gap" }),
        isBusy && button("Follow up", () => send(FOLLOW_UP), { disabled, title: "Lands after this task (Alt+Enter)" }),
        isBusy &&
          button("Steer now", () => send(STEER_NOW), {
            disabled,
            title: "Cuts into the step in progress (Ctrl+Enter)",
          }),
        button([isBusy ? "Steer" : "Send", icon("up")], () => send(steer), {
          class: "primary",
          disabled,
          title: isBusy ? `Lands ${LANDINGS[timing]} (Enter)` : "Enter",
        }),
      ),
    ),
  ];
}

/**
 * Offers the slash commands that start as the draft does.
 *
 * @param {Session} session
 * @param {Actions} actions
 */
function useCommandMenu({ draft }, actions) {
  const [cursor, setCursor] = useState({ text: "", index: 0, isDismissed: false });
  // Keys can come faster than frames, so these are worked out anew for each.
  const place = () => (cursor.text === draft.text ? cursor : { text: draft.text, index: 0, isDismissed: false });
  const matches = () =>
    draft.text.startsWith("/") && !place().isDismissed
      ? actions.commands.filter(({ name }) => `/${name}`.startsWith(draft.text))
      : [];
  /** @param {string} name */
  const complete = (name) => {
    draft.text = `/${name} `;
  };
  const shown = matches();
  const active = `command-${place().index}`;
  useLayoutEffect(() => {
    document.getElementById(active)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  return {
    attributes: shown.length > 0 ? { "aria-controls": "commands", "aria-activedescendant": active } : {},
    view:
      shown.length > 0 &&
      h(
        "ul",
        { id: "commands", class: "commands", role: "listbox", tabIndex: 0, "aria-label": "Commands" },
        shown.map(({ name, description, input }, index) =>
          h(
            "li",
            {
              id: `command-${index}`,
              role: "option",
              "aria-selected": index === place().index,
              onMouseDown: (/** @type {MouseEvent} */ event) => event.preventDefault(),
              onClick: () => complete(name),
            },
            h("span", { class: "mono" }, `/${name}`, input && h("span", { class: "hint" }, ` ${input.hint}`)),
            h("span", { class: "hint" }, description),
          ),
        ),
      ),
    /** @param {KeyboardEvent} event */
    takes({ key, shiftKey }) {
      const commands = matches();
      const { index } = place();
      const name = commands[index]?.name;
      if (name === undefined || shiftKey) {
        return false;
      }
      if (key === "ArrowDown" || key === "ArrowUp") {
        setCursor({ ...place(), index: (index + commands.length + (key === "ArrowUp" ? -1 : 1)) % commands.length });
      } else if (key === "Escape") {
        setCursor({ ...place(), isDismissed: true });
      } else if (key === "Tab" || (key === "Enter" && draft.text !== `/${name}`)) {
        complete(name);
      } else {
        return false;
      }
      return true;
    },
  };
}
