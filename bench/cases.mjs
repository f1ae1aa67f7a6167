import { LARGE_LIST_CASES, LIST_CASES } from "./list-cases.mjs";
import { LARGE_LOG_CASES, LOG_CASES } from "./log-cases.mjs";
import { LARGE_MOVE_CASES, MOVE_CASES } from "./move-cases.mjs";
import { LARGE_SITE_CASES, SITE_CASES } from "./site-cases.mjs";

export const CASES = { ...LIST_CASES, ...SITE_CASES, ...LOG_CASES, ...MOVE_CASES };

/** These take minutes or gigabytes of disk, so they run only when named. */
export const LARGE_CASES = { ...LARGE_LIST_CASES, ...LARGE_SITE_CASES, ...LARGE_LOG_CASES, ...LARGE_MOVE_CASES };
