// Reading the build's own zip files, whose entries are not compressed. Python's zipfile takes ten times as long.

const ENTRY_SIGNATURE = 0x04034b50;
const SIZE_AT = 22;
const NAME_LENGTH_AT = 26;
const NAME_AT = 30;

/**
 * @param {Uint8Array} archive
 * @returns {Generator<[name: string, content: Uint8Array]>}
 */
export function* storedEntries(archive) {
  const view = new DataView(archive.buffer, archive.byteOffset);
  const decoder = new TextDecoder();
  let entry = 0;
  while (view.getUint32(entry, true) === ENTRY_SIGNATURE) {
    const start = entry + NAME_AT + view.getUint16(entry + NAME_LENGTH_AT, true);
    const end = start + view.getUint32(entry + SIZE_AT, true);
    yield [decoder.decode(archive.subarray(entry + NAME_AT, start)), archive.subarray(start, end)];
    entry = end;
  }
}
