// `auwai __complete WORD... CURRENT`, which the scripts call at each Tab. It is private to them.
import { shorten } from "../../base/text.ts";
import { type Named, names } from "../../ops/names.ts";
import { perform } from "../../ops/operation.ts";
import { isAloneVerb, loadCommands } from "../groups.ts";
import { writeText } from "../terminal.ts";
import { wantedAt } from "./place.ts";
import { COMPLETE_FILES } from "./scripts.ts";

const ABOUT_LENGTH = 70;
const FLAG_WITH_VALUE = /^(--[\w-]+)=(.*)$/s;

/** Prints a line for each candidate: its text, a tab and a description. Returns the exit status. */
export async function answerShell(typed: readonly string[]): Promise<number> {
  const words = typed.flatMap((word) => FLAG_WITH_VALUE.exec(word)?.slice(1) ?? word);
  const before = words.slice(words[0] === "help" && words.length > 1 ? 1 : 0, -1);
  // Only what follows `--flag=` or a comma is completed, but a shell replaces the whole word.
  const current = words.at(-1)?.split(",").at(-1) ?? "";
  const whole = typed.at(-1) ?? "";
  const kept = whole.slice(0, whole.length - current.length);

  const wanted = wantedAt(await loadCommands(before[0], before[1]), before, current);
  if (wanted === "files") return COMPLETE_FILES;
  const candidates: Named[] =
    "choices" in wanted
      ? wanted.choices
      : await perform(
          names,
          { cwd: process.cwd(), env: process.env, format: "text" },
          { kind: wanted.names, workspace: wanted.workspace, start: current, alone: isAloneVerb(before[0] ?? "") },
          // An error in the middle of a line would help nobody; the command itself will give it.
        ).catch(() => []);

  const rows = candidates
    .filter(({ name }) => name.startsWith(current) && !/\p{Cc}/u.test(name))
    .map(({ name, about = "" }) => `${kept}${name}\t${shorten(about.replace(/\s+/g, " "), ABOUT_LENGTH)}`);
  await writeText(rows.join("\n")).catch(() => {});
  return 0;
}
