import { beforeEach, describe, expect, it } from "vitest";
import { crawl, enterFolder, generated, page, timesAsked } from "../support/crawl.js";
import { serve } from "../support/server.js";
import { trapSite } from "../support/trap-site.js";

beforeEach(() => void enterFolder());

const month = (by) => `/calendar/${new Date(Date.UTC(2026, by)).toISOString().slice(0, 7)}`;
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
/** A word that differs for each number. */
const word = (number) => String(number).replace(/\d/g, (digit) => "abcdefghij"[digit]);

describe("a site with every trap", () => {
  it("gives exactly the pages that should be indexed, and says why the others are out", async () => {
    const server = await serve(trapSite());
    const { paths, reasons, rules, xml } = await crawl(server.origin);

    expect(paths).toEqual(
      [
        ...["/", "/plain", "/caf%C3%A9%20menu", "/item?id=1", "/item?id=2", "/based/page", "/elsewhere/leaf"],
        ...["/nofollow-link", "/nofollow-page", "/behind-noindex", "/other-bot", "/original", "/header-original"],
        ...["/en", "/it", "/new", "/refreshed", "/busy", "/gzip", "/brotli", "/latin", "/gr%C3%B6%C3%9Fe"],
        ...["/private/open", "/folder/", "/shop", "/maze.php/", ...range(-25, 24).map(month)],
      ].sort(),
    );
    const tooManyToName = /^\/(?:folder\/|shop\?|maze\.php\/.|bounce\/)/;
    expect(Object.fromEntries(Object.entries(reasons).filter(([path]) => !tooManyToName.test(path)))).toEqual({
      "/noindex": "noindex",
      "/noindex-follow": "noindex",
      "/noindex-header": "noindex",
      "/copy": "not-canonical",
      "/header-copy": "not-canonical",
      "/old": "redirect",
      "/older": "redirect",
      "/refresh": "redirect",
      "/loop-a": "redirect",
      "/loop-b": "redirect",
      "/gone": "status",
      "/missing": "status",
      "/soft": "soft-404",
      "/broken": "unreachable",
      "/private/secret": "blocked",
      "/not-for-google": "blocked",
      "/guide.pdf": "not-a-page",
      "/photo.jpg": "not-a-page",
      "/feed": "not-a-page",
    });
    expect(rules.map((rule) => rule.replace(/(shop\?|maze\.php\/).*/, "$1"))).toEqual([
      `crawl-trap ${month(25)}`,
      "crawl-trap /maze.php/",
      "crawl-trap /shop?",
      "page-unreachable /broken",
      "redirect-loop /bounce/0",
      "redirect-loop /loop-a",
    ]);
    expect(xml.match(/hreflang="it"/g)).toHaveLength(2);
    for (const path of ["/hidden", "/private/secret", "/guide.pdf", "/photo.jpg"])
      expect(timesAsked(server, path)).toBe(0);
    expect(server.requests.filter(({ url }) => /PHPSESSID|utm_/.test(url))).toEqual([]);
    expect(server.requests.length).toBeLessThan(400);
  });

  it.each([{}, { maxPages: 60 }, { maxDepth: 2 }])(
    "gives the same however replies are timed, with %j",
    async (limit) => {
      const results = [];
      for (const concurrency of [1, 16]) {
        let asked = 0;
        const server = await serve(
          trapSite((answer) => (concurrency === 1 ? answer() : setTimeout(answer, (asked++ * 7) % 23))),
        );
        const options = { site: "https://e.test", state: false, out: `out-${concurrency}` };
        const { xml, reasons, findings } = await crawl(server.origin, { ...options, crawl: { concurrency, ...limit } });
        results.push({ xml, reasons, findings });
      }
      expect(results[1]).toEqual(results[0]);
    },
  );
});

