export const NAMESPACES = {
  sitemap: "http://www.sitemaps.org/schemas/sitemap/0.9",
  legacy: "http://www.google.com/schemas/sitemap/0.84",
  image: "http://www.google.com/schemas/sitemap-image/1.1",
  video: "http://www.google.com/schemas/sitemap-video/1.1",
  news: "http://www.google.com/schemas/sitemap-news/0.9",
  xhtml: "http://www.w3.org/1999/xhtml",
  mobile: "http://www.google.com/schemas/sitemap-mobile/1.0",
} as const;
