import { describe } from "vitest";
import { testContract } from "./contract.ts";
import { KINDS, Place } from "./places.ts";

describe.each(KINDS)("%s", (kind) => testContract(kind, Place));
