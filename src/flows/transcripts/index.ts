// Writing, reading and following transcripts.
export { followTask } from "./follow.ts";
export { quoteEndOf, recapOf } from "./recap.ts";
export {
  readTranscript,
  type SessionEvent,
  type TranscriptEvent,
  type TranscriptPart,
  transcriptPath,
} from "./transcript.ts";
export { TranscriptWriter } from "./writer.ts";
