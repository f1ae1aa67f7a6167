import { SITE } from "./common.js";
import { type FrameworkId, PROJECT } from "./frameworks.js";
import { onOff } from "./kinds.js";
import { option, section } from "./schema.js";

export const INIT = section("Options", {
  site: SITE,
  write: option(onOff, "--write", "make the changes to the project that it would otherwise print"),
  framework: option<FrameworkId>(
    PROJECT.framework,
    PROJECT.framework.flag,
    "the framework, if not the one that is detected",
  ),
  indexnow: option(onOff, "--indexnow", "also make a key for IndexNow, and say where to set it"),
});
