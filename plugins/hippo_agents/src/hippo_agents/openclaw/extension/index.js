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

// One process loads this module several times, and a session's hooks go to different copies.
const sessions = (globalThis[Symbol.for("hippo-memory.sessions.1")] ??= new Map());
const unnamed = randomUUID();

function stateOf(id) {
  const state = sessions.get(id) ?? { hints: [], counted: new Set(), captures: Promise.resolve() };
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

/** The system prompt is rebuilt on every turn, so the same block is returned each time. */
async function inject(call) {
  if (!call.autoContext) return;
  const { state } = call;
  const args = ["context", "--auto", ...reading(call)];
  const key = JSON.stringify([call.cwd, args]);
  if (state.block?.key !== key) {
    const { stdout } = await run(args, call.cwd, { seconds: CONTEXT_SECONDS });
    state.block = { key, text: stdout };
  }
  const text = [state.block.text, ...state.hints].filter(Boolean).join("\n\n");
  return text ? { appendSystemContext: text } : undefined;
}

async function capture(call, { toolName, params, error, result }) {
  const { exitCode, aggregated } = result?.details ?? {};
  // A command that exits with an error sets no `error`.
  if (!call.autoLearn || !(error || exitCode)) return;
  const { state } = call;
  const captured = hook("tool-failure", call, {
    tool_name: toolName,
    tool_input: params,
    error,
    exit_code: exitCode,
    output: aggregated,
  });
  state.captures = Promise.allSettled([state.captures, captured]).then(() => {});
  // This hook cannot answer the model, so what hippo knows of the error waits for the next turn.
  const { stdout: hint } = await captured;
  if (hint && !state.hints.includes(hint)) state.hints = [...state.hints, hint].slice(-MAX_HINTS);
}

async function end(call) {
  // After /new the session keeps its id.
  Object.assign(call.state, { block: undefined, hints: [] });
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
    const handlers = { before_prompt_build: inject, after_tool_call: capture, session_end: end };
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
