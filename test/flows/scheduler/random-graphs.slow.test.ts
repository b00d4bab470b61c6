import fc from "fast-check";
import { expect, test } from "vitest";
import { TaskSandbox } from "../../support/tasks.ts";

const REPOS = ["api", "web"];
// It reports the files that it found, then adds its own to each of its repositories.
const AGENT = `[ -e .git ] && cd ..; echo */demo-*; for repo in *; do touch $repo/$AUWAI_TASK; done`;

const earlier = fc.nat(1000);
const graphs = fc.array(
  fc.record({
    parent: fc.option(earlier, { freq: 2 }),
    dependsOn: fc.array(earlier, { maxLength: 3 }),
    repo: fc.subarray(REPOS, { minLength: 1 }),
  }),
  { minLength: 7, maxLength: 8 },
);

test("on any graph, no task starts before its inputs are complete, and its tree contains them", async () => {
  let compared = 0;
  await fc.assert(
    fc.asyncProperty(graphs, fc.integer({ min: 2, max: 4 }), async (shapes, concurrency) => {
      const box = await TaskSandbox.create({ api: undefined, web: undefined });
      const ids = [];
      const pick = (seed) => ids[seed % ids.length];
      for (const { parent, dependsOn, repo } of shapes) {
        const id = await box.task(AGENT, {
          repo,
          canDecompose: true,
          parent: parent === null ? undefined : pick(parent),
        });
        for (const dependency of dependsOn.map(pick).filter(Boolean)) {
          await box
            .call("task.update", { id, dependsOn: [dependency] })
            .catch(({ message }) => expect(message).toContain("cycle"));
        }
        ids.push(id);
      }
      expect((await box.call("workspace.run", { autoComplete: true, concurrency })).ok).toBe(true);

      const tasks = new Map(await Promise.all(ids.map(async (id) => [id, await box.show(id)] as const)));
      const inherited = (id) => (id === null ? [] : [...tasks.get(id).dependsOn, ...inherited(tasks.get(id).parent)]);
      const inputsOf = (id) =>
        [...inherited(id), ...tasks.get(id).children].flatMap((each) => [each, ...inputsOf(each)]);
      for (const { id, repos, lastAttempt } of tasks.values()) {
        const inputs = [...new Set(inputsOf(id))].map((each) => tasks.get(each));
        const expected = inputs.flatMap((input) =>
          input.repos.filter((repo) => repos.includes(repo)).map((repo) => `${repo}/${input.id}`),
        );
        const found = lastAttempt.summary.split(" ").filter((path) => !path.includes("*"));
        expect([lastAttempt.attempt, found.sort()]).toEqual([1, expected.sort()]);
        expect(inputs.filter(({ updatedAt }) => updatedAt > lastAttempt.startedAt)).toEqual([]);
        compared += expected.length;
      }
    }),
    { numRuns: 2, endOnFailure: true },
  );
  expect(compared).toBeGreaterThan(10);
});
