import {
  ChevronDownIcon,
  CommandPaletteIcon,
  DeviceDesktopIcon,
  HomeIcon,
  HubotIcon,
  type Icon,
  MoonIcon,
  PlusIcon,
  ServerIcon,
  SunIcon,
} from "@primer/octicons-react";
import type { ReactElement, ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useOperation } from "../api/queries.ts";
import type { Workspace } from "../api/types.ts";
import { NewWorkspaceDialog } from "../home/new-workspace.tsx";
import { Button } from "../ui/button.tsx";
import { closeDialog, showDialog } from "../ui/dialog.tsx";
import { Badge, Initial } from "../ui/marks.tsx";
import { Menu } from "../ui/menu.tsx";
import { useStore } from "../ui/store.ts";
import { workspaceUrl } from "./addresses.ts";
import logo from "./logo.svg";
import { SECTIONS } from "./sections.ts";
import { PALETTE_KEYS, showPalette } from "./shortcuts.tsx";
import { theme } from "./theme.ts";
import { useNearestWorkspace, useWorkspaces } from "./workspace.ts";

const THEMES = [
  { value: null, label: "Like the system", icon: DeviceDesktopIcon },
  { value: "light", label: "Light", icon: SunIcon },
  { value: "dark", label: "Dark", icon: MoonIcon },
];

export function Sidebar(): ReactElement {
  const [location] = useLocation();
  const [, area, , page] = location.split("/");
  const workspace = useNearestWorkspace();
  const waiting = useOperation("attention", {}).data?.items.length ?? 0;
  return (
    <nav className="sidebar" aria-label="Main">
      <div className="brand row">
        <img src={logo} alt="" width={22} height={22} />
        <strong className="grow">Auwai</strong>
        <ThemeMenu />
      </div>
      <button type="button" className="nav-item row" onClick={showPalette}>
        <CommandPaletteIcon />
        <span className="grow">Go to…</span>
        <kbd className="wide-only">{PALETTE_KEYS}</kbd>
      </button>
      <Item href="/" icon={HomeIcon} label="Home" isCurrent={area === ""}>
        {waiting > 0 && (
          <Badge tone="accent" title="Tasks that need attention">
            {waiting}
          </Badge>
        )}
      </Item>
      <Item href="/personas" icon={HubotIcon} label="Personas" isCurrent={area === "personas"} />
      <Item href="/environments" icon={ServerIcon} label="Environments" isCurrent={area === "environments"} />

      {workspace && <Switcher current={workspace} />}
      {workspace &&
        Object.entries(SECTIONS).map(([group, sections]) => (
          <div key={group} className="nav-group">
            {sections.map(({ page: own, also = own, label, icon }) => (
              <Item
                key={own}
                href={workspaceUrl(workspace.slug, own)}
                icon={icon}
                label={label}
                isCurrent={area === "w" && (page === own || page === also)}
              />
            ))}
          </div>
        ))}
    </nav>
  );
}

interface ItemProps {
  href: string;
  icon: Icon;
  label: string;
  isCurrent: boolean;
  children?: ReactNode;
}

function Item({ href, icon: Glyph, label, isCurrent, children }: ItemProps): ReactElement {
  return (
    <Link className="nav-item row" href={href} aria-current={isCurrent ? "page" : undefined} onClick={closeDialog}>
      <Glyph />
      <span className="grow clip">{label}</span>
      {children}
    </Link>
  );
}

function Switcher({ current }: { current: Workspace }): ReactElement {
  const [, navigate] = useLocation();
  const listed = (useWorkspaces().data?.workspaces ?? []).filter(({ archived }) => !archived);
  const visit = (slug: string): void => {
    closeDialog();
    navigate(workspaceUrl(slug));
  };
  return (
    <Menu
      label="Workspaces"
      align="start"
      trigger={
        <button type="button" className="switcher row">
          <Initial name={current.name} />
          <strong className="grow clip">{current.name}</strong>
          <ChevronDownIcon className="muted" />
        </button>
      }
      items={[
        ...listed.map(({ name, slug }) => ({ label: name, isChecked: slug === current.slug, run: () => visit(slug) })),
        { label: "New workspace…", icon: PlusIcon, startsGroup: true, run: () => showDialog(<NewWorkspaceDialog />) },
      ]}
    />
  );
}

function ThemeMenu(): ReactElement {
  const current = useStore(theme);
  const items = THEMES.map(({ value, ...rest }) => ({
    ...rest,
    isChecked: value === current,
    run: () => theme.set(value),
  }));
  const icon = current === "dark" ? MoonIcon : SunIcon;
  return (
    <Menu label="Theme" align="start" items={items} trigger={<Button variant="quiet" icon={icon} label="Theme" />} />
  );
}