describe("endless links", () => {
  it("gives up a calendar whose months have names, in any language", async () => {
    const names = new Intl.DateTimeFormat("de", { month: "long", timeZone: "UTC" });
    const server = await serve(
      generated(({ pathname, searchParams }) => {
        const date = new Date(Date.UTC(searchParams.get("year") ?? 2026, searchParams.get("month") ?? 0));
        const next = `/termine?year=${date.getUTCFullYear()}&month=${date.getUTCMonth() + 1}`;
        return ["/", "/termine"].includes(pathname) ? page(names.format(date), [next]) : undefined;
      }),
    );
    const { urls, findings } = await crawl(server.origin);
    expect(urls).toBeLessThan(45);
    expect(findings).toMatchObject([
      { rule: "crawl-trap", severity: "warning", message: expect.stringMatching(/endless calendar/) },
    ]);
  });

  it("gives up a calendar of months that link to their days", async () => {
    const day = (time) => `/day/${new Date(time).toISOString().slice(0, 10)}`;
    const server = await serve(
      generated(({ pathname }) => {
        const [, view, date] = pathname.split("/");
        const time = Date.parse(date);
        if (view === "") return page("Home", ["/month/2026-01"]);
        if (Number.isNaN(time)) return undefined;
        if (view === "day") return page(`Nothing on ${date}`, [day(time + 864e5), `/month/${date.slice(0, 7)}`]);
        const next = `/month/${new Date(time + 32 * 864e5).toISOString().slice(0, 7)}`;
        return view === "month" ? page(`Month ${date}`, [next, day(time), day(time + 14 * 864e5)]) : undefined;
      }),
    );
    const { urls, counts } = await crawl(server.origin);
    expect(urls).toBeLessThan(1000);
    expect(Object.keys(counts)).toEqual(["crawl-trap"]);
  });

  it("gives up a counter that never ends", async () => {
    const server = await serve(
      generated(({ pathname, searchParams }) => {
        const number = Number(searchParams.get("page"));
        return pathname === "/" ? page(`No results on page ${number}`, [`/?page=${number + 1}`]) : undefined;
      }),
    );
    const { urls, findings } = await crawl(server.origin);
    expect(urls).toBeLessThan(1100);
    expect(findings).toMatchObject([{ rule: "crawl-trap", message: expect.stringMatching(/endless series/) }]);
  });

  it("gives up a link that wraps the page's address in itself", async () => {
    const server = await serve(
      generated(({ pathname, search }) =>
        ["/", "/login"].includes(pathname)
          ? page("Log in", [`/login?next=${encodeURIComponent(pathname + search)}`])
          : undefined,
      ),
    );
    const { urls, counts } = await crawl(server.origin);
    expect(urls).toBeLessThan(6);
    expect(counts).toEqual({ "crawl-trap": 1 });
  });

  it("goes no further into a trap with each build", async () => {
    const server = await serve(trapSite());
    const first = await crawl(server.origin);
    expect((await crawl(server.origin)).xml).toBe(first.xml);
  });

  it("follows a series as far as --max-depth says", async () => {
    const server = await serve(trapSite());
    const { paths } = await crawl(server.origin, { crawl: { maxDepth: 41 }, exclude: ["shop", "broken"] });
    expect(paths.filter((path) => path.startsWith("/calendar/"))).toEqual(range(-40, 40).map(month));
  });
});

describe("long but real series", () => {
  it("follows a monthly archive that leads to posts", async () => {
    const server = await serve(
      generated(({ pathname }) => {
        const index = range(0, 80).findIndex((by) => month(by) === pathname);
        if (pathname === "/") return page("Home", [month(0)]);
        if (index >= 0) return page("Archive", [month(Math.min(index + 1, 80)), `${pathname}/${word(index)}`]);
        return pathname.startsWith("/calendar/") ? page("A post") : undefined;
      }),
    );
    expect(await crawl(server.origin)).toMatchObject({ urls: 1 + 81 * 2, findings: [] });
  });

  it("follows dated pages that link only to the next, as long as they say something new", async () => {
    const server = await serve(
      generated(({ pathname }) => {
        const index = pathname === "/" ? -1 : range(0, 80).findIndex((by) => month(by) === pathname);
        return pathname === "/" || index >= 0
          ? page(`Diary ${word(index)}`, [month(Math.min(index + 1, 80))])
          : undefined;
      }),
    );
    expect(await crawl(server.origin)).toMatchObject({ urls: 82, findings: [] });
  });

  it("takes ids in several languages, all behind one script, for pages and not for filters", async () => {
    const address = (id, lang) => `/index.php?view=article&id=${id}&lang=${lang}`;
    const server = await serve(
      generated(({ pathname, searchParams }) => {
        const id = Number(searchParams.get("id"));
        const links = ["en", "de", "fr", "it", "es", "pl"].map((lang) => address(Math.min(id + 1, 70), lang));
        return ["/", "/index.php"].includes(pathname) ? page(`Article ${id}`, links) : undefined;
      }),
    );
    expect(await crawl(server.origin)).toMatchObject({ urls: 1 + 70 * 6, findings: [] });
  });
});
