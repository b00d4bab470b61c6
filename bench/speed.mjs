// Measures Auwai beside its peers, and prints a Markdown table. The exit status is 1 if a target is missed.
// Usage: npm run bench [-- ROW...]. It needs Debian 12's package lists, GNU time, and for `linux`, ripgrep.
import { availableParallelism, cpus, loadavg } from "node:os";
import { inScratch } from "./measure.mjs";
import { ROWS } from "./speed-rows.mjs";

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(ROWS, name));
if (unknown.length > 0) {
  console.error(`There is no row ${unknown.join(", ")}. The rows are: ${Object.keys(ROWS).join(", ")}`);
  process.exit(2);
}

const machine = `${availableParallelism()} cores of an ${cpus()[0].model}, Node ${process.version}`;
console.log(`${machine}, load ${loadavg()[0].toFixed(1)} at the start\n`);
console.log("| Work | Measured | Target |\n| --- | --- | --- |");
for (const name of asked.length > 0 ? asked : Object.keys(ROWS).filter((each) => each !== "linux")) {
  await inScratch(async (scratch) => {
    for await (const [work, measured, ...targets] of ROWS[name](scratch)) {
      const verdicts = targets.map(([target, isMet]) => `${target}: ${isMet ? "met" : "**missed**"}`);
      console.log(`| ${work} | ${measured} | ${verdicts.join("; ")} |`);
      if (targets.some(([, isMet]) => !isMet)) process.exitCode = 1;
    }
  });
}
