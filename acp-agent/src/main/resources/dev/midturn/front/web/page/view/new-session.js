/** @import { App } from "../state/app.js" */
import { h } from "preact";
import { useState } from "preact/hooks";
import { banner, button, Dialog, folderName, icon, prose } from "./parts.js";

/**
 * Starts a session in the server's own folder or in one that has had a session.
 *
 * @param {{ app: App, onClose(): void }} props
 */
export function NewSession({ app, onClose }) {
  const [problem, setProblem] = useState("");
  const [isStarting, setStarting] = useState(false);
  const folders = new Set([...(app.sessions ?? []).map(({ cwd }) => cwd), app.server?.folder ?? "/"]);

  /** @param {string} folder */
  const start = (folder) => {
    setStarting(true);
    app.createSession(folder).then(onClose, (/** @type {Error} */ error) => {
      setProblem(error.message);
      setStarting(false);
    });
  };

  return h(
    Dialog,
    { title: "New session", onClose },
    h(
      "ul",
      { class: "folders" },
      [...folders].map((folder) =>
        h(
          "li",
          null,
          button(
            [icon("folder"), h("strong", null, folderName(folder)), h("span", { class: "hint" }, folder)],
            () => start(folder),
            { disabled: isStarting },
          ),
        ),
      ),
    ),
    problem && banner({ class: "warning", role: "alert" }, prose(problem)),
    app.server?.allFolders &&
      h("p", { class: "hint" }, prose("A folder is listed once `midturn` has had a session in it.")),
  );
}
