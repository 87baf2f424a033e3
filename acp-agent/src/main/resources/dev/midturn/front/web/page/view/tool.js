/** @import { Diff, ToolCall, ToolContent } from "../acp/types.js" */
/** @import { IconName } from "./parts.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { Counts, DiffView, linesOf } from "./diff.js";
import { Markdown } from "./markdown.js";
import { button, icon, visible } from "./parts.js";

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
  const lines = content.flatMap((part) => (part.type === "diff" ? linesOf(hunksOf(part)) : []));
  const isShortChange = status === "completed" && lines.length > 0 && lines.length <= MAX_UNFOLDED_LINES;
  const startsOpen = status === "in_progress" || status === "failed" || isShortChange || call.name === "ask_user";
  const isOpen = content.length > 0 && (chosen ?? startsOpen);
  const title = visible(call.title ?? "A tool").replace(status === "held" ? /^Held: / : /^$/, "");

  const head = [
    icon(KINDS[call.kind ?? ""] ?? "other"),
    h("span", { class: `tool-title ${call.kind === "execute" ? "mono" : ""}` }, title),
    lines.length > 0 && h(Counts, { lines }),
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
      ? button([head, icon("chevron")], () => choose(!isOpen), { class: "tool-head", "aria-expanded": isOpen })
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
      return h(DiffView, { path: part.changes[0]?.path ?? "", unified: hunksOf(part) });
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
 * The lines of a patch from its first hunk on.
 *
 * @param {Diff} diff
 */
function hunksOf({ patch }) {
  const lines = patch?.text.replace(/\r?\n$/, "").split(/\r?\n/) ?? [];
  return lines.slice(lines.findIndex((line) => line.startsWith("@@")));
}
