// Large files are stored compressed, because not every file host compresses what it serves.

/** A file's bytes, unpacked. `onBytes` hears of each piece as it arrives.
 * @param {URL} address @param {(count: number) => void} onBytes */
export async function fetchCompressed(address, onBytes) {
  const response = await fetch(address);
  if (!response.ok || !response.body) throw new Error(`${address} cannot be loaded.`);
  const counter = new TransformStream({
    transform(piece, stream) {
      onBytes(piece.byteLength);
      stream.enqueue(piece);
    },
  });
  const unpacked = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  return new Response(unpacked).arrayBuffer();
}
