/** @import { SessionInfo } from "../acp/types.js" */
/** @import { Alerts } from "../state/alerts.js" */
/** @import { App } from "../state/app.js" */
import { h } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Draft } from "../state/draft.js";
import { bound, button, dollars, folderName, icon, iconButton } from "./parts.js";

/** Older sessions are found by searching. */
const MAX_LISTED = 100;

/** Reading every session takes a while, so it waits for a pause in the typing. */
const SEARCH_DELAY_MILLIS = 250;

const GROUPS = /** @type {const} */ ([
  ["waiting", "Waiting for you"],
  ["running", "Working"],
  ["idle", "Recent"],
]);

/** @type {[string, number][]} */
const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
];

/** @param {{ app: App, alerts: Alerts, onNew(): void }} props */
export function Sidebar({ app, alerts, onNew }) {
  const [query, setQuery] = useState("");
  const words = query.toLowerCase().split(/\s+/);
  const { excerpts, isDone } = useSearch(app, query.trim());
  const found = (app.sessions ?? []).filter(
    ({ sessionId, title, cwd }) =>
      excerpts.has(sessionId) || words.every((word) => `${title ?? ""} ${cwd}`.toLowerCase().includes(word)),
  );

  return h(
    "nav",
    { class: "sidebar", "aria-label": "Sessions" },
    h(
      "div",
      { class: "brand" },
      h("span", { class: "mark" }, icon("logo")),
      h(app.current ? "strong" : "h1", { class: "gap" }, "midturn"),
      alerts.canBeTurnedOn && iconButton("bell", "Notify me when a session waits", () => alerts.turnOn()),
      button([icon("plus"), "New"], onNew, {
        disabled: app.status !== "online" || !app.hasModel,
        "aria-label": "New session",
      }),
    ),
    h(
      "label",
      { class: "search" },
      icon("search"),
      h("input", {
        type: "search",
        placeholder: "Search",
        ...bound("Search titles, folders and messages", query, setQuery),
      }),
    ),
    h(
      "div",
      { class: "groups" },
      GROUPS.map(([state, heading]) => {
        const sessions = found.filter((info) => app.stateOf(info) === state);
        return (
          sessions.length > 0 && [
            h("h2", null, heading),
            h(
              "ul",
              null,
              sessions
                .slice(0, MAX_LISTED)
                .map((info) => entry(info, state, info.sessionId === app.current?.id, excerpts.get(info.sessionId))),
            ),
            sessions.length > MAX_LISTED &&
              h("p", { class: "hint" }, `Search to find the ${sessions.length - MAX_LISTED} older ones.`),
          ]
        );
      }),
      query &&
        found.length === 0 && [
          h("p", { class: "hint" }, isDone ? "No title, folder or message matches." : "Searching…"),
          button("Clear the search", () => setQuery(""), { class: "quiet" }),
        ],
    ),
  );
}

/**
 * The words around `phrase` in each session that has it, as far as the search has got.
 *
 * @param {App} app
 * @param {string} phrase
 */
function useSearch(app, phrase) {
  const none = { phrase, excerpts: /** @type {Map<string, string | undefined>} */ (new Map()), isDone: false };
  const [found, setFound] = useState(none);
  useEffect(() => {
    const wanted = new AbortController();
    const search = async () => {
      for await (const sessions of app.search(phrase)) {
        if (wanted.signal.aborted) {
          return;
        }
        for (const { sessionId, _meta } of sessions) {
          none.excerpts.set(sessionId, _meta?.midturn?.excerpt);
        }
        setFound({ ...none });
      }
      setFound({ ...none, isDone: true });
    };
    // A lost connection has its own banner, and the search starts again with the next.
    const timer = phrase ? setTimeout(() => search().catch(() => {}), SEARCH_DELAY_MILLIS) : undefined;
    return () => {
      clearTimeout(timer);
      wanted.abort();
    };
  }, [phrase, app.status]);
  return found.phrase === phrase ? found : none;
}

/**
 * @param {SessionInfo} info
 * @param {string} state
 * @param {boolean} isCurrent
 * @param {string} [excerpt]
 */
function entry({ sessionId, title, cwd, updatedAt, _meta }, state, isCurrent, excerpt) {
  const cost = _meta?.midturn?.cost;
  const draft = new Draft(sessionId);
  const hasComeBack = !isCurrent && draft.remark !== "" && !draft.isEmpty;
  return h(
    "li",
    { key: sessionId },
    h(
      "a",
      { href: `#session=${sessionId}`, "aria-current": isCurrent ? "page" : undefined },
      h("span", { class: `dot ${state}` }),
      h("span", { class: "name" }, title ?? "New session"),
      h("time", { dateTime: updatedAt }, age(updatedAt)),
      h(
        "span",
        { class: "where", title: cwd },
        hasComeBack && h("strong", null, "Message not sent · "),
        folderName(cwd),
        excerpt && ` · ${excerpt}`,
      ),
      h("span", { class: "cost" }, cost ? dollars(cost) : ""),
    ),
  );
}

/** @param {string} time */
function age(time) {
  const millis = Date.now() - Date.parse(time);
  const unit = UNITS.find(([, length]) => millis >= length);
  return unit ? `${Math.floor(millis / unit[1])} ${unit[0]}` : "now";
}
