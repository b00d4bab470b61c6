import { plural } from "../../../base/index.ts";
import { doctor } from "../../../ops/index.ts";
import { lines, paragraphs, table } from "../../text/index.ts";
import { CHECK_ROWS } from "../colours.ts";
import { command } from "../command.ts";

export const commands = [
  command({
    operation: doctor,
    examples: ["", "--fix"],
    print({ checks, fixed }) {
      const count = (wanted: string): string => plural(checks.filter(({ status }) => status === wanted).length, wanted);
      const rows = checks.map(({ status, area, message, fix }) => [status, area, lines(message, fix && `fix: ${fix}`)]);
      return paragraphs(
        table([...fixed.map(({ area, message }) => ["fixed", area, message]), ...rows]),
        `${count("problem")}, ${count("warning")}.`,
      );
    },
    failed: ({ ok }) => !ok,
    colours: CHECK_ROWS,
  }),
];
