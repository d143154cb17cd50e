// Runs the hippo installation that hippo.json names. No shell is involved.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";

const RECORD_VERSION = 1;
const MAX_OUTPUT_BYTES = 64 << 20;

async function program() {
  const record = JSON.parse(await readFile(new URL("./hippo.json", import.meta.url), "utf8"));
  if (record.version > RECORD_VERSION) throw new Error("hippo was upgraded; restart OpenClaw");
  return record.program;
}

/** Resolves to what hippo printed, or rejects with the cause of its failure. */
export async function run(args, cwd, { input = "", seconds = 30 } = {}) {
  const [file, ...first] = await program();
  const options = { cwd, timeout: seconds * 1000, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
  return new Promise((resolve, reject) => {
    const child = execFile(file, [...first, ...args], options, (error, stdout, stderr) => {
      if (!error) return resolve({ stdout: stdout.trim(), stderr: stderr.trim() });
      if (error.killed) return reject(new Error(`hippo ${args[0]} took over ${seconds} s`));
      const advice = "check the setting root, or run `hippo hooks install --agent openclaw`";
      const cause = error.code ?? error.signal;
      reject(new Error(stderr.trim() || `cannot run ${file} in ${cwd} (${cause}); ${advice}`));
    });
    // hippo may leave without reading; its exit code tells the rest.
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** Resolves once hippo has started in a process that outlives OpenClaw. */
export async function detach(args, cwd) {
  const [file, ...first] = await program();
  const options = { cwd, detached: true, stdio: "ignore", windowsHide: true };
  const child = spawn(file, [...first, ...args], options);
  await once(child, "spawn");
  child.unref();
}
