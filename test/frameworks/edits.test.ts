import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectEditsToMoveTheirDates } from "../support/edit-suite.js";
import { folder, writeFiles } from "../support/folder.js";
import { project, SITE } from "./project.js";

// Each theme keeps its footer, related posts, counters and comments inside <main>, under names that mean nothing.

test("on Next, whose pages are streamed or not as the data is slow or quick", async () => {
  const next = await project(
    "next",
    { build: "next build", start: "next start" },
    {
      "next.config.mjs": "export default { experimental: { cpus: 1 }, trailingSlash: true };",
      "app/data.js": `import { readFileSync } from "node:fs";
        export const read = () => JSON.parse(readFileSync(process.cwd() + "/data.json", "utf8"));
        export async function fetched() {
          const site = read();
          if (site.deploy % 2) await new Promise((resolve) => setTimeout(resolve, 100));
          return site;
        }`,
      "app/layout.js": `import { read } from "./data";
        export const dynamic = "force-dynamic";
        export const metadata = { title: "Pots" };
        export default function Layout({ children }) {
          const { theme, footer } = read();
          return <html lang="en"><body><main className={theme}>{children}<div className={theme + "-f"}>{footer}</div></main></body></html>;
        }`,
      "app/loading.js": "export default () => <p>Loading…</p>;",
      "app/page.js": `import Link from "next/link"; import { fetched } from "./data";
        export default async function Home() {
          const { posts, products } = await fetched();
          return <><h1>Pots</h1>
            <ul>{posts.map((post) => <li key={post.slug}><Link href={"/posts/" + post.slug}>{post.title}</Link></li>)}</ul>
            <ul>{products.map((item) => <li key={item.slug}><Link href={"/shop/" + item.slug}>{item.title}</Link></li>)}</ul></>;
        }`,
      "app/posts/[slug]/page.js": `import Link from "next/link"; import { Suspense } from "react"; import { fetched } from "../../data";
        async function More({ slug }) {
          const { posts, theme } = await fetched();
          return posts.filter((post) => post.slug !== slug).slice(-2).map((post) =>
            <div key={post.slug} className={theme + "-m"}><h3><Link href={"/posts/" + post.slug}>{post.title}</Link></h3><p>{post.summary}</p></div>);
        }
        export default async function Post({ params }) {
          const [{ slug }, { posts, theme, deploy }] = await Promise.all([params, fetched()]);
          const index = posts.findIndex((post) => post.slug === slug);
          const { title, summary, text, comments } = posts[index];
          return <>
            <article className={theme + "-p"}><h1>{title}</h1>
              <div className={theme + "-b"}>{deploy + index} days ago · {deploy * index} views</div>
              <p>{summary}</p><p>{text}</p>
              <Suspense fallback={<p>Finding more…</p>}><More slug={slug} /></Suspense>
            </article>
            <section className={theme + "-c"}>{comments.map((words) => <p key={words}>{words}</p>)}</section></>;
        }`,
      "app/shop/[slug]/page.js": `import Link from "next/link"; import { fetched } from "../../data";
        export default async function Product({ params }) {
          const [{ slug }, { products, theme }] = await Promise.all([params, fetched()]);
          const { title, price } = products.find((item) => item.slug === slug);
          return <><h1>{title}</h1><p>This {slug} is thrown by hand.</p><div className={theme + "-e"}>{price}</div>
            <ul className={theme + "-o"}>{products.filter((item) => item.slug !== slug).map((item) =>
              <li key={item.slug}><Link href={"/shop/" + item.slug}>{item.title}</Link> {item.price}</li>)}</ul></>;
        }`,
      "data.json": "{}",
    },
  );
  await next.run("npm run build");
  const origin = await next.start("npm start");
  let streamed = 0;
  await expectEditsToMoveTheirDates(async (data) => {
    next.write({ "data.json": JSON.stringify(data) });
    streamed += Number((await (await fetch(`${origin}/posts/ash/`)).text()).includes('<div hidden id="S:'));
    return origin;
  });
  expect(streamed).toBeGreaterThan(0);
});

