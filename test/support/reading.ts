import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import type { Sandbox } from "./sandbox.ts";

/** The reference count, from the library that Auwai's table is built from. */
export function referenceTokens(text: string) {
  return countTokens(text, { disallowedSpecial: new Set() });
}

/** A source file of small functions, about 220 bytes each. */
export function functions(count: number, name = "step") {
  const one = (index: number) =>
    `/** Works out ${name} ${index}. */\nexport function ${name}${index}(input) {\n  const doubled = input * 2;\n\n  if (doubled > ${index}) {\n    return "large: the doubled input has passed its limit";\n  }\n  return doubled + ${index};\n}\n`;
  return Array.from({ length: count }, (_, index) => one(index)).join("\n");
}

const awkward = fc.constantFrom(
  "\n",
  "\r\n",
  "\n\n",
  "\r",
  "  ",
  "\t",
  "/",
  "}",
  "'s",
  "<|endoftext|>",
  "語",
  "😀",
  "\x1b[31m",
  "\u0085",
  "=== ",
);
const fragment = fc.oneof(
  awkward,
  fc.string(),
  fc.string({ unit: "grapheme", maxLength: 8 }),
  fc.lorem(),
  fc.nat().map(String),
);

/** Text with the line ends, scripts and repeats that upset cutters and tokenizers. */
export function awkwardText(maxRepeat: number) {
  const run = fc.tuple(fc.array(fragment, { minLength: 1, maxLength: 6 }), fc.integer({ min: 1, max: maxRepeat }));
  return fc.array(run, { maxLength: 10 }).map((runs) =>
    runs
      .map(([parts, times]) => parts.join("").repeat(times))
      .join("")
      .replace(/^\uFEFF+|\0/g, ""),
  );
}

/** Runs next, read and done until the plan is finished, and returns the chunks that were delivered. */
export async function readToTheEnd(box: Sandbox, input = {}) {
  const delivered = [];
  for (;;) {
    const { segment } = await box.call("workspace.fullread.next", input);
    if (!segment) return delivered;
    const receipt = [];
    for (let more = true; more; ) {
      const page = await box.call("workspace.fullread.read", { ...input, segment: segment.id });
      delivered.push(...page.chunks);
      receipt.push(...page.chunks.flatMap((chunk) => chunk.receipt ?? []));
      more = page.more;
    }
    await box.call("workspace.fullread.done", {
      ...input,
      segment: segment.id,
      summary: `About ${segment.id}`,
      receipt,
    });
  }
}

/** Each file's delivered text, by repo:path. */
export function textByFile(chunks) {
  const texts: Record<string, string> = {};
  for (const { repo, path, text } of chunks) texts[`${repo}:${path}`] = (texts[`${repo}:${path}`] ?? "") + text;
  return texts;
}

export function receiptsIn(text: string) {
  return [...text.matchAll(/^=== receipt (\d+)$/gm)].map(([, code]) => code);
}

/** The command that a page names last, with the codes that `seen` of it shows. */
export function nextCommand(seen: string) {
  return /Next: (auwai .*)$/m.exec(seen)?.[1].replace("CODE,CODE", receiptsIn(seen).join(","));
}
