export function escapeRegExp(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

/** What an addition to a user's file must end its lines with. */
export function lineEndOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? "\n";
}

const { charCodeAt } = String.prototype;

/** For hot loops. V8 keeps strings in many forms, and where it has met five, it looks up `text.charCodeAt` each time. */
export const codeAt = (text: string, at: number): number => charCodeAt.call(text, at);
