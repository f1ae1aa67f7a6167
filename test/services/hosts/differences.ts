import { readFileSync } from "node:fs";
import { join } from "node:path";
import { hostsOf } from "../../../dist/hosting/hosts.js";
import { Site } from "../../../dist/protocol/site.js";
import { SITE } from "../../support/build.js";

function describe({ status, location, body, robots }, path) {
  if (status >= 300 && status < 400)
    return `${status} ${decodeURI(new URL(location, SITE + path).href.replace(/#.*|&$/, ""))}`;
  return status === 200 ? `${/<title>(.*?)</.exec(body)?.[1]} ${robots ?? ""}` : `${status}`;
}

/** The paths for which our model of a host and the host's own code answer differently. */
export async function differences(root, hosting, oracle, paths) {
  const [host] = await hostsOf(join(root, "dist"), new Site(SITE), hosting, { warn() {} });
  const ask = await oracle(root);
  const found = [];
  for (const path of paths) {
    const answer = host.answer(SITE + path);
    const { kind, file, headers } = answer;
    const page = file && { status: 200, body: readFileSync(file, "utf8"), robots: headers.get("x-robots-tag")?.value };
    const ours = describe(page ?? { status: kind, ...answer }, path);
    const theirs = describe(await ask(path), path);
    if (ours !== theirs) found.push({ path, ours, theirs });
  }
  return found;
}
