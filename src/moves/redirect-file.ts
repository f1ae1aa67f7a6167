import fs from "node:fs";
import { basename, dirname } from "node:path";
import { cannot, SitemapError, systemCode } from "../base/error.js";
import { groupBy } from "../base/groups.js";
import { lineEndOf } from "../base/text.js";
import { countOf, quote } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import type { HostName } from "../options/common.js";
import { originOf } from "../protocol/url.js";
import { type Move, planRules, RuleIndex, type RulePlan } from "./plan.js";
import type { Edit, RuleSetting, Rules, Syntax } from "./syntax/syntax.js";

const SYNTAXES: [name: RegExp, load: () => Promise<Syntax>][] = [
  [/\.csv$/i, () => import("./syntax/csv.js")],
  [/^_redirects(?:\.txt)?$/, () => import("./syntax/redirects.js")],
  [/vercel\.json$/i, () => import("./syntax/vercel.js")],
  [/firebase\.json$/i, () => import("./syntax/firebase.js")],
  [/(?:^|\.)htaccess(?:\.txt)?$/i, () => import("./syntax/htaccess.js")],
  [/\.(?:conf|nginx)$/i, () => import("./syntax/nginx.js")],
];
const BOM = "\xef\xbb\xbf";

/** The file that `--redirects` names. */
export class RedirectFile {
  readonly path: string;
  readonly #syntax: Syntax;
  readonly #setting: RuleSetting;
  readonly #index: RuleIndex;

  private constructor(path: string, syntax: Syntax, setting: RuleSetting, rules: Rules) {
    [this.path, this.#syntax, this.#setting] = [path, syntax, setting];
    this.#index = new RuleIndex(rules, setting.site);
  }

  /** It need not exist. Throws if its name implies no syntax, or its text is not in that syntax. */
  static async open(path: string, setting: RuleSetting): Promise<RedirectFile> {
    const syntax = await SYNTAXES.find(([name]) => name.test(basename(path)))?.[1]();
    if (!syntax) {
      throw new SitemapError("usage", `The name ${quote(path)} does not tell which kind of redirects to write.`, {
        hint: "Name it _redirects, vercel.json, firebase.json, .htaccess, NAME.conf for nginx, or NAME.csv.",
      });
    }
    return new RedirectFile(path, syntax, setting, await syntax.read(readBytes(path).text, path, setting));
  }

  isReadBy(host: HostName): boolean {
    return this.#syntax.hosts?.includes(host) ?? true;
  }

  /** Whether the file had a rule for this spelt URL when it was opened. */
  covers(url: string): boolean {
    return this.#index.covering(url.slice(originOf(url).length)) !== undefined;
  }

  /** Adds what the moves need, and notes what it did and could not do. Gives the moves that it had to refuse. */
  async save(moves: readonly Move[], log: Pick<Log, "note">, dryRun = false): Promise<Set<Move>> {
    const { mark, text } = readBytes(this.path);
    const read = async (bytes: string): Promise<Rules> => this.#syntax.read(bytes, this.path, this.#setting);
    const file = await read(text);
    const plan = planRules(moves, file, this.#setting.site);
    if (plan.added.length > 0 && !dryRun) {
      const lineEnd = lineEndOf(text);
      const mended = edited(text, mendsOf(file, plan));
      const addition = (await read(mended)).add(plan.added);
      // Replacing each line end by itself would copy a large addition piece by piece.
      const lines = addition.text.replace(lineEnd === "\n" ? /\r\n/g : /\r?\n/g, lineEnd);
      writeBytes(this.path, mark + edited(mended, [{ ...addition, text: lines }]));
    }
    for (const note of notesOn(plan, this.path, dryRun)) log.note(note);
    return new Set(plan.refused.keys());
  }
}

function mendsOf(file: Rules, { retargeted, removed }: RulePlan): Edit[] {
  return [
    ...[...retargeted].flatMap(([{ to }, target]) =>
      to ? [{ span: to.span, text: file.target(target, to.span) }] : [],
    ),
    ...(file.remove?.(removed) ?? [...removed].map(({ span }) => ({ span, text: "" }))),
  ];
}

function edited(text: string, edits: Edit[]): string {
  let [result, at] = ["", 0];
  for (const { span, text: replacement } of edits.sort((a, b) => a.span[0] - b.span[0])) {
    result += text.slice(at, span[0]) + replacement;
    at = span[1];
  }
  return result + text.slice(at);
}

function notesOn({ added, retargeted, removed, refused }: RulePlan, path: string, dryRun: boolean): string[] {
  const [add, point, remove] = dryRun ? ["Would add", "point", "remove"] : ["Added", "pointed", "removed"];
  const deeds = [
    `${add} ${countOf(added.length, "redirect")} to ${path}`,
    retargeted.size > 0 && `${point} ${countOf(retargeted.size, "older one")} straight at the new address`,
    removed.size > 0 && `${remove} ${countOf(removed.size, "older one")} whose page is back`,
  ];
  const refusals = [...groupBy(refused, ([, reason]) => reason)].map(([reason, [entry, ...others]]) => {
    const first = entry?.[0];
    const rest = others.length > 0 ? ` The same holds for ${countOf(others.length, "other URL")}.` : "";
    return `${path} gets no redirect from ${first?.from} to ${first?.to}, since ${reason}.${rest}`;
  });
  return added.length > 0 ? [`${deeds.filter(Boolean).join(", and ")}.`, ...refusals] : refusals;
}

function readBytes(path: string): { mark: string; text: string } {
  let bytes = "";
  try {
    bytes = fs.readFileSync(path, "latin1");
  } catch (cause) {
    if (systemCode(cause) !== "ENOENT") throw cannot("unreadable", `read ${path}`, cause);
  }
  if (bytes.includes("\0")) {
    throw new SitemapError("unreadable", `${path} is UTF-16 or not text at all, so no redirect can be added.`, {
      hint: "Save it as UTF-8.",
    });
  }
  const mark = bytes.startsWith(BOM) ? BOM : "";
  return { mark, text: bytes.slice(mark.length) };
}

/** Whole or not at all, and through a symbolic link, as nginx's sites-enabled has them. */
function writeBytes(path: string, bytes: string): void {
  const former = fs.statSync(path, { throwIfNoEntry: false });
  const target = former ? fs.realpathSync(path) : path;
  const temporary = `${target}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(dirname(target), { recursive: true });
    fs.writeFileSync(temporary, bytes, "latin1");
    if (former) fs.chmodSync(temporary, former.mode);
    fs.renameSync(temporary, target);
  } catch (cause) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    throw cannot("unwritable", `write ${path}`, cause);
  }
}
