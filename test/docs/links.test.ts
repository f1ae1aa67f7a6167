import { existsSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { PAGES } from "./pages.js";

const prose = (text) => text.replace(/^```.*?^```/gms, "");
const anchorsOf = (text) =>
  [...prose(text).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link in the docs leads to a file and a heading", () => {
  const broken = PAGES.flatMap(({ path, text }) =>
    [...prose(text).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file === "" ? path : posix.join(posix.dirname(path), file);
      const found = anchor
        ? anchorsOf(PAGES.find((page) => page.path === target)?.text ?? "").includes(anchor)
        : existsSync(target);
      return found ? [] : `${path}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README names every page", () => {
  expect(
    PAGES.slice(1)
      .map(({ path }) => path)
      .filter((path) => !PAGES[0].text.includes(`(${path})`)),
  ).toEqual([]);
});
