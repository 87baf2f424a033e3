/** @import { Block } from "../acp/types.js" */
/** @import { Child } from "../state/children.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Item } from "../state/transcript.js" */
import { h } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { textOf } from "../state/transcript.js";
import { Markdown } from "./markdown.js";
import { button, icon, iconButton, Message, prose } from "./parts.js";
import { ToolRow } from "./tool.js";

/** A longer message of the user's is a paste, and shows only its two ends until it is opened. */
const MAX_UNFOLDED_LINES = 20;
const MAX_UNFOLDED_CHARS = 2_000;

/** This close to the end, the reader counts as following it. */
const END_PIXELS = 40;

/** @param {{ session: Session }} props */
export function TranscriptView({ session }) {
  const { transcript } = session.live;
  const items = transcript.items;
  const unsent = notYetShown(session, items);
  const scroll = useScroll();
  const showEarlier = () => scroll.keepPlaceDuring(session.showEarlier());

  return h(
    "div",
    { class: "transcript" },
    h(
      "section",
      { class: "scroller", ref: scroll.ref, onScroll: scroll.onScroll, tabIndex: 0, "aria-label": "Transcript" },
      h(
        "div",
        { class: "column" },
        transcript.hasEarlier &&
          button("Show earlier messages", showEarlier, { class: "earlier", disabled: !session.isOpen }),
        !session.hasLoaded && h("p", { class: "notice" }, "Opening the session…"),
        session.hasLoaded &&
          items.length + unsent.length === 0 &&
          h(Message, {
            heading: "h2",
            title: "What shall it work on?",
            text: "Describe a task. While it works, you can steer it or queue what comes next. Type `/` for commands.",
          }),
        items.map((item) => h(Row, { key: item.id, item })),
        session.isOpen &&
          session.live.activity === "running" &&
          h("p", { class: "activity" }, h("span", { class: "dot running" }), "Working…"),
        unsent.map(({ id, prompt }) =>
          h(
            "div",
            { key: id, class: "user unsent" },
            bubble(prompt),
            h("p", { class: "receipt" }, session.isOpen ? "Sending…" : "Unsent · goes out once connected"),
          ),
        ),
      ),
    ),
    !scroll.atEnd && h("div", { class: "to-end" }, iconButton("down", "Go to the end", scroll.toEnd)),
  );
}

/** @param {{ child: Child }} props */
export function ChildTranscript({ child: { transcript, queue } }) {
  const scroll = useScroll();
  return h(
    "div",
    { class: "transcript of-child" },
    h(
      "section",
      { class: "scroller", ref: scroll.ref, onScroll: scroll.onScroll, tabIndex: 0, "aria-label": "Its transcript" },
      h(
        "div",
        { class: "column" },
        transcript.items.map((item) => h(Row, { key: item.id, item })),
        [...queue.steering, ...queue.followUp].map(({ inputId, text }) =>
          h(
            "div",
            { key: inputId, class: "user unsent" },
            bubble([{ type: "text", text }]),
            h("p", { class: "receipt" }, "Stored · not read yet"),
          ),
        ),
      ),
    ),
  );
}

/**
 * A message shows in the queue or the transcript a moment before its receipt arrives. A prompt has
 * another id there, so it is known by its words.
 *
 * @param {Session} session
 * @param {Item[]} items
 */
function notYetShown({ unsent, live: { queue } }, items) {
  const queued = [...queue.steering, ...queue.followUp];
  return unsent.filter(
    ({ id, aim, prompt }) =>
      !queued.some((item) => (aim ? item.inputId === id : item.text === textOf(prompt))) &&
      !items.some((item) => item.type === "user" && item.inputId === id),
  );
}

/** Follows the end of the transcript as it grows, unless the reader has scrolled away from it. */
function useScroll() {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const place = useRef({ follows: true, top: 0, fromEnd: 0 }).current;
  const [atEnd, setAtEnd] = useState(true);
  const scroller = () => /** @type {HTMLElement} */ (ref.current);
  const toEnd = () => scroller().scrollTo({ top: scroller().scrollHeight });

  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => {
      if (place.follows) {
        toEnd();
      } else if (place.fromEnd) {
        scroller().scrollTo({ top: scroller().scrollHeight - place.fromEnd });
        place.fromEnd = 0;
      }
    });
    for (const element of [scroller(), ...scroller().children]) {
      observer.observe(element);
    }
    return () => observer.disconnect();
  }, []);

  return {
    ref,
    atEnd,
    toEnd,
    onScroll() {
      const { scrollTop, scrollHeight, clientHeight } = scroller();
      // Only a move upwards is the reader's: the end may have moved on since this page scrolled to it.
      place.follows = scrollHeight - scrollTop - clientHeight < END_PIXELS || (place.follows && scrollTop >= place.top);
      place.top = scrollTop;
      setAtEnd(place.follows);
    },
    /** @param {Promise<void>} growingAtTop ends before the frame that shows what it has added */
    async keepPlaceDuring(growingAtTop) {
      await growingAtTop;
      place.fromEnd = ref.current ? scroller().scrollHeight - scroller().scrollTop : 0;
    },
  };
}

/** @param {{ item: Item }} props */
function Row({ item }) {
  return useMemo(() => draw(item), [item]);
}

/** @param {Item} item */
function draw(item) {
  switch (item.type) {
    case "user":
      return h(
        "div",
        { class: "user" },
        bubble(item.content),
        !item.fleeting && h("p", { class: "receipt" }, icon("check"), "Delivered"),
      );
    case "agent":
    case "answer":
      return h(
        "div",
        { class: item.type },
        h("span", { class: "unseen" }, "midturn: "),
        h(Markdown, { text: item.text }),
      );
    case "instruction":
      return h("div", { class: "answer" }, h("p", { class: "hint" }, "From its parent"), h(Typed, { text: item.text }));
    case "thought":
      return h(
        "details",
        { class: "thought" },
        h("summary", null, icon("chevron"), "Thinking"),
        h("div", { class: "plain" }, item.text),
      );
    case "notice":
      return h("p", { class: `notice ${item.severity}` }, prose(item.text));
    case "tool":
      return h(ToolRow, { call: item.call });
  }
}

/** @param {Block[]} content */
function bubble(content) {
  return h(
    "div",
    { class: "bubble" },
    h("span", { class: "unseen" }, "You: "),
    content.map((block) => {
      switch (block.type) {
        case "text":
          return h(Typed, { text: block.text });
        case "image":
          return h("img", { src: `data:${block.mimeType};base64,${block.data}`, alt: "An attachment" });
        default:
          return h(
            "div",
            { class: "attachment" },
            icon("read"),
            block.type === "resource" ? block.resource.uri : block.name,
          );
      }
    }),
  );
}

/** @param {{ text: string }} props */
function Typed({ text }) {
  const [isOpen, setOpen] = useState(false);
  const lines = text.split("\n");
  if (isOpen || (lines.length <= MAX_UNFOLDED_LINES && text.length <= MAX_UNFOLDED_CHARS)) {
    return h("div", { class: "plain" }, text);
  }
  const keptLines = MAX_UNFOLDED_LINES / 4;
  const keptChars = MAX_UNFOLDED_CHARS / 4;
  return [
    h("div", { class: "plain" }, lines.slice(0, keptLines).join("\n").slice(0, keptChars)),
    button(lines.length > MAX_UNFOLDED_LINES ? `Show all ${lines.length} lines` : "Show all", () => setOpen(true)),
    h("div", { class: "plain" }, lines.slice(-keptLines).join("\n").slice(-keptChars)),
  ];
}
