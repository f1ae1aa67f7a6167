/** Words that change by themselves as time passes and readers come by: "3 days ago" and "1,204 views". */

const UNITS = ["second", "minute", "hour", "day", "week", "month", "year"] as const;
/** One for each plural form that some language has. */
const AMOUNTS = [0, 1, 2, 3, 5, 11, 21, 100];
const NUMBER = "\\p{Nd}[\\p{Nd}.,]{0,12}";
/** Date libraries and WordPress word them in their own ways. */
const ENGLISH_AGES = `(?:(?:about|over|almost|less than) )?(?:${NUMBER}|an?|a few) ?(?:[smhdwy]|mo|(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week|month|year)s?) ago|just now`;

const COUNTED = [
  "(?:page ?)?views?|reads|visits|hits|comments?|repl(?:y|ies)|responses?|likes?|shares?|reactions?|claps?",
  "aufrufe?|kommentare?|vues?|commentaires?|vistas?|visitas?|coment[aá]rios?|visualiza(?:zioni|ciones|ções)|comment[io]",
  "weergaven|reacties?|wyświetle[ńn]\\p{L}*|komentarz\\p{L}*|просмотр\\p{L}*|комментари\\p{L}+",
  "[次条]?(?:阅读|浏览|评论|閱讀|瀏覽)[量数次]?|件のコメント|閲覧数?|조회수?|댓글",
].join("|");
const COUNT = `(?:${NUMBER} ?[km]?|no|one) ?(?:${COUNTED})|(?:${COUNTED}) ?[:：(]? ?${NUMBER}[km]?\\)?|leave a (?:comment|reply)`;

const DIGIT = /\p{Nd}/u;
const SENTENCE = /(?: \S+){5}[.!?]$|。$/;

/** A count stands alone or between marks, where "up to 500 views" and "3 comments on the law" are a writer's words. */
const LONE_COUNT = `(?<![\\p{L}\\p{Nd}] ?)(?:${COUNT})(?! ?\\p{L})`;

interface Wording {
  /** Its words alone, which rule most lines out at a fraction of the cost. */
  hint: RegExp;
  source: string;
  /** Made when first needed, since its classes of letters take some milliseconds to build. */
  pattern?: RegExp;
}

const COUNTED_HINT = COUNTED.replaceAll("\\p{L}", ".");
const COUNTS: Wording = { hint: new RegExp(COUNTED_HINT, "i"), source: LONE_COUNT };
/** For a line without a digit, where few counts can stand. */
const WORDY_COUNT_HINT = new RegExp(`(?:no|one|leave\\sa)\\s?(?:${COUNTED_HINT})`, "i");

const wordings = new Map<string, Wording>();
const MAX_LANGUAGES = 200;

function agesIn(lang: string): string[] {
  const phrases = new Set<string>();
  for (const style of ["long", "short"] as const) {
    for (const numeric of ["always", "auto"] as const) {
      const format = new Intl.RelativeTimeFormat(lang, { style, numeric });
      for (const unit of UNITS) for (const amount of AMOUNTS) phrases.add(format.format(-amount, unit));
    }
  }
  const patternOf = (phrase: string): string =>
    phrase
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/\s/g, " ?")
      .replace(/\p{Nd}+/gu, NUMBER);
  return [...new Set([...phrases].map(patternOf))].sort((a, b) => b.length - a.length);
}

/** For a line with an age in this language, which may have a count too. */
function wordingOf(code: string): Wording {
  const ages = code === "en" ? ["yesterday", "today", "last (?:week|month|year)"] : agesIn(code);
  const age = `(?<![\\p{sc=Latin}\\p{Nd}])(?:${[ENGLISH_AGES, ...ages].join("|")})(?!\\p{sc=Latin})`;
  const words = ages.flatMap((phrase) => phrase.split(NUMBER).sort((a, b) => b.length - a.length)[0] ?? []);
  return { hint: new RegExp([" ago", "just now", ...new Set(words)].join("|"), "i"), source: `${LONE_COUNT}|${age}` };
}

/** Makes the function that takes them out of the texts of one line, over several of which they may be split. */
export function passingWordsFilter(lang: string): (texts: string[]) => string[] {
  const code = /^[a-z]{2,3}\b/i.exec(lang)?.[0].toLowerCase() ?? "en";
  const ages = wordings.get(code) ?? wordingOf(code);
  if (wordings.size < MAX_LANGUAGES) wordings.set(code, ages);
  return (texts) => {
    const line = texts.length === 1 ? (texts[0] ?? "") : texts.join(" ");
    const hasAge = ages.hint.test(line);
    if (
      !(hasAge || (COUNTS.hint.test(line) && (DIGIT.test(line) || WORDY_COUNT_HINT.test(line)))) ||
      SENTENCE.test(line)
    )
      return texts;
    const wording = hasAge ? ages : COUNTS;
    wording.pattern ??= new RegExp(wording.source, "giu");
    const { pattern } = wording;
    // Blanks keep each text in its place, and do not count.
    const blanked = line.replace(/\s/g, " ").replace(pattern, (words) => " ".repeat(words.length));
    let end = -1;
    return texts.map(({ length }) => {
      end += length + 1;
      return blanked
        .slice(end - length, end)
        .replace(pattern, "")
        .trim();
    });
  };
}
