/** @import { Diff, ToolCall, ToolContent } from "../acp/types.js" */
/** @import { IconName } from "./parts.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { Markdown } from "./markdown.js";
import { icon, visible } from "./parts.js";

/** A longer change starts folded. */
const MAX_UNFOLDED_LINES = 40;
const FENCED = /^(`{3,})\n(.*)\n\1$/s;

/** @type {Record<string, IconName>} */
const KINDS = { read: "read", edit: "edit", search: "search", execute: "execute" };

/** @type {Record<string, string>} */
const STATUSES = {
  pending: "Waiting",
  in_progress: "Running",
  paused: "Paused",
  completed: "Done",
  failed: "Failed",
  cancelled: "Stopped",
  held: "Held",
  job: "In the background",
};

/** @param {{ call: ToolCall }} props */
export function ToolRow({ call }) {
  const [chosen, choose] = useState(/** @type {boolean | undefined} */ (undefined));
  const content = call.content ?? [];
  const status = statusOf(call);
  const lines = content.flatMap((part) => (part.type === "diff" ? linesOf(part) : []));
  const isShortChange = status === "completed" && lines.length > 0 && lines.length <= MAX_UNFOLDED_LINES;
  const isOpen = content.length > 0 && (chosen ?? (status === "in_progress" || status === "failed" || isShortChange));
  const count = (/** @type {string} */ kind) => lines.filter((line) => line.kind === kind).length;
  const title = visible(call.title ?? "A tool").replace(status === "held" ? /^Held: / : /^$/, "");

  const head = [
    icon(KINDS[call.kind ?? ""] ?? "other"),
    h("span", { class: `tool-title ${call.kind === "execute" ? "mono" : ""}` }, title),
    lines.length > 0 &&
      h(
        "span",
        { class: "counts" },
        h("span", { class: "added" }, `+${count("added")}`),
        " ",
        h("span", { class: "removed" }, `−${count("removed")}`),
      ),
    h(
      "span",
      { class: `status ${status}` },
      status === "completed" ? [icon("check"), h("span", { class: "unseen" }, STATUSES[status])] : STATUSES[status],
    ),
  ];
  return h(
    "div",
    { class: `tool ${status}` },
    content.length > 0
      ? h(
          "button",
          { type: "button", class: "tool-head", "aria-expanded": isOpen, onClick: () => choose(!isOpen) },
          head,
          icon("chevron"),
        )
      : h("div", { class: "tool-head" }, head),
    isOpen && h("div", { class: "tool-body", tabIndex: 0 }, h("div", null, contentOf(content))),
  );
}

/** @param {ToolCall} call */
function statusOf({ status = "pending", _meta }) {
  if (_meta?.midturn?.held) {
    return "held";
  }
  return status === "in_progress" && _meta?.midturn?.job !== undefined ? "job" : status;
}

/** @param {ToolContent[]} content */
export function contentOf(content) {
  return content.map((part) => {
    if (part.type === "diff") {
      return h(
        "div",
        { class: "diff" },
        linesOf(part).map(({ kind, number, text }) =>
          h(
            "div",
            { class: kind },
            h("span", { class: "number", "aria-hidden": true }, number),
            h("span", null, visible(text)),
          ),
        ),
      );
    }
    if (part.type !== "content" || part.content.type !== "text") {
      return null;
    }
    const output = FENCED.exec(part.content.text)?.[2];
    return output === undefined
      ? h(Markdown, { text: part.content.text })
      : h("pre", null, visible(output) || "No output");
  });
}

/**
 * The lines of a patch from its first hunk on, each with its number in the file that it is in.
 *
 * @param {Diff} diff
 */
function linesOf({ patch }) {
  const lines = patch?.text.replace(/\r?\n$/, "").split(/\r?\n/) ?? [];
  let before = 0;
  let after = 0;
  return lines.slice(lines.findIndex((line) => line.startsWith("@@"))).map((text) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
    }
    switch (text[0]) {
      case "+":
        return { kind: "added", number: after++, text };
      case "-":
        return { kind: "removed", number: before++, text };
      case " ":
        before++;
        return { kind: "context", number: after++, text };
      default:
        return { kind: "hunk", text };
    }
  });
}
