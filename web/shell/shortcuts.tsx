import { lazy, useEffect } from "react";
import { navigate } from "wouter/use-browser-location";
import { showTaskForm } from "../tasks/actions.tsx";
import { currentDialog, showDialog } from "../ui/dialog.tsx";
import { workspaceUrl } from "./addresses.ts";
import { ALL_SECTIONS } from "./sections.ts";
import { useNearestWorkspace } from "./workspace.ts";

const Palette = lazy(() => import("./palette.tsx"));
const SEQUENCE_MS = 1500;

export const PALETTE_KEYS = /Mac|iP/.test(navigator.platform) ? "⌘ K" : "Ctrl K";

export function showPalette(): void {
  showDialog(<Palette />);
}

/** Ctrl-K or ? for the palette, C for a new task, / to search or filter, and G with a page's key to go there. */
export function useShortcuts(): void {
  const workspace = useNearestWorkspace();
  useEffect(() => {
    let goPressedAt = Number.NEGATIVE_INFINITY;
    const actionFor = ({
      key,
      metaKey,
      ctrlKey,
      altKey,
      target,
      timeStamp,
    }: KeyboardEvent): (() => void) | undefined => {
      if (key === "k" && (metaKey || ctrlKey)) return showPalette;
      const isTyping = (target as Element).closest("input, textarea, select, [role=menu]");
      if (metaKey || ctrlKey || altKey || isTyping || currentDialog()) return undefined;
      const isGoing = timeStamp - goPressedAt < SEQUENCE_MS;
      goPressedAt = key === "g" && !isGoing ? timeStamp : Number.NEGATIVE_INFINITY;
      if (key === "?") return showPalette;
      if (isGoing && key === "h") return () => navigate("/");
      if (!workspace) return undefined;
      const section = isGoing && ALL_SECTIONS.find((each) => each.key === key);
      if (section) return () => navigate(workspaceUrl(workspace.slug, section.page));
      if (key === "c") return () => showTaskForm({ workspace: workspace.slug });
      const box = document.querySelector<HTMLElement>("main input[type=search]");
      if (key === "/") return () => (box ? box.focus() : navigate(workspaceUrl(workspace.slug, "search")));
      return undefined;
    };
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = actionFor(event);
      if (action) event.preventDefault();
      action?.();
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [workspace]);
}
