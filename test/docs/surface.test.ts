import { expect, test } from "vitest";
import { loadCommands } from "../../src/fronts/cli/commands/index.ts";
import { printSurface } from "./surface.ts";

test("the public surface is as recorded; npm run docs records a change that is meant", async () => {
  await expect(printSurface(await loadCommands())).toMatchFileSnapshot("surface.txt");
});
