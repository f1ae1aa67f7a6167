// Small additions to a user's config in JavaScript, TypeScript or JSON. Each only inserts text, so all formatting and
// comments stay, and each gives undefined where the config is not plain enough to be sure.
import jsTokens from "js-tokens";
import { lineEndOf } from "../base/text.js";

interface Token {
  value: string;
  start: number;
  end: number;
  /** For an opening bracket: what stands between it and its closing one, which is the last. */
  inner?: Token[];
}

const SKIPPED = /Comment$|^WhiteSpace$|^LineTerminatorSequence$/;

/** The code as a tree of brackets. */
function parse(text: string): Token[] {
  const top: Token[] = [];
  const open: Token[] = [];
  let end = 0;
  for (const { type, value } of jsTokens(text)) {
    const token: Token = { value, start: end, end: end + value.length };
    end = token.end;
    if (SKIPPED.test(type)) continue;
    (open.at(-1)?.inner ?? top).push(token);
    if (type === "TemplateHead" || /^[[({]$/.test(value)) open.push(Object.assign(token, { inner: [] }));
    else if (type === "TemplateTail" || /^[\])}]$/.test(value)) Object.assign(open.pop() ?? {}, { end });
  }
  return open.length === 0 ? top : [];
}

const unquoted = (token: Token | undefined): string | undefined => token?.value.replace(/^(["'])(.*)\1$/, "$2");

/** The members of an object or array, each as its tokens. */
function membersOf({ inner = [] }: Token): Token[][] {
  const members: Token[][] = [[]];
  for (const token of inner.slice(0, -1)) {
    if (token.value === ",") members.push([]);
    else members.at(-1)?.push(token);
  }
  return members.filter((member) => member.length > 0);
}

/** The object at the start of these tokens, alone or as the only argument of a call such as `defineConfig`. */
function objectAt([first, second]: Token[]): Token | undefined {
  if (first?.value === "{") return first;
  const [argument, ...others] = second?.value === "(" ? membersOf(second) : [];
  return argument?.[0]?.value === "{" && others.length === 0 ? argument[0] : undefined;
}

function exportedObject(text: string): Token | undefined {
  const tokens = parse(text);
  if (tokens[0]?.value === "{") return tokens[0];
  const after = (first: string, second: string | undefined): Token[] => {
    const index = tokens.findIndex(({ value }, at) => value === first && tokens[at + 1]?.value === second);
    return index < 0 ? [] : tokens.slice(index + 2);
  };
  const exported = after("export", "default");
  const direct = objectAt(exported);
  // A variable that is mentioned a third time may be changed on the way.
  const name = exported[0]?.value;
  if (direct || text.split(new RegExp(`(?<![\\w/.-])${name?.replace(/\W/g, "")}\\b(?!["'])`)).length !== 3)
    return direct;
  const declared = after("const", name);
  return objectAt(declared.slice(declared.findIndex(({ value }) => value === "=") + 1));
}

/** The tokens of a key's value: none if the key is absent, and undefined if a spread or shorthand hides it. */
function tokensAt(object: Token, key: string): Token[] | undefined {
  const members = membersOf(object);
  const index = members.findLastIndex(([name]) => unquoted(name) === key);
  if (members.slice(index + 1).some(([first]) => first?.value === "...")) return undefined;
  const member = members[index];
  if (!member) return [];
  return member[1]?.value === ":" ? member.slice(2) : undefined;
}

const insert = (text: string, at: number, addition: string): string => text.slice(0, at) + addition + text.slice(at);

/** New code with the quotes that the file uses. */
function inStyle(text: string, code: string): string {
  const first = /^["']/.exec(allTokens(parse(text)).find(({ value }) => /^["']/.test(value))?.value ?? "")?.[0];
  return first === "'" && !code.includes("'") ? code.replaceAll('"', "'") : code;
}

function allTokens(tokens: Token[]): Token[] {
  return tokens.flatMap((token) => [token, ...allTokens(token.inner ?? [])]);
}

/** Adds a last member to an object or array, on a line of its own if the others have one. */
function withMember(text: string, bracket: Token, member: string): string {
  const code = inStyle(text, member);
  const [last, closer = bracket] = [bracket.inner?.at(-2), bracket.inner?.at(-1)];
  if (!last) return insert(text, bracket.start + 1, bracket.value === "{" ? ` ${code} ` : code);
  const hasComma = last.value === ",";
  const gap = /\r?\n[ \t]*$/.exec(text.slice(last.end, closer.start))?.[0];
  if (gap === undefined) return insert(text, last.end, hasComma ? ` ${code},` : `, ${code}`);
  const lineStart = text.lastIndexOf("\n", membersOf(bracket).at(-1)?.[0]?.start) + 1;
  const indent = /^[ \t]*/.exec(text.slice(lineStart))?.[0];
  const added = insert(text, closer.start - gap.length, `${lineEndOf(text)}${indent}${code}${hasComma ? "," : ""}`);
  return hasComma ? added : insert(added, last.end, ",");
}

/** Gives the exported object a value at a path of keys, unless it has one there. */
export function withValue(text: string, path: readonly string[], value: unknown): string | undefined {
  const isJson = parse(text)[0]?.value === "{";
  let object = exportedObject(text);
  for (const [index, key] of path.entries()) {
    const found = object && tokensAt(object, key);
    if (!object || !found) return undefined;
    if (found.length === 0) {
      const keys = path.slice(index).map((name) => (isJson ? `"${name}"` : name));
      const member = `${keys.join(": { ")}: ${JSON.stringify(value)}${" }".repeat(keys.length - 1)}`;
      return withMember(text, object, member);
    }
    object = found[0]?.value === "{" ? found[0] : undefined;
  }
  return text;
}

/** Adds an item to a list of the exported object. */
export function withItem(text: string, key: string, item: string): string | undefined {
  const object = exportedObject(text);
  const found = object && tokensAt(object, key);
  if (!object || !found) return undefined;
  const [list, ...rest] = found;
  if (!list) return withMember(text, object, `${key}: [${item}]`);
  return list.value === "[" && rest.length === 0 ? withMember(text, list, item) : undefined;
}

/** Passes the value of a key to a function, if just one object of the file has that key. */
export function withWrapped(text: string, key: string, wrapper: string): string | undefined {
  const objects = allTokens(parse(text)).filter(({ value }) => value === "{");
  const [found, ...others] = objects.map((object) => tokensAt(object, key) ?? []).filter(({ length }) => length > 0);
  const [first, last] = [found?.[0], found?.at(-1)];
  if (!first || !last || others.length > 0) return undefined;
  return insert(insert(text, last.end, ")"), first.start, `${wrapper}(`);
}

/** Adds a default import after the last of the file's imports. */
export function withImport(text: string | undefined, name: string, module: string): string | undefined {
  if (text === undefined) return undefined;
  const tokens = parse(text);
  if (!tokens.some(({ value }) => value === "export")) return undefined;
  const index = tokens.findLastIndex(
    ({ value }, at) => value === "import" && !/^[.(]$/.test(tokens[at + 1]?.value ?? ""),
  );
  const source = index < 0 ? undefined : tokens.slice(index).find(({ value }) => /^["']/.test(value));
  const hasSemicolons = !source || tokens.some(({ value }) => value === ";");
  const line = inStyle(text, `import ${name} from "${module}"${hasSemicolons ? ";" : ""}`);
  const lineEnd = lineEndOf(text);
  const end = source && text.indexOf(lineEnd, source.end);
  if (end !== undefined && end >= 0 && /^;?\s*(?:\/\/.*)?$/.test(text.slice(source?.end, end))) {
    return insert(text, end, lineEnd + line);
  }
  // Only whole lines of comment may stand before it, such as `// @ts-check`.
  return insert(text, /^\ufeff?(?:\/\/.*\r?\n)*/.exec(text)?.[0].length ?? 0, line.replace(/;?$/, ";") + lineEnd);
}
