import { testContract } from "../environments/contract.ts";
import { Fleet } from "./fleet.ts";

testContract("temporal", Fleet);
