// Small pieces that several parts of the page use.

/** @import { ComponentChildren } from "preact" */
import { h } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

/** Strokes on a grid of 16 by 16. */
const ICONS = {
  logo: "M1.5 10.5h13M11.5 7.5l3 3-3 3M3.5 2.5v3a5 5 0 0 0 5 5",
  back: "M10 3 5 8l5 5",
  chevron: "m6 4 4 4-4 4",
  more: "M3 8h.01M8 8h.01M13 8h.01",
  plus: "M8 3v10M3 8h10",
  close: "m4 4 8 8M12 4l-8 8",
  check: "m3 8.5 3.2 3L13 4.5",
  up: "M8 13V3M4 7l4-4 4 4",
  down: "M8 3v10M4 9l4 4 4-4",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9ZM10.5 10.5 14 14",
  bell: "M3 11.5h10l-1-2V6.5a4 4 0 0 0-8 0v3ZM6.5 13.8h3",
  image: "M2.5 3h11v10h-11ZM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 6h.01",
  sliders: "M2 5h6M12 5h2M2 11h2M8 11h6M10 3v4M6 9v4",
  folder: "M2 4h4l1.5 1.5H14V13H2Z",
  stop: "M4.5 4.5h7v7h-7Z",
  pause: "M6 4v8M10 4v8",
  bolt: "M9 2 3.5 9H8l-1 5 5.5-7H8Z",
  copy: "M5.5 5.5h8v8h-8ZM10.5 3.5v-1h-8v8h1",
  edit: "m3 13 .7-3L11 2.7 13.3 5 6 12.3Z",
  read: "M4 2h5l3 3v9H4ZM6.5 8h3M6.5 11h3",
  execute: "m3 4.5 3.5 3.5L3 11.5M8.5 12H13",
  other: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Z",
};

/** @typedef {keyof typeof ICONS} IconName */

/** @param {IconName} name */
export function icon(name) {
  return h(
    "svg",
    { class: `icon icon-${name}`, viewBox: "0 0 16 16", "aria-hidden": true },
    h("path", { d: ICONS[name] }),
  );
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onClick
 */
export function iconButton(name, label, onClick, disabled = false) {
  return button(icon(name), onClick, { class: "icon-button", "aria-label": label, title: label, disabled });
}

/**
 * @param {ComponentChildren} label
 * @param {() => unknown} onClick
 * @param {{ class?: string, disabled?: boolean, title?: string, "aria-label"?: string, "aria-expanded"?: boolean }} [more]
 */
export function button(label, onClick, more) {
  return h("button", { type: "button", onClick, ...more }, label);
}

/**
 * The attributes that tie an input or a text area to a state.
 *
 * @param {string} label
 * @param {string} value
 * @param {(text: string) => void} set
 */
export function bound(label, value, set) {
  const onInput = (/** @type {{ currentTarget: { value: string } }} */ event) => set(event.currentTarget.value);
  return { "aria-label": label, value, onInput };
}

/**
 * @param {{ class?: string, role?: "alert" }} attributes
 * @param {ComponentChildren} words
 * @param {ComponentChildren} [action]
 */
export function banner({ class: kind = "", role }, words, action) {
  return h("div", { class: `banner ${kind}`, role }, h("p", null, words), action);
}

/**
 * A list in the dock, under a line that unfolds it.
 *
 * @param {{ title: string, hint?: string, class?: string, open?: boolean, children?: ComponentChildren }} props
 */
export function Fold({ title, hint, class: kind = "", open, children }) {
  const summary = h("summary", null, icon("chevron"), h("strong", null, title), h("span", null, hint));
  return h("details", { class: `fold ${kind}`, open }, summary, children);
}

/** @param {string} text in which `backticks` mark what is to be typed */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? h("code", null, part) : part));
}

/**
 * Spells out the characters that could make a command or a change look like another.
 *
 * @param {string} text
 */
export function visible(text) {
  return text.replace(/(?![\t\n]|\r\n)[\p{Cc}\p{Bidi_Control}\u200b\u2060\ufeff]/gu, (character) => {
    return `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;
  });
}

/** @param {string} path */
export function folderName(path) {
  return path.split("/").findLast(Boolean) ?? path;
}

/** @param {number} amount */
export function dollars(amount) {
  return amount > 0 && amount < 0.01 ? "<$0.01" : `$${amount.toFixed(2)}`;
}

/**
 * Says what has happened and what to do, in place of what would be there.
 *
 * @param {{ title: string, text: string, heading?: "h1" | "h2", children?: ComponentChildren }} props
 */
export function Message({ title, text, heading = "h1", children }) {
  return h(
    "div",
    { class: "message" },
    h("div", { class: "mark" }, icon("logo")),
    h(heading, null, title),
    h("p", null, prose(text)),
    children,
  );
}

/** @param {{ title: string, onClose(): void, children?: ComponentChildren }} props */
export function Dialog({ title, onClose, children }) {
  const id = useId();
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => ref.current?.showModal(), []);
  return h(
    "dialog",
    { ref, onClose, "aria-labelledby": id },
    h(
      "div",
      { class: "dialog-head" },
      h("h2", { id }, title),
      iconButton("close", "Close", () => ref.current?.close()),
    ),
    children,
  );
}
