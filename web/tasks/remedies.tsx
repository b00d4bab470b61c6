// A refusal's first remedy as a button. It acts on more than the user asked for, so it always asks first.
import type { ReactElement } from "react";
import { act } from "../api/queries.ts";
import type { Failure, Input, Name } from "../api/types.ts";
import { showDialog } from "../ui/dialog.tsx";
import { FormDialog } from "../ui/form.tsx";
import { Notice, Problem } from "../ui/notices.tsx";
import type { Toast } from "../ui/toasts.tsx";

type Remedy = Failure["remedies"][number];

const VERBS: Partial<Record<Name, string>> = {
  "task.start": "Start",
  "task.resume": "Resume",
  "task.stop": "Stop",
  "task.complete": "Approve",
  "task.reject": "Reject",
  "task.check": "Check",
  "task.deny": "Deny the request of",
  "persona.create": "Create the persona",
  "workspace.archive": "Restore",
};

export function remedyButton(failure: Failure): Toast["action"] {
  const [remedy] = failure.remedies;
  const verb = remedy && VERBS[remedy.operation as Name];
  if (!verb) return undefined;
  const { id, name, workspace, env } = remedy.input;
  const label = `${verb} ${id ?? name ?? workspace}${env ? ` in ${env}` : ""}`;
  return {
    label: `${label}…`,
    run: () => showDialog(<RemedyDialog label={label} failure={failure} remedy={remedy} />),
  };
}

function RemedyDialog({ label, failure, remedy }: { label: string; failure: Failure; remedy: Remedy }): ReactElement {
  return (
    <FormDialog
      title={`${label}?`}
      action={label}
      send={() => act(remedy.operation as Name, remedy.input as Input<Name>)}
    >
      <Notice tone="warning">
        <Problem message={failure.message} hint={failure.hint} />
      </Notice>
    </FormDialog>
  );
}
