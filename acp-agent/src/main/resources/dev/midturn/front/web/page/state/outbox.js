// A message stays here, in the browser's storage, until the agent has stored it or has refused it. It
// is sent as often as that takes, always under the same id, by which the agent knows a repeat.

/** @import { Connection } from "../acp/connection.js" */
/** @import { Block } from "../acp/types.js" */
import { Disconnected, Refused } from "../acp/connection.js";
import { Draft } from "./draft.js";
import { Stored } from "./storage.js";

/**
 * @typedef {"hold" | "after_batch" | "now"} Timing
 *
 * @typedef {object} Aim
 * @property {string} [sessionId] a child agent's, if the message is for that and not for the session itself
 * @property {string} turnId
 * @property {"steer" | "follow_up"} mode
 * @property {Timing} [timing]
 *
 * @typedef {object} Message
 * @property {string} id
 * @property {string} sessionId
 * @property {number} place its order among those that wait
 * @property {Block[]} prompt
 * @property {Aim} [aim] the turn that it was written for; without one it is a prompt
 */

/** With these the agent may have the message, or may get it later, so only a retry is safe. */
const RETRIED = ["parked", "store_unavailable"];

/** @type {Stored<Message>} */
const messages = new Stored("outbox");
/** @type {Set<string>} */
const inFlight = new Set();

/** @returns {Message[]} those of all sessions, oldest first */
export function unsent() {
  return messages.values().sort((a, b) => a.place - b.place);
}

/**
 * Keeps a new message. If there is no room for it, it goes back to the composer.
 *
 * @param {string} sessionId
 * @param {Block[]} prompt
 * @param {Aim} [aim]
 */
export function post(sessionId, prompt, aim) {
  // randomUUID is missing on a page without TLS.
  const id = `web_${crypto.getRandomValues(new BigUint64Array(2)).join("_")}`;
  const place = (unsent().at(-1)?.place ?? 0) + 1;
  if (!messages.set(id, { id, sessionId, place, prompt, aim })) {
    messages.delete(id);
    new Draft(sessionId).giveBack(prompt, "Not sent: this browser has no room to keep so large a message. Shorten it.");
  }
}

/**
 * Sends those of an open session's messages that are not on their way already.
 *
 * @param {Connection} connection
 * @param {string} sessionId
 */
export function flush(connection, sessionId) {
  for (const message of unsent()) {
    if (message.sessionId === sessionId && !inFlight.has(message.id)) {
      inFlight.add(message.id);
      send(connection, message)
        .then(
          () => messages.delete(message.id),
          (error) => fail(message, error),
        )
        .finally(() => inFlight.delete(message.id));
    }
  }
}

/**
 * @param {Message} message
 * @param {string} why
 */
export function handBack(message, why) {
  if (messages.delete(message.id)) {
    new Draft(message.sessionId).giveBack(message.prompt, why);
  }
}

/**
 * @param {Connection} connection
 * @param {Message} message
 */
function send(connection, { id, sessionId, prompt, aim }) {
  return aim
    ? connection.request("_midturn/input/submit", { sessionId, prompt, inputId: id, ...aim })
    : connection.request("session/prompt", { sessionId, prompt, idempotencyKey: id });
}

/**
 * @param {Message} message
 * @param {Error} error
 */
function fail(message, error) {
  const reason = error instanceof Refused ? error.reason : undefined;
  if (reason === "turn_closed") {
    handBack(message, "The turn ended before your message arrived. Send it again if it still applies.");
  } else if (!(error instanceof Disconnected || RETRIED.includes(reason ?? ""))) {
    handBack(message, `Not sent: ${error.message}`);
  }
}
