export interface Progress {
  stage: "read" | "crawl" | "write" | "check" | "submit" | "inspect" | "wait";
  /** URLs or pages finished in this stage. */
  done: number;
  /** Pages that a crawl knows of and has not fetched yet. */
  queued?: number;
  /** Requests that failed. */
  failed?: number;
  /** What the call is waiting for, in the `wait` stage. */
  detail?: string;
}

/** What every long call takes. */
export interface RunOptions {
  /** Stops the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}