test("on Astro", async () => {
  const pathsOf = (list) => `import site from "../../data.json";
    import Layout from "../../Layout.astro";
    export const getStaticPaths = () => site.${list}.map((item, index) => ({ params: { slug: item.slug }, props: { item, index } }));
    const { item, index } = Astro.props;`;
  const astro = await project(
    "astro",
    { build: "astro build" },
    {
      "astro.config.mjs": `export default { site: "${SITE}" };`,
      "src/Layout.astro": `---\nimport site from "./data.json";\n---
        <html lang="de"><head><title>{Astro.props.title} | Pots</title></head><body><main class={site.theme}>
          <div class={site.theme + "-w"}><slot /></div>
          <div class={site.theme + "-r"}><h2>Neu</h2>{site.posts.slice(-3).map((post) => <p><a href={"/posts/" + post.slug + "/"}>{post.title}</a></p>)}</div>
          <div class={site.theme + "-f"}>{site.footer}, Stand {site.deploy}</div>
        </main></body></html><style>main { color: teal }</style>`,
      "src/pages/index.astro": `---\nimport site from "../data.json";\nimport Layout from "../Layout.astro";\n---
        <Layout title="Start"><h1>Pots</h1>
          {site.posts.map((post) => <article><h2><a href={"/posts/" + post.slug + "/"}>{post.title}</a></h2><p>{post.summary}</p></article>)}
          <ul>{site.products.map((item) => <li><a href={"/shop/" + item.slug + "/"}>{item.title}</a></li>)}</ul></Layout>`,
      "src/pages/posts/[slug].astro": `---\n${pathsOf("posts")}\nconst newer = site.posts[index + 1];\n---
        <Layout title={item.title}><h1>{item.title}</h1>
          <p>{new Intl.RelativeTimeFormat("de", { numeric: "auto" }).format(-site.deploy - index, "day")}</p>
          <p>{item.summary}</p><p>{item.text}</p>
          {newer && <p>Weiter: <a href={"/posts/" + newer.slug + "/"}>{newer.title}</a></p>}
          <div class={site.theme + "-c"}>
            {item.comments.map((words) => <div><time>1. Mai</time><p>{words}</p></div>)}
            <form><textarea></textarea><button>Senden</button></form>
          </div></Layout>`,
      "src/pages/shop/[slug].astro": `---\n${pathsOf("products")}\n---
        <Layout title={item.title}><h1>{item.title}</h1><p>Von Hand gedreht.</p><p class={site.theme + "-e"}>{item.price}</p></Layout>`,
    },
  );
  await expectEditsToMoveTheirDates(async (data) => {
    astro.write({ "src/data.json": JSON.stringify(data) });
    await astro.run("npm run build");
    return join(astro.cwd, "dist");
  });
});

test("on Hugo", async () => {
  const cwd = folder({
    "layouts/_default/baseof.html": `<!doctype html><html lang="en"><head><title>{{ .Title }} · Pots</title>
      {{ template "_internal/opengraph.html" . }}{{ template "_internal/schema.html" . }}</head>
      <body><main class="{{ site.Params.theme }}">{{ block "main" . }}{{ end }}
        <div class="{{ site.Params.theme }}-t">{{ len site.RegularPages }} pages, built at {{ now.Format "15:04:05.000" }}</div>
        <div class="{{ site.Params.theme }}-f">{{ site.Params.footer }}</div></main></body></html>`,
    "layouts/index.html": `{{ define "main" }}<h1>Pots</h1>
      {{ range site.RegularPages }}<article><a href="{{ .RelPermalink }}">{{ .Title }}</a></article>{{ end }}{{ end }}`,
    "layouts/posts/single.html": `{{ define "main" }}<article class="{{ site.Params.theme }}-p"><h1>{{ .Title }}</h1>{{ .Content }}
      <ul>{{ range first 3 (site.RegularPages.Related .) }}<li><a href="{{ .RelPermalink }}">{{ .Title }}</a> {{ .Date.Format "2 Jan" }}{{ end }}</ul>
      <div class="{{ site.Params.theme }}-n">{{ with .NextInSection }}<a href="{{ .RelPermalink }}">{{ .Title }} →</a>{{ end }}</div></article>
      {{ range .Params.replies }}<div class="{{ site.Params.theme }}-c">{{ . }}</div>{{ end }}{{ end }}`,
    "layouts/shop/single.html": `{{ define "main" }}<h1>{{ .Title }}</h1>{{ .Content }}<b>{{ .Params.price }}</b>{{ end }}`,
  });
  const file = (frontMatter, text) => `${JSON.stringify(frontMatter)}\n\n${text}\n`;
  await expectEditsToMoveTheirDates(({ posts, products, theme, footer }) => {
    const related = { includeNewer: true, threshold: 10, indices: [{ name: "keywords", weight: 100 }] };
    const disableKinds = ["taxonomy", "term", "section", "sitemap"];
    writeFiles(cwd, {
      "hugo.json": JSON.stringify({ baseURL: SITE, disableKinds, related, params: { theme, footer } }),
    });
    for (const { slug, title, date, summary, text, comments } of posts) {
      const frontMatter = { title, date, keywords: ["glaze"], replies: comments };
      writeFiles(cwd, { [`content/posts/${slug}.md`]: file(frontMatter, `${summary}\n\n${text}`) });
    }
    for (const { slug, title, price } of products) {
      writeFiles(cwd, { [`content/shop/${slug}.md`]: file({ title, price }, `This ${slug} is thrown by hand.`) });
    }
    execFileSync("hugo", ["--quiet", "--minify"], { cwd });
    return join(cwd, "public");
  });
});
