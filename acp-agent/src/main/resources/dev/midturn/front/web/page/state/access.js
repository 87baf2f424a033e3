// Pairing, which is all that the page does outside ACP. The token is in the origin's storage and not
// in a cookie, since a cookie would also go to every other port of this host.

import { Stored } from "./storage.js";

/**
 * @typedef {{ run: string, folder: string, allFolders: boolean, steerTiming: "hold" | "after_batch" | "now" }} Server
 * @typedef {"unpaired" | "revoked" | "spent link" | "too many tries" | "other address"} Obstacle
 */

const TIMEOUT_MILLIS = 10_000;

/** @type {Stored<string>} */
const device = new Stored("device");

/** @type {Record<number, Obstacle>} */
const OBSTACLES = { 401: "revoked", 403: "other address", 410: "spent link", 429: "too many tries" };

/**
 * Finds out whether this browser may come in, and pairs it with `code` if it may not yet. It throws if
 * the server cannot be reached.
 *
 * @param {string | null} code
 * @returns {Promise<{ token: string, server: Server } | Obstacle>}
 */
export async function enter(code) {
  const token = device.get("token");
  const known = token ? await hello(token) : "unpaired";
  if (typeof known !== "string" || !code) {
    return known;
  }
  const paired = await call("/web/pair", { method: "POST", body: JSON.stringify({ code, name: deviceName() }) });
  if (typeof paired === "string") {
    return paired;
  }
  const fresh = /** @type {{ token: string }} */ (await paired.json());
  device.set("token", fresh.token);
  return hello(fresh.token);
}

/** @param {string} token */
async function hello(token) {
  const response = await call("/web/hello", { headers: { Authorization: `Bearer ${token}` } });
  return typeof response === "string" ? response : { token, server: /** @type {Server} */ (await response.json()) };
}

/**
 * @param {string} path
 * @param {RequestInit} request
 */
async function call(path, request) {
  // With the page's own policy, a browser would send the origin "null".
  const response = await fetch(path, {
    ...request,
    referrerPolicy: "same-origin",
    signal: AbortSignal.timeout(TIMEOUT_MILLIS),
  });
  const obstacle = OBSTACLES[response.status];
  if (!response.ok && !obstacle) {
    throw new Error(`${path} answered ${response.status}`);
  }
  return obstacle ?? response;
}

/** Enough to tell the lines of `midturn web devices` apart. */
function deviceName() {
  const named = (/** @type {string[]} */ words) => words.find((word) => navigator.userAgent.includes(word));
  const browser = named(["Firefox", "Edg", "Chrome", "Safari"])?.replace("Edg", "Edge") ?? "A browser";
  return `${browser} on ${named(["iPhone", "iPad", "Android", "Mac", "Windows", "Linux"]) ?? "some device"}`;
}
