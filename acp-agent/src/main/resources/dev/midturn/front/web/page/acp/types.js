// The parts of ACP version 2, and of midturn's extension, that the page reads. See docs/protocol.md.

/**
 * @typedef {{ type: "text", text: string }} Text
 * @typedef {{ type: "image", mimeType: string, data: string }} Image
 * @typedef {{ type: "resource_link", name: string } | { type: "resource", resource: { uri: string } }} Attachment
 * @typedef {Text | Image | Attachment} Block
 */

/**
 * @typedef {{ type: "content", content: Block }} Output
 * @typedef {{ type: "diff", changes: { path?: string }[], patch?: { text: string } }} Diff
 * @typedef {Output | Diff | { type: "session", sessionId: string }} ToolContent
 *
 * @typedef {object} ToolCall
 * @property {string} toolCallId
 * @property {string} [title]
 * @property {string} [name]
 * @property {string} [kind]
 * @property {"pending" | "in_progress" | "paused" | "completed" | "failed" | "cancelled"} [status]
 * @property {ToolContent[]} [content]
 * @property {{ midturn?: { held?: boolean, job?: number } }} [_meta]
 */

/**
 * @typedef {{ content: string, status: "pending" | "in_progress" | "completed" }} PlanEntry
 * @typedef {{ name: string, description: string, input?: { hint: string } }} Command
 * @typedef {{ configId: string, name: string, description?: string, currentValue: string,
 *   options: { value: string, name: string }[] }} Option
 * @typedef {{ used?: number, size?: number, cost?: { amount: number } }} Usage
 * @typedef {"idle" | "running" | "requires_action"} Activity
 * @typedef {{ state: Activity, stopReason?: string, error?: { message: string },
 *   background?: { toolCallId?: string }[] }} State
 * @typedef {{ activity: string, tokens: number, cost?: number }} Progress
 * @typedef {{ sessionId: string, title?: string, state?: State, _meta?: { midturn?: Progress } }} Subagent
 */

/**
 * @typedef {{ sessionUpdate: "user_message", messageId: string, content?: Block[],
 *     _meta?: { midturn?: { inputId?: string } } }
 *   | { sessionUpdate: "agent_message" | "agent_thought", messageId: string, content?: Block[] }
 *   | { sessionUpdate: "agent_message_chunk" | "agent_thought_chunk", messageId: string, content: Block }
 *   | { sessionUpdate: "tool_call_update" } & ToolCall
 *   | { sessionUpdate: "state_update" } & State
 *   | { sessionUpdate: "subagent_update" } & Subagent
 *   | { sessionUpdate: "session_message", messageId: string, senderSessionId?: string, content?: Block[] }
 *   | { sessionUpdate: "usage_update" } & Usage
 *   | { sessionUpdate: "plan_update", plan: { entries?: PlanEntry[] } }
 *   | { sessionUpdate: "notice", severity: string, title: string }
 *   | { sessionUpdate: "compaction_update", compactionId: string, status?: string, error?: string }
 *   | { sessionUpdate: "config_option_update", configOptions: Option[] }
 *   | { sessionUpdate: "available_commands_update", availableCommands: Command[] }
 *   | { sessionUpdate: "session_info_update", title?: string }
 *   | { sessionUpdate: "replay_complete" }} Update
 */

/**
 * @typedef {{ inputId: string, text: string, parked: boolean, revision: number, place: number,
 *   landing?: string }} QueueItem
 * @typedef {{ turnId: string | null, steering: QueueItem[], followUp: QueueItem[] }} Queue
 * @typedef {{ sessionId: string, title: string, subject?: { toolCall?: ToolCall },
 *   options: { optionId: string, name: string, kind: string }[] }} Permission
 */

/**
 * What the agent sends on its own.
 *
 * @typedef {{ method: "session/update", params: { sessionId: string, update: Update } }
 *   | { method: "_midturn/queue_update", params: { sessionId: string } & Queue }
 *   | { method: "_midturn/owner_gone" | "_midturn/rewound", params: { sessionId: string } }
 *   | { method: "session/request_permission", id: string | number, params: Permission }
 *   | { method: "$/cancel_request", params: { requestId: string | number } }} Call
 */

/**
 * @typedef {"idle" | "running" | "waiting"} SessionState
 * @typedef {{ sessionId: string, cwd: string, title?: string, updatedAt: string,
 *   _meta?: { midturn?: { state?: SessionState, cost?: number, excerpt?: string } } }} SessionInfo
 */

/**
 * @typedef {{ turn?: { number: number, count: number, prompt: string },
 *   files: { path: string, lines: string[] }[], problem?: string }} Changes
 * @typedef {{ edited: string[], byCommands: string[] }} RewindPreview
 * @typedef {{ messageId: string, text: string }} RewindPoint
 */

/**
 * The result of each request that the page makes.
 *
 * @typedef {{
 *   "initialize": unknown,
 *   "auth/status": { state: string },
 *   "session/list": { sessions: SessionInfo[], nextCursor?: string },
 *   "session/new": { sessionId: string },
 *   "session/resume": { configOptions?: Option[], availableCommands?: Command[] },
 *   "session/fork": { sessionId: string },
 *   "session/set_title": { title: string },
 *   "session/close": unknown,
 *   "session/prompt": unknown,
 *   "session/set_config_option": { configOptions: Option[] },
 *   "tool_call/cancel": unknown,
 *   "_midturn/input/submit": unknown,
 *   "_midturn/input/edit": unknown,
 *   "_midturn/input/drop": unknown,
 *   "_midturn/session/diff": Changes,
 *   "_midturn/session/export": { text: string },
 *   "_midturn/session/rewind": { prompt: Block[] },
 *   "_midturn/session/rewind_points": { points: RewindPoint[] },
 *   "_midturn/session/rewind_preview": RewindPreview,
 * }} Results
 */

export {};
