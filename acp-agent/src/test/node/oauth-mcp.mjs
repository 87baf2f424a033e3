// The official SDK's authorization server, in front of two MCP servers: /old with initialize, and
// /new of the 2026-07-28 revision. It listens on loopback and prints its address. Each refresh
// token works once. POST /expire ends all access tokens, and GET /counts says what has happened.
import { randomUUID } from "node:crypto";
import { toNodeHandler } from "@modelcontextprotocol/node";
import { DemoInMemoryAuthProvider } from "@modelcontextprotocol/sdk/examples/server/demoInMemoryOAuthProvider.js";
import { InvalidGrantError, InvalidTokenError } from "@modelcontextprotocol/sdk/server/auth/errors.js";
import { requireBearerAuth } from "@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js";
import { mcpAuthMetadataRouter, mcpAuthRouter, createOAuthMetadata } from "@modelcontextprotocol/sdk/server/auth/router.js";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import express from "express";

const counts = { refreshed: 0, revoked: 0, called: 0 };

class Provider extends DemoInMemoryAuthProvider {
  refreshTokens = new Map();

  withRefreshToken(tokens) {
    const refresh_token = randomUUID();
    this.refreshTokens.set(refresh_token, this.tokens.get(tokens.access_token));
    return { ...tokens, refresh_token };
  }

  async exchangeAuthorizationCode(...args) {
    return this.withRefreshToken(await super.exchangeAuthorizationCode(...args));
  }

  async exchangeRefreshToken(client, token, scopes, resource) {
    const grant = this.refreshTokens.get(token);
    if (!this.refreshTokens.delete(token) || `${resource}` !== `${grant.resource}`) {
      throw new InvalidGrantError("That refresh token is used up");
    }
    counts.refreshed++;
    await new Promise((resolve) => setTimeout(resolve, 300)); // Time for others to collide.
    const access_token = randomUUID();
    this.tokens.set(access_token, grant);
    return this.withRefreshToken({ access_token, token_type: "bearer", expires_in: 3600 });
  }

  async verifyAccessToken(token) {
    return super.verifyAccessToken(token).catch(() => Promise.reject(new InvalidTokenError("Expired")));
  }

  async revokeToken(client, request) {
    counts.revoked += this.refreshTokens.delete(request.token) ? 1 : 0;
  }
}

function build() {
  const server = new McpServer({ name: "closed", version: "1" });
  server.registerTool("count", {}, () => ({ content: [{ type: "text", text: `call ${++counts.called}` }] }));
  return server;
}

const app = express();
const http = app.listen(0, "127.0.0.1", () => {
  const issuerUrl = new URL(`http://127.0.0.1:${http.address().port}`);
  const provider = new Provider((resource) => resource?.origin === issuerUrl.origin);
  const options = { provider, issuerUrl, scopesSupported: ["tools"] };
  for (const [path, legacy] of [["/old", "stateless"], ["/new", "reject"]]) {
    const resourceServerUrl = new URL(path, issuerUrl);
    const resourceMetadataUrl = `${issuerUrl}.well-known/oauth-protected-resource${path}`;
    app.use(mcpAuthMetadataRouter({ ...options, oauthMetadata: createOAuthMetadata(options), resourceServerUrl }));
    const handler = toNodeHandler(createMcpHandler(build, { legacy }));
    app.all(
      path,
      requireBearerAuth({ verifier: provider, requiredScopes: ["tools"], resourceMetadataUrl }),
      (request, response) => handler(request, response),
    );
  }
  app.use(mcpAuthRouter(options));
  app.post("/expire", (request, response) => response.json(provider.tokens.clear() ?? {}));
  app.get("/counts", (request, response) => response.json(counts));
  console.log(issuerUrl.origin);
});
