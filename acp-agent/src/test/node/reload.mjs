// A client on the official SDK. It starts the agent that its arguments name, steers it at a
// permission question and kills it. It then loads the session in a new process and finishes the task.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import { client, methods, ndJsonStream, PROTOCOL_VERSION } from "@agentclientprotocol/sdk";

const [program, ...args] = process.argv.slice(2);
const text = (words) => [{ type: "text", text: words }];
const place = { cwd: process.cwd(), mcpServers: [] };

async function withAgent(onQuestion, work) {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const exited = once(child, "exit");
  await client({ name: "sdk-test" })
    .onNotification(methods.client.session.update, ({ params: { update } }) => {
      if (update.sessionUpdate === "user_message_chunk") console.log(update.content.text.trim());
    })
    .onRequest(methods.client.session.requestPermission, ({ params }) => onQuestion(params))
    .connectWith(ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout)), async (agent) => {
      await agent.request(methods.agent.initialize, { protocolVersion: PROTOCOL_VERSION });
      await work(agent);
    });
  child.kill("SIGKILL");
  await exited;
}

let sessionId;
let asked;
const question = new Promise((resolve) => {
  asked = resolve;
});

await withAgent(
  () => new Promise(asked),
  async (agent) => {
    ({ sessionId } = await agent.request(methods.agent.session.new, place));
    agent.request(methods.agent.session.prompt, { sessionId, prompt: text("fix the sum") }).catch(() => {});
    await question;
    await agent.request("_midturn/input/submit", { sessionId, prompt: text("check it with 2 and 3") });
  },
);

await withAgent(
  ({ options }) => ({
    outcome: { outcome: "selected", optionId: options.find(({ kind }) => kind === "allow_once").optionId },
  }),
  async (agent) => {
    await agent.request(methods.agent.session.load, { sessionId, ...place });
    const { stopReason } = await agent.request(methods.agent.session.prompt, {
      sessionId,
      prompt: text("/queue resume"),
    });
    console.log(stopReason);
  },
);
