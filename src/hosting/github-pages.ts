import { type Deployment, NOT_FOUND, type Router } from "./host.js";
import { redirect, requestFor } from "./request.js";

/** It has no rules to set. */
export function routerFor({ files }: Deployment): Router {
  const indexIn = (folder: string): string | undefined =>
    files.find(`${folder}index.html`) ?? files.find(`${folder}index.htm`);
  return (url) => {
    const request = requestFor(url);
    const { path } = request;
    const file = path.endsWith("/") ? indexIn(path) : (files.find(path) ?? files.find(`${path}.html`));
    if (file !== undefined) return { kind: "file", file, headers: new Map() };
    return indexIn(`${path}/`) === undefined ? NOT_FOUND : redirect(request, `${path}/`, 301);
  };
}
