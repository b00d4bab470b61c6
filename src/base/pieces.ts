import { closeSync, openSync, readSync } from "node:fs";

const PIECE_BYTES = 2 ** 22;

/** As much of a file as suits one message. Empty at its end. */
export function readPiece(path: string, offset: number): Buffer {
  const [piece, file] = [Buffer.allocUnsafe(PIECE_BYTES), openSync(path, "r")];
  try {
    return piece.subarray(0, readSync(file, piece, 0, PIECE_BYTES, offset));
  } finally {
    closeSync(file);
  }
}
