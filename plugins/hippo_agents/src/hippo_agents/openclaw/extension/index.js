// Passes OpenClaw's events and tool calls to the hippo command, which makes the decisions.
import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";

import { detach, run } from "./cli.js";
import { reading, TOOLS } from "./tools.js";

const DEFAULTS = { budget: 1500, autoContext: true, autoLearn: true, framing: "observe" };
const MEMORIES_BEFORE_SLEEP = 10;
const CONTEXT_SECONDS = 10; // OpenClaw gives up on the hook after 15
const SLEEP_SECONDS = 120;
const MAX_SESSIONS = 500;
const MAX_HINTS = 3;
const FILE_TOOLS = new Set(["read", "edit", "write", "apply_patch", "exec"]);

// One process loads this module several times, and a session's hooks go to different copies.
const sessions = (globalThis[Symbol.for("hippo-memory.sessions.1")] ??= new Map());
const unnamed = randomUUID();

function stateOf(id) {
  const state = sessions.get(id) ?? {
    given: [],
    hints: [],
    counted: new Set(),
    captures: Promise.resolve(),
  };
  sessions.delete(id);
  sessions.set(id, state);
  if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value);
  return state;
}

/** The settings, with the session and folder that one hook or tool call acts on. */
function callOf(api, ctx) {
  const settings = { ...DEFAULTS, ...api.pluginConfig };
  const id = ctx.sessionId ?? ctx.sessionKey ?? unnamed;
  const state = stateOf(id);
  // Only some hooks are told the workspace.
  state.workspace =
    ctx.workspaceDir ??
    state.workspace ??
    api.runtime.agent.resolveAgentWorkspaceDir(api.config, ctx.agentId);
  const root = resolve(state.workspace, (settings.root ?? "").replace(/^~(?=$|[\\/])/, homedir));
  const cwd = basename(root) === ".hippo" ? dirname(root) : root;
  return { ...settings, id, session: `openclaw-${id}`, cwd, state };
}

function hook(event, call, fields = {}) {
  const input = JSON.stringify({ session_id: call.id, cwd: call.cwd, ...fields });
  return run(["hook", event, "--agent", "openclaw"], call.cwd, { input });
}

/** The system prompt is rebuilt on every turn, so all that was given is returned each time. */
async function inject(call, { prompt, currentUserMessage }) {
  if (!call.autoContext) return;
  const { state } = call;
  const args = ["context", "--auto", ...reading(call)];
  const key = JSON.stringify([call.cwd, args]);
  if (state.block?.key !== key) {
    const { stdout } = await run(args, call.cwd, { seconds: CONTEXT_SECONDS });
    state.block = { key, text: stdout };
  }
  const asked = currentUserMessage ?? prompt;
  if (asked) keep(state, await hook("prompt", call, { prompt: asked }));
  const text = [state.block.text, ...state.given, ...state.hints].filter(Boolean).join("\n\n");
  return text ? { appendSystemContext: text } : undefined;
}

/** What follows a compaction starts with much of the block, which the system prompt still has. */
function keep(state, { stdout }) {
  const known = new Set(state.block?.text.split("\n\n"));
  const text = stdout.split("\n\n").filter((part) => !known.has(part)).join("\n\n");
  if (text) state.given.push(text);
}

/** With no prompt, hippo only notes it, and answers with the next one. */
async function compacted(call, { compactedCount }) {
  if (!call.autoContext || compactedCount === 0) return;
  call.state.given = [];
  await hook("prompt", call, { source: "compact" });
}

/** This hook cannot answer the model, so what hippo knows waits for the next turn. */
async function afterCall(call, event) {
  const { toolName, params, error, result } = event;
  // A command that exits with an error sets no `error`.
  if (call.autoLearn && (error || result?.details?.exitCode)) return capture(call, event);
  if (!call.autoContext || !FILE_TOOLS.has(toolName)) return;
  keep(call.state, await hook("file-touch", call, { tool_name: toolName, tool_input: params }));
}

async function capture(call, { toolName, params, error, result }) {
  const { exitCode, aggregated } = result?.details ?? {};
  const { state } = call;
  const captured = hook("tool-failure", call, {
    tool_name: toolName,
    tool_input: params,
    error,
    exit_code: exitCode,
    output: aggregated,
  });
  state.captures = Promise.allSettled([state.captures, captured]).then(() => {});
  const { stdout: hint } = await captured;
  if (hint && !state.hints.includes(hint)) state.hints = [...state.hints, hint].slice(-MAX_HINTS);
}

async function end(call) {
  // After /new the session keeps its id.
  Object.assign(call.state, { block: undefined, given: [], hints: [] });
  await call.state.captures;
  await Promise.all([hook("session-end", call), call.autoSleep && sleepIfBusy(call)]);
}

async function sleepIfBusy({ session, cwd, state }) {
  const { stdout } = await run(["memories", `--session=${session}`, "--json"], cwd);
  const ids = stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line).id);
  const fresh = ids.filter((id) => !state.counted.has(id));
  state.counted = new Set(ids);
  if (fresh.length < MEMORIES_BEFORE_SLEEP) return;
  await detach(["sleep"], cwd).catch(() => run(["sleep"], cwd, { seconds: SLEEP_SECONDS }));
}

function toolFor(api, ctx, { name, description, properties = {}, required = [], command }) {
  return {
    name,
    label: name,
    description,
    parameters: { type: "object", properties, required },
    async execute(_id, given) {
      const call = callOf(api, ctx);
      const { stdout, stderr } = await run(command(given ?? {}, call), call.cwd);
      const text = [stdout, stderr].filter(Boolean).join("\n") || "Nothing to show.";
      return { content: [{ type: "text", text }], details: {} };
    },
  };
}

export default {
  id: "hippo-memory",
  register(api) {
    for (const tool of TOOLS) {
      const options = { name: tool.name, optional: tool.optional ?? false };
      api.registerTool((ctx) => toolFor(api, ctx, tool), options);
    }
    const handlers = {
      before_prompt_build: inject,
      after_tool_call: afterCall,
      after_compaction: compacted,
      session_end: end,
    };
    for (const [name, handle] of Object.entries(handlers)) {
      api.on(name, async (event, ctx) => {
        try {
          return await handle(callOf(api, { sessionId: event.sessionId, ...ctx }), event);
        } catch (error) {
          api.logger.warn(`hippo-memory: ${name}: ${error.message}`);
        }
      });
    }
  },
};
