// The official SDK's WebSocket client, given a server's address and token file. It steers its turn
// at the first words of the response, and prints what it hears.
import { readFileSync } from "node:fs";
import * as acp from "@agentclientprotocol/sdk";
import { createWebSocketStream } from "@agentclientprotocol/sdk/experimental/ws-client";
import { WebSocket } from "ws";

const [address, tokenFile] = process.argv.slice(2);
const headers = { Authorization: `Bearer ${readFileSync(tokenFile, "utf8").trim()}` };
const firstWords = {};
firstWords.heard = new Promise((resolve) => (firstWords.hear = resolve));

await acp
  .client({ name: "websocket-test" })
  .onNotification("session/update", ({ params }) => {
    if (params.update.sessionUpdate === "agent_message_chunk") {
      console.log(params.update.content.text);
      firstWords.hear();
    }
  })
  .connectWith(createWebSocketStream(address, { WebSocket, headers }), async (server) => {
    await server.request("initialize", { protocolVersion: 1 });
    const session = await server.request("session/new", { cwd: "/a/folder/of/the/laptop", mcpServers: [] });
    const send = (method, text) => server.request(method, { sessionId: session.sessionId, prompt: [{ type: "text", text }] });
    const turn = send("session/prompt", "start");
    await firstWords.heard;
    console.log((await send("_session/steering", "go left")).outcome);
    console.log((await turn).stopReason);
  });
