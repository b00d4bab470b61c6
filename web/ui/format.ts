// Numbers, times and lists as people read them.
const WHOLE = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });
const LIST = new Intl.ListFormat("en-GB");

export const listOf = (names: Iterable<string>): string => LIST.format(names);
export const whole = (value: number): string => WHOLE.format(value);
export const compact = (value: number): string => COMPACT.format(value);
export const dollars = (value: number): string => (value > 0 && value < 0.005 ? "<$0.01" : DOLLARS.format(value));

export function plural(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${whole(amount)} ${amount === 1 ? noun : nouns}`;
}

/** Rounded down, so that only all of it is 100%. */
export function percent(part: number, total: number): string {
  const share = total === 0 ? 0 : Math.floor((part / total) * 100);
  return share === 0 && part > 0 ? "<1%" : `${share}%`;
}

export function lineRange(first: number, last: number): string {
  return first === last ? String(first) : `${first}-${last}`;
}

export function duration(from: string, to: string | null): string {
  const seconds = Math.max(0, Math.round(((to ? Date.parse(to) : Date.now()) - Date.parse(from)) / 1000));
  if (seconds < 60) return seconds === 0 ? "<1s" : `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

export function ago(at: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(at)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  return minutes < 24 * 60 ? `${Math.floor(minutes / 60)}h ago` : `${Math.floor(minutes / 24 / 60)}d ago`;
}

/** Whether `text` holds every word of `query`, in any order and any case. */
export function hasWords(text: string, query: string): boolean {
  const lower = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
