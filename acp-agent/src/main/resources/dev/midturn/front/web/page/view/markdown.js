/** @import { Token } from "marked" */
import DOMPurify from "dompurify";
import { Marked } from "marked";
import { h } from "preact";
import { useMemo, useState } from "preact/hooks";
import { iconButton } from "./parts.js";

/** Longer texts are shown plain, because parsing or colouring them at every frame would stall the page. */
const MAX_MARKDOWN_CHARS = 100_000;
const MAX_COLOURED_CHARS = 20_000;

const { hljs } = /** @type {{ hljs: Highlighter }} */ (/** @type {unknown} */ (window));
/** @typedef {{ getLanguage(name: string): unknown, highlight(code: string, options: { language: string }): { value: string } }} Highlighter */

const marked = new Marked({
  // HTML is not recognised, so it stays text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    // Loading an image would tell its server whatever the model has put in its address.
    image({ raw, href, text }) {
      return this.link({
        type: "link",
        raw,
        href,
        text,
        tokens: [{ type: "text", raw, text: `Image: ${text || href}` }],
      });
    },
    // A message's headings all come under the session's title, whichever level the model chose.
    heading({ tokens, depth }) {
      return `<h2 class="level-${depth}">${this.parser.parseInline(tokens)}</h2>`;
    },
    checkbox: ({ checked }) => (checked ? "☑ " : "☐ "),
  },
});

DOMPurify.addHook("afterSanitizeAttributes", (element) => {
  if (element.hasAttribute("href")) {
    element.setAttribute("target", "_blank");
    element.setAttribute("rel", "noopener noreferrer");
    element.setAttribute("title", element.getAttribute("href") ?? "");
  }
});

/**
 * The only way in which a string becomes markup; the content security policy refuses any other.
 *
 * @param {string} html
 */
function cleaned(html) {
  const trusted = DOMPurify.sanitize(html, {
    ALLOWED_TAGS: "a blockquote br code del em h2 hr li ol p pre span strong table tbody td th thead tr ul".split(" "),
    ALLOWED_ATTR: ["align", "class", "href", "start"],
    ADD_URI_SAFE_ATTR: ["align", "start"],
    ALLOWED_URI_REGEXP: /^(https?|mailto):/i,
    RETURN_TRUSTED_TYPE: true,
  });
  return { __html: /** @type {string} */ (/** @type {unknown} */ (trusted)) };
}

/** @typedef {{ text: string, colour?: string }} Run */

/**
 * @param {string} code
 * @param {string} language its name, or a file's extension
 * @returns {Run[][]} the pieces of each line; none if the code cannot be coloured
 */
export function colouredLines(code, language) {
  const html = coloured(code, language);
  if (!html) {
    return [];
  }
  const holder = document.createElement("code");
  holder.innerHTML = html.__html;
  /** @type {Run[][]} */
  const lines = [[]];
  const pieces = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
  for (let piece = pieces.nextNode(); piece; piece = pieces.nextNode()) {
    const colour = piece.parentElement?.className;
    const [first = [], ...more] = (piece.nodeValue ?? "").split("\n").map((text) => [{ text, colour }]);
    lines.at(-1)?.push(...first);
    lines.push(...more);
  }
  // What a user approves must be the text itself, whatever the libraries make of it.
  return holder.textContent === code ? lines : [];
}

/**
 * @param {string} code
 * @param {string} language
 */
function coloured(code, language) {
  return code.length <= MAX_COLOURED_CHARS && hljs.getLanguage(language)
    ? cleaned(hljs.highlight(code, { language }).value)
    : undefined;
}

/** @param {{ text: string }} props */
export function Markdown({ text }) {
  if (text.length > MAX_MARKDOWN_CHARS) {
    return h("div", { class: "plain" }, text);
  }
  const blocks = marked.lexer(text).filter(({ type }) => type !== "space" && type !== "def");
  return h(
    "div",
    { class: "markdown" },
    blocks.map((token) =>
      token.type === "code"
        ? h(Code, { code: token.text, language: token.lang?.split(" ")[0] ?? "" })
        : h(Block, { token }),
    ),
  );
}

/**
 * Only the block that grows is drawn again, so text can be selected while a response streams.
 *
 * @param {{ token: Token }} props
 */
function Block({ token }) {
  const html = useMemo(() => cleaned(marked.parser([token])), [token.raw]);
  const isTable = token.type === "table";
  return h("div", {
    class: isTable ? "table" : undefined,
    tabIndex: isTable ? 0 : undefined,
    dangerouslySetInnerHTML: html,
  });
}

/** @param {{ code: string, language: string }} props */
function Code({ code, language }) {
  const [copied, setCopied] = useState("");
  const html = useMemo(() => coloured(code, language), [code, language]);
  const copy = () => navigator.clipboard.writeText(code).then(() => setCopied(code));
  return h(
    "div",
    { class: "code" },
    h(
      "div",
      { class: "code-head" },
      h("span", null, language),
      navigator.clipboard &&
        (copied === code ? iconButton("check", "Copied", copy) : iconButton("copy", "Copy the code", copy)),
    ),
    h(
      "pre",
      { tabIndex: 0 },
      html ? h("code", { key: "coloured", dangerouslySetInnerHTML: html }) : h("code", { key: "plain" }, code),
    ),
  );
}
