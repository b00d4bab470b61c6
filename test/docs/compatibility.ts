// Which promises of an earlier surface a later one breaks.
const ROLES = ["reader", "worker", "orchestrator", "user"];

interface Fact {
  /** The members of its type. */
  types: string[];
  /** Such as "required", "default 4" or, in output, "optional". */
  marks: string[];
  role?: string;
  isOutput: boolean;
}

/** By name, such as "task create --desc" or "task show $.status". */
function factsOf(surface: string): Map<string, Fact> {
  const facts = new Map<string, Fact>();
  for (const section of surface.split(/^## /m).slice(1)) {
    const [title, ...lines] = section.split("\n").filter(Boolean);
    const isOutput = /^(?:JSON|Library)/.test(title);
    const prefix = title.startsWith("MCP") ? "mcp " : "";
    for (const line of isOutput ? spellOut(lines) : lines) {
      const [, rest, role] = /^(.*?)(?: ?\((reader|worker|orchestrator|user)\))?$/.exec(line);
      const [, name, value = ""] = /^(.*?)(?:: (.*))?$/.exec(rest);
      const [type, ...marks] = isOutput ? [value.replace(/^may be /, "")] : value.split(/, (?=required|default )/);
      // A command's arguments have lines of their own.
      const key = prefix + (value ? name.replaceAll("?", "") : name.replace(/ [<[].*/, ""));
      if (isOutput) marks.push(...[...name.matchAll(/\w+\?/g)].map(([field]) => field));
      facts.set(key, { types: type.replace(/\[\]$/, " | []").split(" | "), marks, role, isOutput });
    }
  }
  return facts;
}

/** Replaces each "as OTHER" with the fields of that shape. */
function spellOut(lines: string[]): string[] {
  const expand = (line: string): string[] => {
    const [, path, home] = /^(.*?): as (.*)$/.exec(line) ?? [];
    if (!home) return [line];
    const fields = lines.filter((each) => each.startsWith(home) && /^[.[]/.test(each.slice(home.length)));
    return fields.flatMap((each) => expand(path + each.slice(home.length)));
  };
  return lines.flatMap(expand);
}

function keeps(now: Fact | undefined, before: Fact): boolean {
  if (!now) return false;
  const added = (of: "types" | "marks") => now[of].filter((each) => !before[of].includes(each));
  // Output may have more words in an enum, but no new null, type or gap. Input may take more, and require no more.
  if (now.isOutput) {
    const isLost = (type: string) => type.startsWith('"') && !now.types.includes(type);
    return added("types").every((type) => /^"/.test(type)) && !before.types.some(isLost) && added("marks").length === 0;
  }
  return (
    before.types.every((type) => now.types.includes(type)) &&
    before.marks.every((mark) => mark === "required" || now.marks.includes(mark)) &&
    !added("marks").includes("required") &&
    ROLES.indexOf(now.role) <= ROLES.indexOf(before.role)
  );
}

/** The names of the broken ones, less those that the changelog gives in backticks. */
export function brokenPromises(released: string, current: string, changelog: string): string[] {
  const [before, now] = [factsOf(released), factsOf(current)];
  const broken = [...before].filter(([name, fact]) => !keeps(now.get(name), fact)).map(([name]) => name);
  const isOfReleased = (name: string) => before.has(name.replace(/ \S+$/, ""));
  const demands = [...now].filter(
    ([name, { marks }]) => marks.includes("required") && !before.has(name) && isOfReleased(name),
  );
  return [...broken, ...demands.map(([name]) => name)].filter((name) => !changelog.includes(`\`${name}\``));
}
