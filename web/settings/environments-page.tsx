import { PlusIcon, ServerIcon, TrashIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { act, useOperation } from "../api/queries.ts";
import { Column, Page, Section } from "../shell/page.tsx";
import { Button } from "../ui/button.tsx";
import { showDialog } from "../ui/dialog.tsx";
import { useDraft } from "../ui/draft.ts";
import { TextField } from "../ui/fields.tsx";
import { FormDialog } from "../ui/form.tsx";
import { Badge } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";

export default function EnvironmentsPage(): ReactElement {
  const add = (
    <Button variant="primary" icon={PlusIcon} onClick={() => showDialog(<EnvironmentForm />)}>
      New environment
    </Button>
  );
  const remove = (name: string): void =>
    showDialog(
      <FormDialog title={`Remove ${name}?`} action="Remove" isDangerous send={() => act("env.remove", { name })}>
        <p>Tasks that name it cannot start until they have another.</p>
      </FormDialog>,
    );
  return (
    <Page title="Environments" actions={add}>
      <Loaded query={useOperation("env.list", {})}>
        {({ environments }) => (
          <Column>
            <Section
              title="Where agents run"
              help="A worktree is not a sandbox: a local agent has your permissions. All workspaces share these."
            >
              <ul className="card rows">
                {environments.map(({ name, kind }) => (
                  <li key={name} className="row">
                    <ServerIcon className="muted" />
                    <strong className="grow clip">{name}</strong>
                    <Badge>{kind}</Badge>
                    <Button variant="quiet" icon={TrashIcon} label={`Remove ${name}`} onClick={() => remove(name)} />
                  </li>
                ))}
              </ul>
            </Section>
          </Column>
        )}
      </Loaded>
    </Page>
  );
}

function EnvironmentForm(): ReactElement {
  const draft = useDraft("environment.new", { name: "" });
  return (
    <FormDialog
      title="New environment"
      action="Add environment"
      draft={draft}
      send={() => act("env.add", { ...draft.values, local: true })}
    >
      <TextField label="Name" required help="Its agents run on the server's machine." {...draft.text("name")} />
    </FormDialog>
  );
}
