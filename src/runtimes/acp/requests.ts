// Answers an agent's requests for permission: by the policy, or else by asking.
import type { PermissionOption, RequestPermissionResponse } from "@agentclientprotocol/sdk/unstable";
import type { Turn } from "../runtime.ts";
import { isPermitted } from "./permissions.ts";
import { locate, locateByName } from "./places.ts";
import { type ToolCall, toolUseOf } from "./tool-call.ts";

const MAX_WAITING = 100;
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: "cancelled" } };

export class Requests {
  /** The latest request, if it was denied. */
  denied: ToolCall | undefined;
  readonly #turn: Turn;
  readonly #cancelled: Promise<undefined>;
  #waiting = 0;
  #granted: { id: string; call: ToolCall } | undefined;

  constructor(turn: Turn, cancelled: Promise<undefined>) {
    this.#turn = turn;
    this.#cancelled = cancelled;
  }

  async answer(id: string, call: ToolCall, options: PermissionOption[]): Promise<RequestPermissionResponse> {
    const isAllowed =
      isPermitted(call, this.#turn, this.#turn.isRemote ? locateByName : locate) ||
      (await Promise.race([this.#ask(id, call), this.#cancelled]));
    if (this.#turn.cancel.aborted) return CANCELLED;
    this.denied = isAllowed ? undefined : call;
    // By kind, since every agent has its own ids. A lasting answer could be saved in the user's settings, and would
    // let later calls go unseen, so it is given only where nothing is held back anyway.
    const kinds = isAllowed ? ["allow_once", this.#turn.permissions === "all" && "allow_always"] : ["reject_once"];
    const [option] = kinds.flatMap((wanted) => options.filter(({ kind }) => kind === wanted));
    return option ? { outcome: { outcome: "selected", optionId: option.optionId } } : CANCELLED;
  }

  async #ask(id: string, call: ToolCall): Promise<boolean> {
    if (this.#turn.cancel.aborted || this.#waiting >= MAX_WAITING) return false;
    // OpenCode asks twice for one call: to leave its folder, and then to act.
    const granted = this.#granted?.id === id ? this.#granted.call : undefined;
    if (granted && isSameAct(granted, call)) return true;
    this.#waiting++;
    const isAllowed = await this.#turn.ask(toolUseOf(call)).finally(() => this.#waiting--);
    if (isAllowed) this.#granted = { id, call };
    return isAllowed;
  }
}

function isSameAct(granted: ToolCall, { kind, paths, input }: ToolCall): boolean {
  const isSameKind = kind === granted.kind && (kind === "edit" || input === granted.input);
  return isSameKind && paths.every((path) => granted.paths.includes(path));
}
