// Stands in for OpenClaw: loads a plugin, plays the steps on stdin, and prints what each gave.
import children from "node:child_process";
import { readFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { pathToFileURL } from "node:url";

const { entry, workspace, settings, steps, cannotDetach } = JSON.parse(readFileSync(0, "utf8"));
const [results, warnings, detached] = [[], [], []];
const { spawn } = children;
children.spawn = (file, args, options) => {
  if (options.detached) detached.push(args);
  return spawn(cannotDetach ? `${file}-missing` : file, args, options);
};
syncBuiltinESMExports();

// OpenClaw loads a plugin again and again, so each step gets a copy of its own.
async function register() {
  const plugin = (await import(`${pathToFileURL(entry)}?${results.length}`)).default;
  const [hooks, tools] = [{}, {}];
  plugin.register({
    pluginConfig: settings,
    config: {},
    logger: { warn: (message) => warnings.push(message) },
    runtime: { agent: { resolveAgentWorkspaceDir: () => workspace } },
    on: (name, handler) => (hooks[name] = handler),
    registerTool: (factory, { name, optional }) => (tools[name] = { factory, optional }),
  });
  return { hooks, tools };
}

for (const [name, given = {}, sessionId = "s1"] of steps) {
  const { hooks, tools } = await register();
  const ctx = { agentId: "main", sessionId };
  if (name === "run") {
    results.push(children.execFileSync(given[0], given.slice(1), { encoding: "utf8" }));
  } else if (name === "tools") {
    const described = ({ factory, optional }) => ({ ...factory(ctx), optional });
    results.push(Object.values(tools).map(described));
  } else if (name in hooks) {
    results.push((await hooks[name](given, ctx))?.appendSystemContext ?? null);
  } else {
    const call = tools[name].factory({ ...ctx, workspaceDir: workspace }).execute("id", given);
    results.push(await call.then(({ content }) => content[0].text, (error) => `FAILED ${error}`));
  }
}
console.log(JSON.stringify({ results, warnings, detached }));
