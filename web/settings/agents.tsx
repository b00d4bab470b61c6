import { DownloadIcon, TerminalIcon } from "@primer/octicons-react";
import type { ReactElement } from "react";
import { act, useOperation } from "../api/queries.ts";
import { Section } from "../shell/page.tsx";
import { ActionButton } from "../ui/action-button.tsx";
import { Badge } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";

const MISSING = { no_adapter: "Its adapter is missing", missing: "Not installed" };

export function Agents(): ReactElement {
  return (
    <Section
      title="Agents on the server's machine"
      help="Each uses its own login. Installing fetches the tested version with npm, into Auwai's folder."
    >
      <Loaded query={useOperation("agent.list", {})}>
        {({ agents }) => (
          <ul className="card rows">
            {agents.map(({ name, status, path, version }) => (
              <li key={name} className="row">
                <TerminalIcon className="muted" />
                <strong>{name}</strong>
                <span className="grow clip muted">{status === "found" ? <code>{path}</code> : MISSING[status]}</span>
                {status === "found" ? (
                  <Badge tone="success">{version ?? "Installed"}</Badge>
                ) : (
                  <ActionButton
                    compact
                    icon={DownloadIcon}
                    aria-label={`Install ${name}`}
                    action={() => act("agent.install", { name })}
                  >
                    Install
                  </ActionButton>
                )}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Section>
  );
}
