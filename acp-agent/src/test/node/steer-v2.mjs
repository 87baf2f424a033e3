// A client on the official SDK's version 2, which knows no extension. It starts the agent that its
// arguments name, prompts it, and answers a permission question with a second prompt, which it
// sends twice under one key. What it sees goes to stdout.
import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk/experimental/v2";

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const idle = {};
idle.reached = new Promise((resolve) => (idle.reach = resolve));
let send;
let steers;

await client({ name: "sdk-test" })
  .onNotification(methods.client.session.update, ({ params: { update } }) => {
    if (update.sessionUpdate === "user_message") console.log(`${update.messageId} ${update.content[0].text}`);
    if (update.sessionUpdate === "agent_message_chunk") console.log(update.content.text);
    if (update.sessionUpdate === "state_update") console.log(update.stopReason ?? update.state);
    if (update.stopReason) idle.reach();
  })
  .onRequest(methods.client.session.requestPermission, async ({ signal }) => {
    const withdrawn = new Promise((resolve) => signal.addEventListener("abort", resolve));
    steers = Promise.all([send("go left", "k2"), send("go left", "k2")]);
    await withdrawn;
    return { outcome: { outcome: "cancelled" } };
  })
  .connectWith(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (agent) => {
    const info = { name: "sdk-test", version: "1" };
    await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION, info });
    const { sessionId } = await agent.request(methods.agent.session.new, { cwd: process.cwd() });
    send = (text, idempotencyKey) =>
      agent.request(methods.agent.session.prompt, { sessionId, prompt: [{ type: "text", text }], idempotencyKey });
    await send("start", "k1");
    await idle.reached;
    console.log(`answers ${(await steers).map(({ messageId }) => messageId)}`);
  });
child.stdin.end();
