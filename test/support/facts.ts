/** Each finding as `[rule, field, value, target]`, without the missing facts at its end. */
export function factsOf({ findings }) {
  return findings.map(({ rule, field, value, target }) => {
    const facts = [rule, field, value, target];
    return facts.slice(0, facts.findLastIndex((fact) => fact !== undefined) + 1);
  });
}
