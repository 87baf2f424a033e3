/** @import { Obstacle } from "../state/access.js" */
/** @import { Alerts } from "../state/alerts.js" */
/** @import { App } from "../state/app.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { NewSession } from "./new-session.js";
import { banner, button, iconButton, Message, prose } from "./parts.js";
import { SessionView } from "./session.js";
import { Sidebar } from "./sidebar.js";

const GET_A_LINK =
  "Run `midturn web pair` where midturn is running, and open the link that it prints or scan its QR code.";

/** @type {Record<Obstacle | "connecting" | "offline", { title: string, text: string }>} */
const GATES = {
  connecting: { title: "Connecting…", text: "" },
  offline: {
    title: "midturn cannot be reached",
    text: "Check that `midturn web` is running and that your network or tunnel is up. This page keeps trying.",
  },
  unpaired: { title: "Pair this browser", text: `Only browsers that you pair can see your sessions. ${GET_A_LINK}` },
  revoked: {
    title: "This browser is no longer paired",
    text: `Its access was revoked, or this is another server. ${GET_A_LINK}`,
  },
  "spent link": {
    title: "This link has been used or has expired",
    text: `A link works once, for five minutes. ${GET_A_LINK}`,
  },
  "too many tries": {
    title: "Too many wrong links",
    text: "Pairing is paused for a minute. Then open your link again.",
  },
  "other address": {
    title: "midturn does not know this address",
    text: `If it is your tunnel's, start the server with \`--url ${location.origin}\`.`,
  },
};

/** @param {{ app: App, alerts: Alerts }} props */
export function Page({ app, alerts }) {
  const [isCreating, setCreating] = useState(false);
  const { status, current, sessions } = app;
  if (status !== "online" && !(status === "offline" && app.server)) {
    return h("main", { class: "gate" }, h(Message, GATES[status]));
  }
  const onNew = () => setCreating(true);
  const isEmpty = sessions?.length === 0 || !app.hasModel;
  return h(
    "div",
    { class: `page ${current ? "at-session" : "at-list"} ${isEmpty ? "empty" : ""}` },
    h("aside", { class: "banners", "aria-label": "Connection", "aria-live": "polite" }, banners(app)),
    h(Sidebar, { app, alerts, onNew }),
    h(
      "main",
      null,
      current
        ? h(SessionView, {
            key: current.id,
            app,
            session: current,
            othersWaiting: app.waiting.filter(({ sessionId }) => sessionId !== current.id).length,
            info: sessions?.find(({ sessionId }) => sessionId === current.id),
          })
        : sessions && welcome(app, onNew),
    ),
    isCreating && h(NewSession, { app, onClose: () => setCreating(false) }),
  );
}

/** @param {App} app */
function banners(app) {
  return [
    app.status === "offline" &&
      banner(
        { class: "warning offline" },
        [h("strong", null, "Offline. "), "What you send is kept, and goes out when midturn can be reached again."],
        button("Try now", () => app.refresh()),
      ),
    app.hasRestarted &&
      banner(
        {},
        [
          h("strong", null, "The server has restarted. "),
          "Turns that it was running have stopped. What was queued for them is parked, and you can resume it.",
        ],
        iconButton("close", "Dismiss", () => app.dismissRestart()),
      ),
    app.listProblem && banner({ class: "warning" }, prose(`The sessions cannot be listed. ${app.listProblem}`)),
  ];
}

/**
 * @param {App} app
 * @param {() => void} onNew
 */
function welcome(app, onNew) {
  if (!app.hasModel) {
    return h(Message, {
      heading: "h2",
      title: "No model is set up",
      text: "Run `midturn setup` in a terminal to choose one. This page notices when you have.",
    });
  }
  const words = app.sessions?.length
    ? {
        title: "Choose a session",
        text: "Watch it work, steer it and answer its questions, whichever program started it.",
      }
    : {
        title: "No sessions yet",
        text: "Start one here. Those that you start in a terminal or an editor show up too.",
      };
  return h(
    Message,
    { heading: "h2", ...words },
    button("Start a session", onNew, { class: "primary", disabled: app.status !== "online" }),
  );
}
