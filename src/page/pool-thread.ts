import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { openInspector } from "./inspect.js";
import type { ThreadMessage } from "./pool.js";

if (parentPort) {
  const port = parentPort;
  const send = (message: ThreadMessage): void => port.postMessage(message);
  const inspector = await openInspector(workerData);
  const inputs = on(port, "message");
  send("ready");
  for await (const [input] of inputs) send(await inspector.inspect(input));
}
