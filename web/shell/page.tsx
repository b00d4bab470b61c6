import { ChevronRightIcon, CloudOfflineIcon, ThreeBarsIcon } from "@primer/octicons-react";
import { Fragment, type ReactElement, type ReactNode, useContext, useEffect } from "react";
import { Link } from "wouter";
import { connection, progress } from "../api/live.ts";
import { Button, Spinner } from "../ui/button.tsx";
import { Dialog, showDialog } from "../ui/dialog.tsx";
import { whole } from "../ui/format.ts";
import { useStore } from "../ui/store.ts";
import { Sidebar } from "./sidebar.tsx";
import { WorkspaceContext } from "./workspace.ts";

interface Props {
  title: string;
  /** The pages above it. */
  trail?: ReadonlyArray<{ label: string; href: string }>;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, trail = [], actions, children }: Props): ReactElement {
  const workspace = useContext(WorkspaceContext);
  useEffect(() => {
    document.title = [title, workspace?.name, "Auwai"].filter(Boolean).join(" · ");
  }, [title, workspace]);
  const drawer = (
    <Dialog title="Navigation" className="drawer">
      <Sidebar />
    </Dialog>
  );
  return (
    <>
      <header className="page-header row">
        <Button
          className="narrow-only"
          variant="quiet"
          icon={ThreeBarsIcon}
          label="Menu"
          onClick={() => showDialog(drawer)}
        />
        {trail.map(({ label, href }) => (
          <Fragment key={href}>
            <Link className="crumb clip wide-only" href={href}>
              {label}
            </Link>
            <ChevronRightIcon size={12} className="muted wide-only" />
          </Fragment>
        ))}
        <h1 className="grow clip">{title}</h1>
        {actions}
      </header>
      <ServerState />
      {children}
    </>
  );
}

function ServerState(): ReactNode {
  const [state, busy] = [useStore(connection), useStore(progress)];
  if (state === "lost") {
    return (
      <div className="strip row" data-tone="warning" role="status">
        <CloudOfflineIcon className="toned" />
        The server cannot be reached, so this page may be out of date. Trying again…
      </div>
    );
  }
  return (
    busy && (
      <div className="busy card row">
        <Spinner />
        {busy.label}
        <span className="figure">
          {whole(busy.done)} of {whole(busy.total)} files
        </span>
      </div>
    )
  );
}

/** A scrolling column of text and cards. */
export function Column({ children }: { children: ReactNode }): ReactElement {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it.
    <div className="scroller" tabIndex={0}>
      <div className="column">{children}</div>
    </div>
  );
}

interface SectionProps {
  title: string;
  count?: number;
  help?: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Section({ title, count, help, actions, children }: SectionProps): ReactElement {
  return (
    <section className="section stack">
      <header className="row">
        <div className="grow">
          <h2>
            {title} {count ? <span className="figure">{whole(count)}</span> : null}
          </h2>
          {help && <p className="muted">{help}</p>}
        </div>
        {actions}
      </header>
      {children}
    </section>
  );
}
