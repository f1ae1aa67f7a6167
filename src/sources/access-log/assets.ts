/** The paths of what a browser loads beside a page, and of other files that are no pages. */
export const ASSET =
  /\.(?:[cm]?js|css|map|json|webmanifest|wasm|xml|xsl|rss|atom|txt|csv|ico|png|jpe?g|gif|webp|avif|svg|bmp|tiff?|heic|woff2?|[ot]tf|eot|mp[34]|m4[av]|m3u8|webm|og[gv]|wav|mov|avi|vtt|swf|zip|gz|tgz|bz2|xz|br|7z|rar|tar|exe|dmg|apk|iso|sql|bak|log)$|\/\.|^\/_next\/|\/wp-json(?:\/|$)/i;
