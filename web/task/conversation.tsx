import { ArrowDownIcon } from "@primer/octicons-react";
import { type ReactElement, useState } from "react";
import { Virtuoso } from "react-virtuoso";
import { Link } from "wouter";
import type { TaskDetail } from "../api/types.ts";
import { taskUrl, useParam } from "../shell/addresses.ts";
import { Button } from "../ui/button.tsx";
import { whole } from "../ui/format.ts";
import { Loaded, Loading } from "../ui/states.tsx";
import { Entry } from "./entry.tsx";
import { PermissionPrompt, ReplyBox } from "./reply.tsx";
import { useFollowing } from "./use-following.ts";
import { type Transcript, useTranscript } from "./use-transcript.ts";

export function Conversation({ task }: { task: TaskDetail }): ReactElement {
  const latest = task.lastAttempt?.attempt ?? 1;
  const attempt = Number(useParam("attempt")[0]) || latest;
  const query = useTranscript({ workspace: task.workspace, id: task.id, attempt });
  return (
    <>
      {attempt !== latest && (
        <p className="strip row" data-tone="neutral">
          <span className="grow">
            Attempt {attempt} of {latest}
          </span>
          <Link className="link" href={taskUrl(task)}>
            Show the latest
          </Link>
        </p>
      )}
      <Loaded query={query}>
        {(transcript) =>
          transcript.entries.length > 0 ? (
            <Entries key={attempt} transcript={transcript} folders={task.worktrees.map(({ path }) => path)} />
          ) : (
            <Loading />
          )
        }
      </Loaded>
      {attempt === latest && task.status !== "complete" && (
        <div className="task-foot">
          {task.permission ? (
            <PermissionPrompt key={task.permission.id} task={task} request={task.permission} />
          ) : (
            <ReplyBox task={task} />
          )}
        </div>
      )}
    </>
  );
}

function Entries({ transcript, folders }: { transcript: Transcript; folders: readonly string[] }): ReactElement {
  const { entries, openCalls, omittedBytes, path } = transcript;
  const { isFollowing, follow, pause, listProps } = useFollowing();
  const [start] = useState({ index: entries.length - 1, align: "end" as const });
  // Kept here, since a row is forgotten when it scrolls out of view.
  const [toggled, setToggled] = useState<Record<number, boolean>>({});
  return (
    <section className="transcript" aria-label="Transcript">
      {omittedBytes > 0 && (
        <p className="strip muted" data-tone="neutral">
          The first {whole(Math.ceil(omittedBytes / 1e6))} MB are left out. All of it is in <code>{path}</code>
        </p>
      )}
      <Virtuoso
        {...listProps}
        className="grow"
        data={entries}
        initialTopMostItemIndex={start}
        increaseViewportBy={300}
        itemContent={(at, entry) => (
          <div className="entry" data-type={entry.type}>
            <Entry
              entry={entry}
              folders={folders}
              isRunning={entry.type === "tool" && openCalls.get(entry.id) === at}
              isToggled={toggled[at] === true}
              onToggle={() => {
                pause();
                setToggled({ ...toggled, [at]: !toggled[at] });
              }}
            />
          </div>
        )}
      />
      {!isFollowing && (
        <Button className="to-end" icon={ArrowDownIcon} onClick={follow}>
          Latest
        </Button>
      )}
    </section>
  );
}
