// Inputs are bytes, held as Latin-1 strings so that they are easy to cut and join.
const bytesOf = (text) => Buffer.from(text).toString("latin1");

const ODDITIES = [
  ..."<>&\"'`/\\=:;,.-+*$!?#%@()[]{} \t\r\n\x00\x1b09aZ\x80\xc3\xff",
  ...["\ufeff", "\u2028", "\u00a0", "\ufffd", "İ", "😀", "“"].map(bytesOf),
  ...["__proto__", "constructor", "null", "-1", "1e999", "99999999999999999999", "%2e", "%ED%A0%80", "&#xD800;"],
];

/** Makes inputs from a target's samples. One seed always gives the same ones. */
export function mutator(samples, seed) {
  const texts = samples.map(bytesOf);
  let state = seed;

  function below(limit) {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    return (Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35) >>> 8) % limit;
  }
  const pick = (items) => items[below(items.length)];

  /** The start and end of a few characters, or of a few whole words, tags or lines. */
  function stretchOf(text) {
    const unit = pick([/./gs, /\w+|\W/g, /<?[^<]+|</g, /[^\n]*\n|.+/gs]);
    const cuts = [...Array.from(text.matchAll(unit), ({ index }) => index), text.length];
    const first = below(cuts.length);
    return [cuts[first], cuts[first + 1 + below(1 + below(6))] ?? text.length];
  }

  function piece() {
    const sample = pick(texts);
    return below(2) ? pick(ODDITIES) : sample.slice(...stretchOf(sample));
  }

  const mutations = [
    (before, _, after) => before + after,
    (before, _, after) => before + piece() + after,
    (before, stretch, after) => before + piece() + stretch + after,
    (before, stretch, after) => before + stretch + stretch + after,
    (before, stretch, after) => before + stretch.toUpperCase() + after,
    (before, stretch, after) => (below(4) ? before + stretch + piece() + after : before),
  ];
  const split = (text, [start, end]) => [text.slice(0, start), text.slice(start, end), text.slice(end)];

  function mutated() {
    let text = pick(texts);
    for (let left = 1 + below(1 + below(8)); left > 0; left--) text = pick(mutations)(...split(text, stretchOf(text)));
    return text;
  }

  /** Gives a function that lengthens the text by repeating one part, perhaps numbered so that the copies differ. */
  function grower(text) {
    const [before, stretch, after] = split(text, stretchOf(text));
    const part = (below(3) && stretch) || piece() || " ";
    const copy = below(3) ? () => part : (_, number) => part.replace(/\w(?!\w)/, `$&${number}`);
    const ending = pick(["", "", piece()]) + after;
    return (size) => before + Array.from({ length: size / part.length }, copy).join("") + ending;
  }

  return { mutated, grower };
}
