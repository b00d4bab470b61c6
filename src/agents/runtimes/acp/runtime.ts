// An agent that speaks the Agent Client Protocol.
import { RequestError } from "@agentclientprotocol/sdk/unstable";
import { AuwaiError, describeExit, messageOf } from "../../../base/index.ts";
import { drain, recordStream } from "../output.ts";
import { profileOf } from "../profiles.ts";
import type { Runtime, Turn } from "../runtime.ts";
import { holdConversation } from "./conversation.ts";
import { endAfter, failureOf } from "./failures.ts";
import { watchForSilentLimit } from "./silent-limit.ts";
import { openWire } from "./wire.ts";

const NOT_AN_AGENT = "check the persona's command; a program that does not speak ACP needs --runtime command";

export const acpRuntime: Runtime = {
  launch(setting, inherited) {
    const { program, args } = setting.agent;
    const extra = profileOf(setting.agent)?.launch?.(setting, inherited);
    return { program, args: [...args, ...(extra?.args ?? [])], variables: extra?.variables ?? {} };
  },

  async converse(process, turn) {
    const lastErrors = recordStream(process, "stderr", turn, { omit: profileOf(turn.agent)?.chatter });
    // When the agent dies, a child of it may keep the pipe open, and the connection would never close.
    void process.exited.then(async () => {
      await process.end();
      await drain(process.stdout);
    });
    let hasSpoken = false;
    const record: Turn["record"] = (event) => {
      hasSpoken ||= event.type === "agent_session";
      turn.record(event);
    };
    const limit = watchForSilentLimit(process.stderr, profileOf(turn.agent)?.loggedFailure);
    const heartbeat = (): void => {
      limit.dismiss();
      turn.heartbeat();
    };
    try {
      return await Promise.race([
        holdConversation(openWire(process, turn), { ...turn, record, heartbeat }),
        limit.met.then((failure) => endAfter(failure, turn)),
      ]);
    } catch (error) {
      if (error instanceof RequestError) return endAfter(failureOf(error), turn);
      if (error instanceof AuwaiError) return { outcome: "failed", summary: `${error.message}\n${error.hint}` };
      await process.end();
      const exit = describeExit(await process.exited);
      const lines = hasSpoken
        ? [`the agent ${exit} in mid-turn (${messageOf(error)})`, await lastErrors()]
        : [`the agent ${exit} before it opened a conversation`, await lastErrors(), NOT_AN_AGENT];
      return { outcome: "failed", summary: lines.filter(Boolean).join("\n") };
    } finally {
      await process.end();
      process.stdout.destroy();
      await lastErrors();
    }
  },
};
