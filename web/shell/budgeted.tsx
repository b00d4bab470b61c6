// The frame of a page whose subject is a text within a token budget: a digest of it, or the text as an agent gets it.
import { CopyIcon } from "@primer/octicons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { ActionButton } from "../ui/action-button.tsx";
import { numberIn, type Option } from "../ui/fields.tsx";
import { plural } from "../ui/format.ts";
import { Tabs } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toasts.tsx";
import { workspaceUrl } from "./addresses.ts";
import { Filter } from "./filters.tsx";
import { Column, Page } from "./page.tsx";
import { useParam, useViewParams } from "./params.ts";
import { useWorkspace } from "./workspace.ts";

interface Props<T> {
  title: string;
  page: string;
  query: UseQueryResult<T>;
  filters: ReactNode;
  children(data: T): ReactNode;
}

const BUDGETS = [1000, 2000, 8000, 16_000].map((tokens): Option => [String(tokens), plural(tokens, "token")]);

export function useBudget(): number | undefined {
  return numberIn(useParam("tokens")[0]);
}

export function BudgetedPage<T extends { text: string; tokens: number }>({
  title,
  page,
  query,
  filters,
  children,
}: Props<T>): ReactElement {
  const { slug } = useWorkspace();
  const { as: form, ...kept } = useViewParams();
  const isText = form === "text";
  const tabs = [
    { label: "Digest", href: workspaceUrl(slug, page, kept), isCurrent: !isText },
    { label: "As an agent gets it", href: workspaceUrl(slug, page, { ...kept, as: "text" }), isCurrent: isText },
  ];
  const copy = async (): Promise<void> => {
    await navigator.clipboard.writeText(query.data?.text ?? "");
    toast({ tone: "success", message: `Copied the ${page}.` });
  };
  const actions = query.data && (
    <>
      <span className="figure">{plural(query.data.tokens, "token")}</span>
      {isSecureContext && (
        <ActionButton icon={CopyIcon} action={copy}>
          Copy
        </ActionButton>
      )}
    </>
  );
  return (
    <Page title={title} actions={actions}>
      <div className="toolbar row tabbed">
        <Tabs label="Form" tabs={tabs} />
        <span className="grow" />
        {filters}
        <Filter name="tokens" label="Budget" any="The usual budget" options={BUDGETS} />
      </div>
      <Loaded query={query}>
        {(data) => <Column>{isText ? <pre className="output whole-text">{data.text}</pre> : children(data)}</Column>}
      </Loaded>
    </Page>
  );
}
