/** How a remote file arrived. */
export interface Arrival {
  /** Of the last reply. */
  status: number;
  /** The address that gave it. */
  url: string;
  /** Each address that redirected on the way, with what it answered. */
  redirects: { url: string; status: number }[];
  contentType?: string;
  /** How long the last reply took, to its last byte. */
  ms: number;
}

/** An arrival, with what only its headers and its first bytes show. */
export interface Delivery {
  fetch: Arrival;
  /** Whether it was compressed for the journey though it was gzip already. */
  isGzippedAgain?: boolean;
  isNoindex?: boolean;
}

/** `redirects (302) to https://example.com/login`. */
export function describeRedirects({ url, redirects }: Arrival): string {
  return `redirects (${redirects.map(({ status }) => status).join(", ")}) to ${url}`;
}
