/** A file's bytes. It can be called again, and each chunk is valid only until the next is taken. */
export type Content = () => Iterable<Uint8Array>;

const encoder = new TextEncoder();

export function textContent(text: string): Content {
  return () => [encoder.encode(text)];
}

/** The whole of a content in one array of its own. */
export function bytesOf(content: Content): Uint8Array<ArrayBuffer> {
  const chunks = Array.from(content(), (chunk) => new Uint8Array(chunk));
  const bytes = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}
