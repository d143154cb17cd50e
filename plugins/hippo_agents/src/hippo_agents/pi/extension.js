// Written by hippo. `hippo setup` replaces this file, and `hippo setup --undo` removes it.
const COMMANDS = {};

// It passes Pi's events to the hippo command, which makes the decisions. No shell is involved.
import { execFile } from "node:child_process";

const OPTIONS = { timeout: 10_000, killSignal: "SIGKILL", windowsHide: true };
const FILE_TOOLS = new Set(["read", "edit", "write", "bash"]);

/** Resolves to what hippo has to say, which is nothing if it cannot run. */
function hook(event, { cwd, sessionManager }, fields = {}) {
  if (!COMMANDS[event]) return "";
  const [file, ...args] = COMMANDS[event];
  const input = JSON.stringify({
    session_id: sessionManager.getSessionId(),
    transcript_path: sessionManager.getSessionFile(),
    cwd,
    ...fields,
  });
  return new Promise((resolve) => {
    const child = execFile(file, args, OPTIONS, (error, text) => resolve(error ? "" : text.trim()));
    // hippo may leave without reading.
    child.stdin?.on("error", () => {}).end(input);
  });
}

async function afterCall({ toolName, toolCallId, input, content, isError }, ctx) {
  if (!isError && !FILE_TOOLS.has(toolName)) return;
  const text = await hook(isError ? "tool-failure" : "file-touch", ctx, {
    tool_name: toolName,
    tool_use_id: toolCallId,
    tool_input: input?.path?.[0] === "@" ? { ...input, path: input.path.slice(1) } : input,
    error: isError ? content.map((block) => block.text ?? "").join("\n") : undefined,
  });
  if (text) return { content: [...content, { type: "text", text }] };
}

export default function (pi) {
  let hasStarted = false;
  let typed;

  /** The start waits for a prompt, so that a session that is only looked at stays as it was. */
  async function beforePrompt(_event, ctx) {
    const texts = [];
    if (!hasStarted) {
      hasStarted = true;
      const isKept = ctx.sessionManager.getBranch().some((entry) => entry.customType === "hippo");
      texts.push(await hook("session-start", ctx, { source: isKept ? "resume" : "startup" }));
    }
    if (typed) texts.push(await hook("prompt", ctx, { prompt: typed }));
    const content = texts.filter(Boolean).join("\n\n");
    if (content) return { message: { customType: "hippo", content, display: false } };
  }

  // Only `beforePrompt` and `afterCall` return anything: Pi acts on what a handler returns.
  const handlers = {
    session_start: () => void (hasStarted = false),
    // Another branch may begin before what hippo gave.
    session_tree: () => void (hasStarted = false),
    // Here a prompt is as it was typed, and it is known whether an extension wrote it.
    input: ({ text, source }) => void (typed = source === "extension" ? undefined : text),
    before_agent_start: beforePrompt,
    tool_result: afterCall,
    // With no prompt, hippo only notes the compaction, and answers with the next one.
    session_compact: async (_event, ctx) => void (await hook("prompt", ctx, { source: "compact" })),
    session_shutdown: async (_event, ctx) => void (await hook("session-end", ctx)),
  };
  for (const [name, handle] of Object.entries(handlers)) {
    pi.on(name, async (event, ctx) => {
      try {
        return await handle(event, ctx);
      } catch {
        // Pi's work goes on without hippo. `hippo doctor` runs the commands and names the cause.
      }
    });
  }
}
