/**
 * Frees these bytes now, unless they share their buffer. Node 24 collects so seldom that tens of megabytes of them
 * would wait. Node 20 has no way to, and no need.
 */
export function discard(bytes: Uint8Array | undefined): void {
  const buffer: (ArrayBufferLike & { transfer?(length: number): unknown }) | undefined = bytes?.buffer;
  if (buffer?.byteLength === bytes?.length) buffer?.transfer?.(0);
}
