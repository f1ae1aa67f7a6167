import { type AttributeSelector, parse, type Selector } from "css-what";
import { describeCause, SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import type { Tag } from "./tags.js";

/** Told of each start tag of one page in turn, it says whether the element matches. */
export type ElementMatcher = (tag: Tag, depth: number) => boolean;

type TagTest = (tag: Tag) => boolean;

/** One compound of a selector, such as `div.post`. */
interface Step {
  tests: TagTest[];
  /** How it relates to the step before. */
  after: "nothing" | "descendant" | "child";
  last: boolean;
}

/** Each step takes one bit of an element's state. */
const MAX_STEPS = 30;

const COMPARISONS: Record<string, (actual: string, wanted: string) => boolean> = {
  exists: () => true,
  equals: (actual, wanted) => actual === wanted,
  element: (actual, wanted) => actual.split(/\s+/).includes(wanted),
  start: (actual, wanted) => actual.startsWith(wanted),
  end: (actual, wanted) => actual.endsWith(wanted),
  any: (actual, wanted) => actual.includes(wanted),
  hyphen: (actual, wanted) => `${actual}-`.startsWith(`${wanted}-`),
};

/** Compiles a CSS selector that can be decided at an element's start tag. Gives a maker of one matcher per page. */
export function compileSelector(selector: string): () => ElementMatcher {
  let steps: Step[];
  try {
    steps = parse(selector).flatMap(stepsOf);
    if (steps.length === 0) throw new Error("it is empty");
    if (steps.length > MAX_STEPS) throw new Error(`it has more than ${MAX_STEPS} parts`);
  } catch (cause) {
    throw new SitemapError("usage", `Cannot use --content ${quote(selector)}: ${describeCause(cause).trim()}.`, {
      hint: 'Use element names, #id, .class, [attribute], :not(), ">", spaces and commas, as in "main .post, #content".',
    });
  }
  return () => matcherOf(steps);
}

function stepsOf(tokens: Selector[]): Step[] {
  let step: Step = { tests: [], after: "nothing", last: false };
  const steps = [step];
  for (const token of tokens) {
    if (token.type === "descendant" || token.type === "child") {
      step = { tests: [], after: token.type === "child" ? "child" : "descendant", last: false };
      steps.push(step);
    } else {
      step.tests.push(testOf(token));
    }
  }
  if (steps.some(({ tests }) => tests.length === 0)) throw new Error('a ">" lacks an element on one side');
  step.last = true;
  return steps;
}

function testOf(token: Selector): TagTest {
  if (token.type === "universal") return () => true;
  if (token.type === "attribute") return attributeTest(token);
  if (token.type === "tag") {
    const name = token.name.toLowerCase();
    return (tag) => tag.name === name;
  }
  if (token.type === "pseudo" && token.name === "not" && Array.isArray(token.data)) {
    const alternatives = token.data.map((tokens) => tokens.map(testOf));
    return (tag) => !alternatives.some((tests) => tests.every((test) => test(tag)));
  }
  throw new Error(`${"name" in token ? `":${token.name}"` : `the ${token.type} combinator`} is not supported there`);
}

function attributeTest({ name, action, value, ignoreCase }: AttributeSelector): TagTest {
  const compare = COMPARISONS[action];
  if (!compare) throw new Error(`the comparison in [${name}] is not CSS`);
  const fold = (text: string): string => (ignoreCase === true ? text.toLowerCase() : text);
  const [attribute, wanted] = [name.toLowerCase(), fold(value)];
  return (tag) => {
    const actual = tag.attribute(attribute);
    return actual !== undefined && compare(fold(actual), wanted);
  };
}

function matcherOf(steps: Step[]): ElementMatcher {
  // By depth: the steps that the open element matched, and those that it or any ancestor did.
  const own = [0];
  const inherited = [0];
  return (tag, depth) => {
    const reached = { nothing: -1, child: (own[depth] ?? 0) << 1, descendant: (inherited[depth] ?? 0) << 1 };
    let matched = 0;
    let complete = false;
    steps.forEach(({ tests, after, last }, index) => {
      if ((reached[after] & (1 << index)) === 0 || !tests.every((test) => test(tag))) return;
      matched |= 1 << index;
      complete ||= last;
    });
    own[depth + 1] = matched;
    inherited[depth + 1] = matched | (inherited[depth] ?? 0);
    return complete;
  };
}
