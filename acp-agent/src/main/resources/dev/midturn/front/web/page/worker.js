// Phones show notifications only through a service worker. This one caches and intercepts nothing.

/**
 * @typedef {{ focus(): Promise<unknown>, postMessage(sessionId: string): void }} Tab
 * @typedef {{ matchAll(options: object): Promise<Tab[]>, openWindow(url: string): Promise<unknown> }} Tabs
 * @typedef {Event & { notification: Notification, waitUntil(work: Promise<unknown>): void }} Click
 */

const { clients } = /** @type {{ clients: Tabs }} */ (/** @type {unknown} */ (self));

self.addEventListener("notificationclick", (event) => {
  const click = /** @type {Click} */ (event);
  click.notification.close();
  click.waitUntil(show(click.notification.tag));
});

/** @param {string} sessionId */
async function show(sessionId) {
  const [tab] = await clients.matchAll({ type: "window", includeUncontrolled: true });
  tab?.postMessage(sessionId);
  await (tab ? tab.focus() : clients.openWindow(`/#session=${sessionId}`));
}
