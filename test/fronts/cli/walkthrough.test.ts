import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Sandbox } from "../../support/sandbox.ts";
import { shellIn } from "../../support/shell.ts";

test("the reading commands and then the task commands work as a user types them", async () => {
  const box = new Sandbox();
  const type = shellIn(box);
  box.repo("repo-a", { "src/session.js": "export const sessionToken = () => 'abc';\n" });
  box.repo("repo-b", { "client.py": "def sign_in():\n    pass\n" });
  box.write("findings.jsonl", '{"title": "The token is a constant", "refs": ["repo-a:src/session.js:1"]}\n');
  box.write("decisions.jsonl", '{"title": "Move to signed tokens"}\n');

  await type("auwai workspace init $HOME/workspace --name demo --target $HOME/workspace/target");
  await type("auwai workspace add $HOME/repo-a $HOME/repo-b --workspace demo");
  expect(await type("auwai workspace survey --workspace demo --context-window 262144")).toMatch(
    /repo-a\/.*repo-b\/.*read-1/s,
  );
  const survey = JSON.parse(await type("auwai workspace survey --workspace demo --context-window 262144 --json"));
  await type("auwai workspace fullread plan --workspace demo --context-window 65536");
  expect(await type("auwai workspace fullread next --workspace demo")).toMatch(/^read-1/);
  expect(await type("auwai workspace fullread read --workspace demo --segment read-1")).toMatch(
    /sessionToken.*sign_in/s,
  );
  await type('auwai workspace fullread done --workspace demo --segment read-1 --summary "read the workspace segment"');
  expect(await type("auwai workspace fullread status --workspace demo")).toContain("2 of 2 chunks covered");
  expect(await type("auwai workspace fullread verify --workspace demo || echo status $?")).toMatch(
    /1 segment still open.*status 1/s,
  );
  await type("auwai workspace fullread read --workspace demo --segment synthesis-1");
  await type("auwai workspace fullread done --workspace demo --segment synthesis-1");
  expect(await type("auwai workspace fullread verify --workspace demo")).toMatch(/^Verified/);
  for (const file of ["fullread.json", "coverage.sqlite"])
    expect(existsSync(box.path("workspace/.auwai/workspace", file))).toBe(true);

  expect(await type("auwai workspace status --workspace demo")).toContain(box.path("workspace/target"));
  expect(await type("auwai workspace brief --workspace demo")).toContain("## Next reads");
  expect(await type("auwai workspace map repo-a repo-b --workspace demo")).toContain("def sign_in()");
  const [id] = survey.segments[0].chunks;
  expect(await type('auwai workspace search "session token" --workspace demo')).toContain(id);
  expect(await type(`auwai workspace read ${id} --workspace demo`)).toContain("'abc'");
  await type("auwai workspace record --batch findings.jsonl --workspace demo");
  await type("auwai workspace decide --batch decisions.jsonl --workspace demo");
  expect(await type("auwai workspace brief --workspace demo")).toMatch(
    /Move to signed tokens.*The token is a constant/s,
  );

  await type("auwai env add my-docker --local");
  for (const name of ["engineer", "senior-reviewer"]) {
    await type(
      `auwai persona create ${name} --runtime command --command 'cat > prompt.txt; cp "$AUWAI_CONTEXT_FILE" ${name}.md'`,
    );
  }
  const url = pathToFileURL(box.path("repo-a")).href;
  await type(`auwai workspace create "Auth Rewrite" --env my-docker --repo ${url} --desc "Replace sessions with JWT"`);
  await type('auwai finding post auth-rewrite "Clocks drift between servers"');
  expect(
    await type('auwai task create "Implement JWT middleware" --workspace auth-rewrite --desc "Sign with RS256."'),
  ).toMatch(/^auth-1 /);
  const reviewed = () => expect.poll(async () => (await box.call("task.show", { id: "auth-1" })).reason).toBe("review");
  await type("auwai task start auth-1");
  await reviewed();
  await type('auwai task update auth-1 --status failed --notes "Errors are swallowed"');
  await type('auwai task start auth-1 --persona senior-reviewer --notes "Focus on error handling this time"');
  await reviewed();

  await type('auwai task create "Implement auth" --workspace auth-rewrite --can-decompose');
  await type('auwai task create "Write JWT validator" --workspace auth-rewrite --parent auth-2');
  expect(
    await type('auwai task create "Write integration tests" --workspace auth-rewrite --depends-on auth-1'),
  ).toContain("blocked by auth-1");
  const { branch, worktrees, lastAttempt } = JSON.parse(await type("auwai task complete auth-1 --json"));
  expect([branch, lastAttempt.env]).toEqual(["auth-rewrite/implement-jwt-middleware", "my-docker"]);
  expect(box.git(worktrees[0].path, "show", `${branch}:prompt.txt`)).toBe("Implement JWT middleware");
  expect(box.git(worktrees[0].path, "show", `${branch}:senior-reviewer.md`)).toMatch(
    /RS256.*Errors are swallowed.*Focus on error handling.*Clocks drift/s,
  );
  expect(await type("auwai task list --workspace auth-rewrite")).not.toContain("blocked");
  expect(
    await type('auwai workspace create "My Workspace" --env my-docker --working-directory $HOME/repo-b'),
  ).toContain("repo-b");
});
