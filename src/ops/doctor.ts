import * as z from "zod";
import { examine } from "../doctor/doctor.ts";
import { operation } from "./operation.ts";

export const doctor = operation({
  name: "doctor",
  summary: "Check the installation and every workspace, and say how to fix what is wrong",
  input: z.strictObject({}),
  async run(context) {
    const checks = await examine(context);
    return { ok: checks.every(({ status }) => status !== "problem"), checks };
  },
});
