import { h, render } from "preact";
import { Alerts } from "./state/alerts.js";
import { App } from "./state/app.js";
import { onChange } from "./state/changes.js";
import { Page } from "./view/page.js";

const app = new App();
const alerts = new Alerts(app);
const root = /** @type {HTMLElement} */ (document.getElementById("app"));

let frame = 0;
onChange(() => {
  cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => render(h(Page, { app, alerts }), root));
});
app.start();
