// Notices what other processes change. Polling works on every file system, and a poll costs microseconds.

import { type Database, DatabasePool, fingerprint, type Host } from "../base/index.ts";
import { isSupervised, liveSessions, sessionFolder } from "../flows/sessions/index.ts";
import { transcriptPath } from "../flows/transcripts/index.ts";
import { ledgerOf, planPath } from "../reading/fullread/index.ts";
import { TaskGraph } from "../tasks/graph/index.ts";
import {
  allWorkspaces,
  hasManifest,
  homeOf,
  manifestPath,
  registrations,
  stateOf,
  type Workspace,
} from "../workspace/index.ts";

/** Says what to ask for again, and holds no data. */
export type Change =
  /** Workspaces, their repositories and defaults, personas or environments. */
  | { subject: "settings" }
  /** A workspace's tasks and notes; or its plan and ledger. */
  | { subject: "state" | "reading"; workspace: string }
  | { subject: "transcript"; workspace: string; task: string };

/** A change has happened when its mark differs from the last one. */
type Mark = [change: Change, mark: unknown];

const POLL_MS = 50;

/** Reports every change after this call, until the function that it returns is called. */
export function watchChanges(host: Host, report: (change: Change) => void): () => void {
  let settings: string | undefined;
  let workspaces: Workspace[] = [];
  let known = new Map<string, string>();

  const poll = (): Change[] => {
    const now = settingsMark(host);
    if (now !== settings) {
      // A workspace may have been replaced, and the files that are held open with it.
      for (const { host: own } of workspaces) own.databases.closeAll();
      workspaces = allWorkspaces(host).map((each) => ({ ...each, host: { ...host, databases: new DatabasePool() } }));
      settings = now;
    }
    const marks: Mark[] = [[{ subject: "settings" }, now], ...workspaces.flatMap(marksOf)];
    const earlier = known;
    known = new Map(marks.map(([change, mark]) => [JSON.stringify(change), JSON.stringify([now, mark])]));
    return marks
      .map(([change]) => change)
      .filter((change) => {
        const key = JSON.stringify(change);
        return known.get(key) !== earlier.get(key);
      });
  };

  poll();
  const timer = setInterval(() => {
    for (const change of unlessBroken(poll)) report(change);
  }, POLL_MS);
  return () => {
    clearInterval(timer);
    for (const { host: own } of [...workspaces, { host }]) own.databases.closeAll();
  };
}

/** It moves when another connection commits. */
function versionOf(db: Database): number | undefined {
  return db.column<number>("PRAGMA data_version")[0];
}

function settingsMark(host: Host): string {
  return [versionOf(homeOf(host)), ...registrations(host).map(({ root }) => fingerprint(manifestPath(root)))].join();
}

function marksOf(workspace: Workspace): Mark[] {
  const { slug, archived } = workspace.manifest;
  if (archived || !hasManifest(workspace.root)) return [];
  return unlessBroken((): Mark[] => {
    const version = versionOf(stateOf(workspace));
    const live = liveSessions(workspace);
    // A supervisor that is killed writes nothing. The next operation records its loss.
    const lost = live.filter((session) => !isSupervised(workspace, session)).length;
    return [
      [{ subject: "state", workspace: slug }, [version, lost]],
      [{ subject: "reading", workspace: slug }, [versionOf(ledgerOf(workspace)), fingerprint(planPath(workspace))]],
      ...live.flatMap(({ id, task }): Mark[] =>
        task === null
          ? []
          : [
              [
                { subject: "transcript", workspace: slug, task: new TaskGraph(workspace).idOf(task) },
                fingerprint(transcriptPath(sessionFolder(workspace, id))),
              ],
            ],
      ),
    ];
  });
}

/** A damaged store is for operations to report. It must not stop the others from being watched. */
function unlessBroken<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch {
    return [];
  }
}
