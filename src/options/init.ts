import { SITE } from "./common.js";
import { onOff } from "./kinds.js";
import { option, section } from "./schema.js";

export const INIT = section("Options", {
  site: SITE,
  indexnow: option(onOff, "--indexnow", "also make a key for IndexNow, and say where to set it"),
});
