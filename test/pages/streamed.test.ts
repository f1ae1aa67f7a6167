import { expect, test } from "vitest";
import { project } from "../support/build.js";
import { folder, html } from "../support/folder.js";

const pending = (id, fallback = "<p>Loading…</p>") => `<!--$?--><template id="B:${id}"></template>${fallback}<!--/$-->`;
const part = (id, content) => `<div hidden id="S:${id}">${content}</div><script>$RC("B:${id}","S:${id}")</script>`;
const page = (main, late = "") => html({ body: `<main>${main}</main><footer>Footer</footer>${late}` });

const HEADING = '<h1>Bowl</h1><img src="/bowl.jpg" alt="A bowl">';
const table = (rows) => `<table><tbody>${rows}</tbody></table>`;
const row = (price) => `<tr><td>${price} EUR</td></tr>`;
const whole = (price) => `<div>${HEADING}</div>${table(row(price))}`;

test.each([
  ["one part", (price) => page(pending(0), part(0, whole(price)))],
  ["a part within a part", (price) => page(pending(0), part(0, HEADING + pending("a")) + part("a", table(row(price))))],
  [
    "a fallback with a boundary of its own",
    (price) => page(pending(0, `${pending(1)}<p>Wait</p>`), part(0, whole(price))),
  ],
  [
    "a segment that is sent before its boundary is complete",
    (price) =>
      page(
        pending(0),
        `<div hidden id="S:0">${HEADING}<template id="P:1"></template></div><div hidden id="S:1">${table(row(price))}</div>` +
          '<script>$RS("S:1","P:1");$RR("B:0","S:0",[["/a.css","next"]])</script>',
      ),
  ],
  [
    "the rows of a table",
    (price) =>
      page(
        HEADING + table(pending(0, row(0))),
        `<table hidden><tbody id="S:0">${row(price)}</tbody></table><script>$RC("B:0","S:0")</script>`,
      ),
  ],
])("a page that React streams with %s is read as the browser shows it", async (_, streamed) => {
  const site = project({ images: true });
  const changesTo = async (text) => (await site.build([folder({ "index.html": text })])).changes.changed;
  await changesTo(streamed(20));
  expect(site.entryOf("/")).toContain("/bowl.jpg");
  expect([await changesTo(streamed(25)), await changesTo(page(whole(25)))]).toEqual([1, 0]);
});

test("a part that never arrives leaves its fallback, and one that is cut short ends with the page", async () => {
  const site = project({ images: true });
  const cut = `<script>$RC("B:1","S:1")</script><div hidden id="S:1"><div>${HEADING}`;
  await site.build([folder({ "index.html": page(pending(0, '<img src="/wait.png">') + pending(1), cut) })]);
  expect(site.entryOf("/")).toMatch(/wait\.png.*bowl\.jpg/);
});
