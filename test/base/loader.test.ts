import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { PROJECT } from "../support/sandbox.ts";

test("bytecode is used only by the Node that compiled it", () => {
  const isGivenBytecode = (preamble: string) => {
    const program = `${preamble}
      require("node:vm").Script = function (_, { cachedData }) { console.log(Boolean(cachedData)); process.exit(); };
      require("./dist/index.js");`;
    return execFileSync(process.execPath, ["--input-type=commonjs", "-e", program], { cwd: PROJECT, encoding: "utf8" });
  };
  expect(isGivenBytecode("")).toBe("true\n");
  expect(isGivenBytecode('Object.defineProperty(process, "version", { value: "v20.0.0" });')).toBe("false\n");
});
