/** @import { Run } from "./markdown.js" */
import { h } from "preact";
import { useMemo } from "preact/hooks";
import { colouredLines } from "./markdown.js";
import { visible } from "./parts.js";

/**
 * `number` is in the old file for a line that is removed, and else in the new one.
 *
 * @typedef {{ kind: "added" | "removed" | "context" | "hunk", number?: number, mark: string, text: string }} Line
 */

const WORDS = /[\p{L}\p{M}\p{N}_]+|./gsu;

/**
 * @param {string[]} unified the hunks of a unified diff, and any remarks
 * @returns {Line[]}
 */
export function linesOf(unified) {
  let before = 0;
  let after = 0;
  return unified.map((line) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) {
      before = Number(hunk[1]);
      after = Number(hunk[2]);
    }
    const mark = line.charAt(0);
    const text = line.slice(1);
    switch (mark) {
      case "+":
        return { kind: "added", number: after++, mark, text };
      case "-":
        return { kind: "removed", number: before++, mark, text };
      case " ":
        before++;
        return { kind: "context", number: after++, mark, text };
      default:
        return { kind: "hunk", mark: "", text: line };
    }
  });
}

/** @param {{ lines: Line[] }} props */
export function Counts({ lines }) {
  const count = (/** @type {string} */ kind) => lines.filter((line) => line.kind === kind).length;
  return h(
    "span",
    { class: "counts" },
    h("span", { class: "added" }, `+${count("added")}`),
    " ",
    h("span", { class: "removed" }, `−${count("removed")}`),
  );
}

/** @param {{ path: string, unified: string[] }} props */
export function DiffView({ path, unified }) {
  return useMemo(() => {
    const lines = linesOf(unified).map((line) => ({ ...line, text: visible(line.text) }));
    const colours = coloursOf(lines, path.split(/[./]/).at(-1) ?? "");
    const changes = changedWords(lines);
    return h(
      "div",
      { class: "diff" },
      lines.map((line) =>
        h(
          "div",
          { class: line.kind },
          h("span", { class: "number", "aria-hidden": true }, line.number),
          h("span", null, line.mark, drawn(colours.get(line) ?? [{ text: line.text }], changes.get(line))),
        ),
      ),
    );
  }, [path, unified.join("\n")]);
}

/**
 * Each side of a hunk is coloured as one text, so that a comment or a string can span its lines.
 *
 * @param {Line[]} lines
 * @param {string} language
 */
function coloursOf(lines, language) {
  /** @type {Line[][]} */
  const hunks = [[]];
  for (const line of lines) {
    if (line.kind === "hunk") {
      hunks.push([]);
    } else {
      hunks.at(-1)?.push(line);
    }
  }
  /** @type {Map<Line, Run[] | undefined>} */
  const colours = new Map();
  for (const hunk of hunks) {
    for (const side of ["added", "removed"].map((other) => hunk.filter(({ kind }) => kind !== other))) {
      const runs = colouredLines(side.map(({ text }) => text).join("\n"), language);
      for (const [index, line] of side.entries()) {
        colours.set(line, runs[index]);
      }
    }
  }
  return colours;
}

/**
 * Where lines are replaced one for one, the part of each from the first word that differs to the last.
 *
 * @param {Line[]} lines
 */
function changedWords(lines) {
  /** @type {Map<Line, [start: number, end: number]>} */
  const changes = new Map();
  const marks = lines.map(({ mark }) => mark || " ").join("");
  for (const { 1: removed = "", 2: added = "", index } of marks.matchAll(/(-+)(\+*)/g)) {
    for (let i = index; removed.length === added.length && i < index + removed.length; i++) {
      const pair = /** @type {[Line, Line]} */ ([lines[i], lines[i + removed.length]]);
      const [before = [], after = []] = pair.map(({ text }) => [...(text.match(WORDS) ?? [])]);
      const head = takeCommon(before, after);
      const tail = takeCommon(before.reverse(), after.reverse());
      const isAlike = head + tail > pair[0].text.search(/\S|$/) + 1;
      for (const line of isAlike ? pair : []) {
        changes.set(line, [head, line.text.length - tail]);
      }
    }
  }
  return changes;
}

/**
 * Removes the words that both start with, and counts their characters.
 *
 * @param {string[]} one
 * @param {string[]} other
 */
function takeCommon(one, other) {
  const differs = one.findIndex((word, index) => word !== other[index]);
  const count = differs < 0 ? one.length : differs;
  other.splice(0, count);
  return one.splice(0, count).join("").length;
}

/**
 * @param {Run[]} runs
 * @param {[start: number, end: number]} [changed]
 */
function drawn(runs, [start, end] = [0, 0]) {
  let next = 0;
  return runs.map(({ text, colour }) => {
    const from = Math.max(0, start - next);
    const to = Math.max(0, end - next);
    const marked = text.slice(from, to);
    next += text.length;
    return h("span", { class: colour }, marked ? [text.slice(0, from), h("mark", null, marked), text.slice(to)] : text);
  });
}
