// An MCP server of the official SDK that speaks only the 2026-07-28 revision.
// With the argument "http" it listens on loopback and prints its port; otherwise it uses stdio.
import { createServer } from "node:http";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });
let started = 0;
let cancelled = 0;

function build() {
  const server = new McpServer({ name: "new", version: "1" }, { instructions: "Echo twice." });
  const region = z.string().meta({ "x-mcp-header": "Region" });
  server.registerTool("echo", { inputSchema: z.object({ region }) }, (args) => text(args.region));
  server.registerTool("counts", {}, () => text(`${started} started, ${cancelled} cancelled`));
  server.registerTool("hang", {}, (context) => {
    started++;
    context.mcpReq.signal.addEventListener("abort", () => cancelled++);
    return new Promise(() => {});
  });
  server.registerTool("rounds", {}, (context) =>
    context.mcpReq.requestState()
      ? text(context.mcpReq.requestState())
      : { resultType: "input_required", requestState: "second round" },
  );
  return server;
}

if (process.argv[2] === "http") {
  const http = createServer(toNodeHandler(createMcpHandler(build, { legacy: "reject" })));
  http.listen(0, "127.0.0.1", () => console.log(http.address().port));
} else {
  serveStdio(build, { legacy: "reject" });
}
