// Measures Auwai beside its peers, and prints a Markdown table. The exit status is 1 if a target is missed.
// Usage: npm run bench [-- ROW...]. It needs Debian 12, GNU time, and for `linux`, ripgrep.
import { spawnSync } from "node:child_process";
import { availableParallelism, cpus, loadavg } from "node:os";
import { GNU_TIME, inScratch } from "./measure.mjs";
import { ROWS } from "./speed-rows.mjs";

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(ROWS, name));
if (unknown.length > 0) {
  console.error(`There is no row ${unknown.join(", ")}. The rows are: ${Object.keys(ROWS).join(", ")}`);
  process.exit(2);
}

for (const [program, source] of [[GNU_TIME, "time"], ...(asked.includes("linux") ? [["rg", "ripgrep"]] : [])]) {
  if (!spawnSync(program, ["--version"]).error) continue;
  console.error(`${program} is missing: apt-get install ${source}`);
  process.exit(2);
}

const machine = `${availableParallelism()} cores of an ${cpus()[0].model}, Node ${process.version}`;
console.log(`${machine}, load ${loadavg()[0].toFixed(1)} at the start\n`);
console.log("| Work | Measured | Target |\n| --- | --- | --- |");
const durations = [];
for (const name of asked.length > 0 ? asked : Object.keys(ROWS).filter((each) => each !== "linux")) {
  const started = performance.now();
  await inScratch(async (scratch) => {
    for await (const [work, measured, ...targets] of ROWS[name](scratch)) {
      const verdicts = targets.map(([target, isMet]) => `${target}: ${isMet ? "met" : "**missed**"}`);
      console.log(`| ${work} | ${measured} | ${verdicts.join("; ")} |`);
      if (targets.some(([, isMet]) => !isMet)) process.exitCode = 1;
    }
  });
  durations.push(`${name} ${((performance.now() - started) / 1000).toFixed(0)} s`);
}
console.log(`\nLoad ${loadavg()[0].toFixed(1)} at the end. The rows took: ${durations.join(", ")}`);
