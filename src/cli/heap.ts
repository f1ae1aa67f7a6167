/** Changing a flag makes Node compile its own modules anew, so short runs are spared. */
const LONG_RUN_MS = 2000;
const LOOK_EVERY_MS = 100;
/** Where the space for new objects stops on Node 20. Node 24 lets it grow to four times that. */
const NEW_SPACE_BYTES = 32 * 1024 * 1024;

async function slowGrowth(): Promise<void> {
  const v8 = await import("node:v8");
  // By default the heap grows to four times what is live.
  v8.setFlagsFromString("--heap-growing-percent=30");
  // The largest size cannot be set once V8 runs, but growth can be stopped, and allowed again after it has shrunk.
  let growing = true;
  setInterval(() => {
    const size = v8.getHeapSpaceStatistics().find((space) => space.space_name === "new_space")?.space_size ?? 0;
    const hasRoom = size < NEW_SPACE_BYTES;
    if (hasRoom === growing) return;
    growing = hasRoom;
    v8.setFlagsFromString(`--semi-space-growth-factor=${growing ? 2 : 1}`);
  }, LOOK_EVERY_MS).unref();
}

/** Trades some speed for memory in a long run. Without it, the rebuild of a large crawl passes 500 MB. */
export function keepHeapSmall(): void {
  setTimeout(slowGrowth, LONG_RUN_MS).unref();
}
