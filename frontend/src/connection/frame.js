/** @import { Frame } from "./protocol.js" */

/** @type {Record<string, new (buffer: ArrayBuffer, offset: number, length: number) => ArrayBufferView>} */
const ARRAYS = { f4: Float32Array, f8: Float64Array, i4: Int32Array, u2: Uint16Array, u1: Uint8Array };
const LENGTH_BYTES = 4;
const decoder = new TextDecoder();

/** Reads a binary frame. Its arrays are views of the buffer, not copies. @param {ArrayBuffer} buffer @returns {Frame} */
export function decodeFrame(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const header = decoder.decode(new Uint8Array(buffer, LENGTH_BYTES, length));
  return JSON.parse(header, (_, value) =>
    value?.$array ? new ARRAYS[value.$array](buffer, LENGTH_BYTES + length + value.offset, value.length) : value,
  );
}
