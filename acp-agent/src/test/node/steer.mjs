// A client on the official SDK. It starts the agent that its arguments name, prompts it, and
// steers when it is asked for permission. What it sees goes to stdout.
import { spawn } from "node:child_process";
import { Readable, Writable } from "node:stream";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";

const [program, ...args] = process.argv.slice(2);
const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
const text = (words) => [{ type: "text", text: words }];
let agent;

await client({ name: "sdk-test" })
  .onNotification(methods.client.session.update, ({ params: { update } }) => {
    if (update.content?.text) console.log(`${update.sessionUpdate} ${update.content.text}`);
  })
  .onRequest(methods.client.session.requestPermission, async ({ params: { sessionId, options } }) => {
    const receipt = await agent.request("_midturn/input/submit", { sessionId, prompt: text("go left") });
    console.log(`receipt ${receipt.state}`);
    const { optionId } = options.find((option) => option.kind === "allow_once");
    return { outcome: { outcome: "selected", optionId } };
  })
  .connectWith(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (context) => {
    agent = context;
    await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });
    const { sessionId } = await agent.request(methods.agent.session.new, { cwd: process.cwd(), mcpServers: [] });
    const { stopReason } = await agent.request(methods.agent.session.prompt, { sessionId, prompt: text("start") });
    console.log(`stopped ${stopReason}`);
  });
child.stdin.end();
