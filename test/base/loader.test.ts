import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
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

test("a program's stack trace names the lines of the source", () => {
  const program = `try {
      require("./dist/loader.js").main("src/base/secrets.ts").maskSpan("text", null, []);
    } catch ({ stack }) {
      console.log(stack);
    }`;
  const stack = execFileSync(process.execPath, ["--input-type=commonjs", "-e", program], { cwd: PROJECT }).toString();
  const lines = readFileSync(`${PROJECT}/src/base/secrets.ts`, "utf8").split("\n");
  expect(lines[Number(/src\/base\/secrets\.ts:(\d+)/.exec(stack)[1]) - 1]).toContain("function maskSpan(");
});
