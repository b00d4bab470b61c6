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

test("the flags that save a supervisor's memory do not cost it the bytecode", () => {
  const program = `const vm = require("node:vm");
    const refused = [];
    vm.Script = class extends vm.Script {
      constructor(...args) { super(...args); refused.push(this.cachedDataRejected); }
    };
    require("./dist/loader.js").frugally("src/base/secrets.ts").maskSecrets("text");
    console.log(JSON.stringify(refused));`;
  const output = execFileSync(process.execPath, ["--input-type=commonjs", "-e", program], { cwd: PROJECT });
  const refused = JSON.parse(output.toString());
  expect(refused.length).toBeGreaterThan(1);
  expect(new Set(refused)).toEqual(new Set([false]));
});
