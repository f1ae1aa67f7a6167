/** What a caller that knows the site's routes adds to a build. Paths are below the site. */
export interface Guide {
  /** As in a URL, without the first slash. A crawl visits them whether or not a link leads there. */
  paths: readonly string[];
  /** Told of each address that a list gave or that was visited, and why it is left out if it is. */
  onPage(path: string, reason?: string): void;
}
