import { describe, expect, test } from "vitest";
import { html, textOf } from "../support/folder.js";
import { buildFiles, H, jsonLd, robots } from "./site.js";

async function entryOf(parts, options) {
  const { entries, findings } = await buildFiles({ "p/index.html": html(parts) }, options);
  return { ...entries["/p/"], findings };
}

const property = (name, content) => `<meta property="${name}" content="${content}">`;

describe("--images", () => {
  const imagesOf = async (body, head) =>
    ((await entryOf({ body, head }, { images: true })).images ?? []).map(({ loc }) => loc.replace(H, ""));

  test.each([
    ['<img src="a b.png"><img src="a%20b.png#x">', ["/p/a%20b.png"]],
    ['<img src="//cdn.test/i.png?w=1&amp;h=2&copy=3">', ["https://cdn.test/i.png?w=1&h=2&copy=3"]],
    ['<img src="/s.jpg" srcset="/w_800,q_5/l.jpg 800w,/m.jpg 400w">', ["/s.jpg", "/w_800,q_5/l.jpg"]],
    ['<img srcset="/a.jpg, /b.jpg 1.5x">', ["/b.jpg"]],
    ['<picture><source srcset="/a.webp"><img src="/a.jpg"></picture>', ["/a.jpg", "/a.webp"]],
    ['<img src="/wait.gif" data-src="/a.jpg"><noscript><img src="/a.jpg"></noscript>', ["/a.jpg"]],
    ['<img src="/wide.png" width="100%" height="300">', ["/wide.png"]],
  ])("lists %s", async (body, images) => expect(await imagesOf(body)).toEqual(images));

  test.each([
    '<img src="data:image/png;base64,AAAA"><img src=""><img>',
    '<img src="/t.gif" width="1" height="1"><img src="/u.gif" style="display:none"><img src="/v.gif" hidden>',
    '<img src="https://www.facebook.com/tr?id=1">',
    '<picture><source srcset="/icon.webp"><img src="/icon.png" width="16" height="16"></picture>',
    '<header><img src="/logo.png"></header><nav><img src="/menu.png"></nav>',
    '<img src="/outside.png"><main>Text</main>',
    '<template><img src="/a.png"></template>',
  ])("leaves out %s", async (body) => expect(await imagesOf(body)).toEqual([]));

  test("honours noimageindex", async () => {
    expect(await imagesOf('<img src="/a.png">', robots("noimageindex"))).toEqual([]);
  });

  test("stops at 1,000, and says so", async () => {
    const body = Array.from({ length: 1001 }, (_, index) => `<img src="/${index}.png">`).join("");
    const { images, findings } = await entryOf({ body }, { images: true });
    expect(images).toHaveLength(1000);
    expect(findings).toMatchObject([{ rule: "image-limit" }]);
  });

  test("leaves out what most pages share, where no markup sets the layout apart", async () => {
    const page = (index) => [`${index}.html`, html({ body: `<img src="/logo.png"><img src="/${index}.png">` })];
    const files = Object.fromEntries(Array.from({ length: 20 }, (_, index) => page(index)));
    const { entries, notes } = await buildFiles(files, { images: true });
    expect(entries["/7.html"].images).toEqual([{ loc: `${H}/7.png` }]);
    expect(notes.join()).toContain(`${H}/logo.png`);
    expect((await buildFiles(files, { images: true, content: "body" })).entries["/7.html"].images).toHaveLength(2);
  });
});

