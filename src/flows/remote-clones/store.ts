// A remote clone is a task's folder in a remote environment. Its worktrees here stay the place where its work is
// reviewed and merged; the clones there follow them, and are followed by them.

import { randomBytes } from "node:crypto";
import type { CheckoutState } from "../../base/git/index.ts";
import type { Task } from "../../tasks/graph/index.ts";
import { saveLeftOutAfar } from "../../tasks/worktrees/index.ts";
import { stateOf, type Workspace } from "../../workspace/index.ts";

export interface RemoteCloneRecord {
  task: number;
  env: string;
  /** In a fleet, the machine that has it. Otherwise empty. */
  worker: string;
  /** Its folder's name there. */
  name: string;
  /**
   * `ahead`: something has run there since its work was last fetched.
   * `bypassed`: that, and the task has gone on elsewhere meanwhile.
   */
  standing: "fetched" | "ahead" | "bypassed";
  /** By repository, the last state that both sides had. */
  shared: Array<[repo: string, state: CheckoutState]>;
  /** The nested repositories there that hold work, as `repo:path`. */
  unmergeable: string[];
}

const RECORD = `'task', task, 'env', env, 'worker', worker, 'name', name, 'standing', standing,
  'shared', json(shared), 'unmergeable', json(stranded)`;
const KEY = "task = ? AND env = ? AND worker = ?";

/** Where it is, in words. */
export function placeOf({ env, worker }: RemoteCloneRecord): string {
  return worker ? `${env} (on ${worker})` : env;
}

export function remoteClonesOf(workspace: Workspace, { number }: Pick<Task, "number">): RemoteCloneRecord[] {
  return stateOf(workspace).objects(RECORD, "FROM outposts WHERE task = ?", number);
}

export function remoteClonesIn(workspace: Workspace, env: string): RemoteCloneRecord[] {
  return stateOf(workspace).objects(RECORD, "FROM outposts WHERE env = ?", env);
}

/** Those whose clones may have work that is not here. */
export function remoteClonesAhead(workspace: Workspace): RemoteCloneRecord[] {
  return stateOf(workspace).objects(RECORD, "FROM outposts WHERE standing = 'ahead' AND json_array_length(shared) > 0");
}

/** Made if it is not there. The name is random, since several machines may share one account. */
export function remoteCloneFor(workspace: Workspace, task: Task, env: string, worker: string): RemoteCloneRecord {
  const db = stateOf(workspace);
  const find = (): RemoteCloneRecord | undefined =>
    db.objects<RemoteCloneRecord>(RECORD, `FROM outposts WHERE ${KEY}`, task.number, env, worker)[0];
  return (
    find() ??
    db.transaction(() => {
      const name = `${task.id}-${randomBytes(4).toString("hex")}`;
      if (!find())
        db.insert("outposts", {
          task: task.number,
          env,
          worker,
          name,
          standing: "fetched",
          shared: [],
          stranded: [],
        });
      return find() as RemoteCloneRecord;
    })
  );
}

export function saveRemoteClone(
  workspace: Workspace,
  { task, env, worker }: RemoteCloneRecord,
  change: Partial<RemoteCloneRecord>,
): void {
  const { unmergeable, ...rest } = change;
  stateOf(workspace).update(
    "outposts",
    { task, env, worker },
    { ...rest, ...(unmergeable && { stranded: unmergeable }) },
  );
}

export function forgetRemoteClone(workspace: Workspace, record: RemoteCloneRecord): void {
  const { task, env, worker } = record;
  saveLeftOutAfar(workspace, { number: task }, placeOf(record), []);
  stateOf(workspace).run(`DELETE FROM outposts WHERE ${KEY}`, task, env, worker);
}
