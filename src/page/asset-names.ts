const ASSET = /\.(?:avif|gif|jpe?g|png|svg|webp|jxl|ico|mp[34]|webm|og[gv]|pdf|css|m?js|json|zip|woff2?)$/i;
/** Image services of frameworks, with the original's address in a parameter. */
const IMAGE_SERVICE = /\/(?:_next\/image|_image|_vercel\/image|\.netlify\/images)\/?$/;
/** In the asset folders of Astro, Next, Nuxt and SvelteKit, all between a name's first dot and its extension is hash. */
const GENERATED = /\/(?:_astro|_next|_nuxt|_app)\//;
const HEX_HASH = /(?<![a-z\d])(?:hu_?)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?![a-z\d])/g;
/** Rollup's eight characters of base64. */
const SHORT_HASH = /[.-][\w-]{8}(?=\.\w{2,5}$)/;
/** Words, numbers or a numbered word, such as `portrait`, `20240101` and `summer24`, are names that people gave. */
const GIVEN_NAME = /^.(?:[A-Z]?[a-z_-]+|[A-Z_]*)[\d_-]*$/;
const CACHE_BUSTER = /([?&])(?:v|ver|t|_|hash|rev)=[^&]*/g;

/**
 * An address without what a bundler or cache adds to an asset's name, such as `hero.3f9a1c2e.png?v=7`.
 * Those change with the toolchain, and say nothing of the page. Other addresses are left as they are.
 */
export function withoutAssetHash(url: string, isAsset: boolean): string {
  const mark = url.indexOf("?");
  const own = mark < 0 ? url : url.slice(0, mark);
  const original = mark >= 0 && IMAGE_SERVICE.test(own) ? /[?&](?:url|href)=([^&]*)/.exec(url)?.[1] : undefined;
  const path = original?.replace(/%2F/gi, "/").split(/%3F/i, 1)[0] ?? own;
  if (!ASSET.test(path)) return isAsset ? url.replace(CACHE_BUSTER, "$1") : url;
  if (GENERATED.test(path)) return path.slice(0, path.indexOf(".", path.lastIndexOf("/")));
  return path.replace(SHORT_HASH, (end) => (GIVEN_NAME.test(end) ? end : "")).replace(HEX_HASH, "");
}