describe("--videos", () => {
  const videosOf = (parts) => entryOf(parts, { videos: true });
  const object = {
    "@type": "VideoObject",
    name: "Fish &amp; chips",
    description: "How",
    thumbnailUrl: ["t.jpg"],
    contentUrl: "/v.mp4",
  };
  const video = { title: "Fish & chips", description: "How", thumbnailLoc: `${H}/p/t.jpg`, contentLoc: `${H}/v.mp4` };

  test("reads a VideoObject inside a graph", async () => {
    const rich = {
      ...object,
      thumbnailUrl: undefined,
      thumbnail: { "@id": "#image" },
      embedUrl: "https://player.test/1",
      uploadDate: "2024-03-01T08:30Z",
      isFamilyFriendly: "False",
      interactionStatistic: { interactionType: { "@type": "WatchAction" }, userInteractionCount: "12" },
    };
    const graph = [
      { "@type": "Article", video: rich },
      { "@type": "ImageObject", "@id": "#image", url: "t.jpg" },
    ];
    expect((await videosOf({ head: jsonLd({ "@graph": graph }) })).videos).toEqual([
      {
        ...video,
        playerLoc: "https://player.test/1",
        publicationDate: "2024-03-01T08:30:00Z",
        familyFriendly: false,
        viewCount: 12,
      },
    ]);
  });

  test.each([
    ["PT1H2M3S", 3723],
    ["P0Y0M0DT0H1M30.4S", 90],
    [75, 75],
    ["P1D", undefined],
    ["long", undefined],
  ])("reads the duration %s as %s", async (duration, seconds) => {
    const { videos, findings } = await videosOf({ head: jsonLd({ ...object, duration }) });
    expect(videos).toEqual([{ ...video, duration: seconds }]);
    expect(findings).toHaveLength(seconds ? 0 : 1);
  });

  test("reads Open Graph, where a page is a player", async () => {
    const tags = {
      video: "https://player.test/1",
      "video:type": "text/html",
      title: "T",
      description: "D",
      image: "/t.jpg",
    };
    const head = Object.entries(tags).map(([name, value]) => property(`og:${name}`, value));
    expect((await videosOf({ head: head.join("") })).videos).toEqual([
      { playerLoc: "https://player.test/1", title: "T", description: "D", thumbnailLoc: `${H}/t.jpg` },
    ]);
  });

  test("reads a video element, but not a moving background", async () => {
    const body = `<video autoplay muted loop src="/waves.mp4"></video>
      <h1>Fish &amp; chips</h1><video poster="t.jpg"><source src="/v.mp4"><source src="/v.webm"></video>`;
    const head = '<meta name="description" content="How">';
    expect(await videosOf({ head, body })).toMatchObject({ videos: [video], findings: [] });
  });

  test("lists a video once, however often the page names it", async () => {
    const head = jsonLd({ ...object, thumbnailUrl: undefined }) + property("og:video", `${H}/v.mp4`);
    const body = '<video poster="t.jpg"><source src="/v.webm"><source src="/v.mp4"></video>';
    expect(await videosOf({ head, body })).toMatchObject({ videos: [video], findings: [] });
  });

  test("skips a video that lacks a required field, and names it", async () => {
    const { videos, findings } = await videosOf({ head: jsonLd({ ...object, thumbnailUrl: "" }) });
    expect(videos).toBeUndefined();
    expect(findings).toMatchObject([
      {
        rule: "video-invalid",
        message: expect.stringContaining("no thumbnail"),
        hint: 'Add "thumbnailUrl" to its VideoObject.',
      },
    ]);
  });
});

test("--news takes fresh articles from JSON-LD and Open Graph", async () => {
  const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
  const article = (headline, hours) =>
    jsonLd({ "@type": "ReportageNewsArticle", headline, datePublished: hoursAgo(hours) });
  const { out, files, urls } = await buildFiles(
    {
      "a.html": html({ head: article("Fresh 😀", 1) }),
      "b.html": html({
        head: property("article:published_time", hoursAgo(2)),
        title: "Tagged | Daily",
        body: "<h1>Tagged</h1>",
      }),
      "old.html": html({ head: article("Old", 49) }),
      "shy.html": html({ head: article("Shy", 1) + robots("noindex", "googlebot-news") }),
    },
    { news: "Daily" },
  );
  const xml = files.map(({ path }) => textOf(out, path)).join();
  expect([...xml.matchAll(/<news:title>(.*?)</g)].map((match) => match[1])).toEqual(["Fresh 😀", "Tagged"]);
  expect(urls).toBe(4);
});
