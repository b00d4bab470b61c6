// The shapes of what commands print, and the library's types, as the compiler sees them.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isCallExpression } from "typescript/ast/is";
import { API, type Checker, SignatureKind, SymbolFlags, type Type } from "typescript/sync";
import { PROJECT } from "../support/sandbox.ts";

/** A plain value's type, or an object's fields. The key `[]` holds an array's items, and `""` a value beside fields. */
export type Shape = string | { [field: string]: Shape };

export interface Shapes {
  /** By operation. */
  outputs: Map<string, { result: Shape; event: Shape | undefined }>;
  /** By the name of the export. */
  library: Map<string, Shape>;
}

export function readShapes(): Shapes {
  const api = new API({ cwd: PROJECT });
  try {
    const [{ program, checker }] = api.createSnapshot({ openProjects: [join(PROJECT, "tsconfig.json")] }).getProjects();
    const field = (type: Type, name: string) => checker.getTypeOfPropertyOfType(type, name);
    const signature = (type: Type) => checker.getSignaturesOfType(type, SignatureKind.Call)[0];

    const outputs: Shapes["outputs"] = new Map();
    const visit = (node) => {
      if (!isCallExpression(node) || node.expression.text !== "command") return void node.forEachChild(visit);
      const definition = checker.getTypeAtLocation(node.arguments[0]);
      const [operation, show] = [field(definition, "operation"), field(definition, "show")];
      const result = checker.getAwaitedType(checker.getReturnTypeOfSignature(signature(field(operation, "run"))));
      // The name of an operation that is written in place is typed as any string.
      const name = field(operation, "name").value ?? written(written(node, "operation"), "name").text;
      outputs.set(name, {
        result: shapeOf(checker, [result]),
        event: show && shapeOf(checker, [checker.getParameterType(signature(show), 0)]),
      });
    };
    const folder = join(PROJECT, "src/fronts/cli/commands");
    for (const name of readdirSync(folder)) visit(program.getSourceFile(join(folder, name)));

    const index = checker.getSymbolAtLocation(program.getSourceFile(join(PROJECT, "src/fronts/library/index.ts")));
    const library = checker.getExportsOfModule(index).map((exported) => {
      const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const type =
        symbol.flags & SymbolFlags.Type ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol);
      // These three follow from the operations, which are listed by themselves.
      return [exported.name, exported.name.startsWith("Operation") ? "type" : shapeOf(checker, [type])] as const;
    });
    return { outputs, library: new Map(library) };
  } finally {
    api.close();
  }
}

/** The expression of a field, in a call whose argument is an object literal. */
function written(call, field: string) {
  return call.arguments[0].properties.find(({ name }) => name?.text === field).initializer;
}

/** The members of a union are merged, and a field that some of them lack is marked with `?`. */
function shapeOf(checker: Checker, types: readonly Type[], within: readonly Type[] = []): Shape {
  const members = [...new Set(types.flatMap((type) => (type.isUnionType() ? type.getTypes() : [type])))];
  const isData = (type: Type) =>
    (type.isObjectType() || type.isIntersectionType()) &&
    !within.includes(type) &&
    checker.getSignaturesOfType(type, SignatureKind.Call).length === 0;
  const [plain, data] = [members.filter((type) => !isData(type)), members.filter(isData)];
  const arrays = data.filter((type) => checker.isArrayType(type) || checker.isTupleType(type));
  const objects = data.filter((type) => !arrays.includes(type));

  const parts = new Map<string, Type[]>();
  const add = (key: string, found: readonly Type[]) => parts.set(key, [...(parts.get(key) ?? []), ...found]);
  for (const array of arrays) add("[]", checker.getTypeArguments(array));
  for (const object of objects) {
    for (const { valueType } of checker.getIndexInfosOfType(object)) add("*", [valueType]);
    for (const symbol of checker.getPropertiesOfType(object)) add(symbol.name, [checker.getTypeOfSymbol(symbol)]);
  }

  const names = [...new Set(plain.map((type) => checker.typeToString(type)))].sort();
  const text = names
    .filter((name) => name !== "undefined")
    .join(" | ")
    .replace(/false( \| .*)? \| true/, "boolean$1");
  if (data.length === 0) return text;
  const fields = [...parts]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, found]) => {
      const mayLack =
        /^\w/.test(key) &&
        (found.length < objects.length ||
          found.some((type) => checker.isTypeAssignableTo(checker.getUndefinedType(), type)));
      return [mayLack ? `${key}?` : key, shapeOf(checker, found, [...within, ...objects])];
    });
  return Object.fromEntries([...(text ? [["", text]] : []), ...fields.filter(([, shape]) => shape !== "")]);
}
