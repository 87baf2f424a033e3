// Checks an agent's frames against the SDK's schema of the version that the argument names, v1 or
// v2. Each line of stdin is {"fromAgent": boolean, "frame": object}; each fault is a line of stdout.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import Ajv from "ajv/dist/2020.js";

const schema = createRequire(import.meta.url)(`@agentclientprotocol/sdk/schema/${process.argv[2]}/schema.json`);
const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(schema, "acp");
const asked = new Map();

// The schema's root takes any method for an extension, so it would accept almost anything.
function definition(method, kind) {
  const names = Object.keys(schema.$defs);
  return names.find((name) => schema.$defs[name]["x-method"] === method && name.endsWith(kind));
}

function fault(frame) {
  if (frame.error) return against("Error", frame.error);
  const method = frame.method ?? asked.get(frame.id);
  if (method?.startsWith("_")) return undefined;
  const kind = !frame.method ? "Response" : "id" in frame ? "Request" : "Notification";
  const name = definition(method, kind);
  return name ? against(name, frame.params ?? frame.result) : `no ${kind} is defined for ${method}`;
}

function against(name, value) {
  return ajv.validate(`acp#/$defs/${name}`, value) ? undefined : `not a ${name}`;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { fromAgent, frame } = JSON.parse(line);
  if (!fromAgent) {
    if (frame.method) asked.set(frame.id, frame.method);
    continue;
  }
  const found = fault(frame);
  if (found) {
    console.log(`${found}: ${JSON.stringify(frame)}`);
    process.exitCode = 1;
  }
}
