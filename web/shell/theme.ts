import { storedText } from "../ui/store.ts";

/** "light" or "dark". Null follows the system. */
export const theme = storedText("auwai.theme");

function apply(): void {
  document.documentElement.dataset.theme = theme.get() ?? "system";
}

apply();
theme.subscribe(apply);
