const ASSET = /\.(?:avif|gif|jpe?g|png|svg|webp|jxl|ico|mp[34]|webm|og[gv]|pdf|css|m?js|json|zip|woff2?)$/i;
/** Image services of frameworks, with the original's address in a parameter. */
const IMAGE_SERVICE = /\/(?:_next\/image|_image|_vercel\/image|\.netlify\/images)\/?\?(?:[^#]*&)?(?:url|href)=([^&]*)/;
/** In the asset folders of Astro, Next, Nuxt and SvelteKit, all between a name's first dot and its extension is hash. */
const GENERATED = /\/(?:_astro|_next|_nuxt|_app)\//;
const HEX_HASH = /(?<![a-z\d])(?:hu_?)?(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}(?![a-z\d])/g;
/** Rollup's eight characters of base64, told from a word or a date by a capital inside or by mixed digits. */
const SHORT_HASH = /[.-](?=[\w-]+[A-Z]|[\d_-]*[a-zA-Z][\w-]*\d|[\w-]*\d[_-]*[a-zA-Z])[\w-]{8}(?=\.\w+$)/;
const MAX_LENGTH = 2048;

/**
 * An address without what a bundler or cache adds to an asset's name, such as `hero.3f9a1c2e.png?v=7`.
 * Those change with the toolchain, and say nothing of the page. Other addresses are left as they are.
 */
export function withoutAssetHash(url: string, isAsset: boolean): string {
  if (url.length > MAX_LENGTH) return url.slice(0, MAX_LENGTH);
  const mark = url.indexOf("?");
  let path = mark < 0 ? url : url.slice(0, mark);
  const original = mark < 0 ? undefined : IMAGE_SERVICE.exec(url)?.[1];
  if (original !== undefined) path = original.replace(/%2F/gi, "/").replace(/%3F.*/i, "");
  else if (!ASSET.test(path)) return isAsset ? url.replace(/([?&])(?:v|ver|t|_|hash|rev)=[^&]*/g, "$1") : url;
  if (GENERATED.test(path)) return path.replace(/\.[^/]*$/, "");
  return path.replace(SHORT_HASH, "").replace(HEX_HASH, "");
}
